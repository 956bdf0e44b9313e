//! Does the profile matter? Each condition against the full profile.

use leptos::prelude::*;
use ptool_studio::analysis::{
    Paired, STUDY_METRICS, few_users_warning, right_without_profile, study_table,
};
use ptool_studio::evaluate::{Condition, Scope};
use ptool_studio::figure::Measure;
use ptool_studio::route::Route;
use ptool_studio::score::{Metric, Scorer};
use ptool_studio::wording::{counted, percentage, points};

use super::all_runs_link;
use super::scorer_switch::ScorerSwitch;
use super::status::RunStatus;
use crate::components::{Bar, ChartCard, ExportMenu};
use crate::pages::dataset_line;
use crate::state::{OpenRun, studio};

/// Every condition's run, with the full profile's as A.
type Pairs = Memo<Vec<(Condition, Paired)>>;

#[component]
pub fn AblationPage(full: OpenRun, runs: Vec<OpenRun>) -> impl IntoView {
    let (navigation, data, first) = (studio().navigation, full.data, full.run.get_untracked());
    let (scorer, runs, samples) = (
        navigation.watch(|route| route.scorer),
        StoredValue::new(runs),
        StoredValue::new(first.samples.clone()),
    );
    let pair = move |open: OpenRun| {
        Memo::new(move |_| {
            Paired::new(
                &data.read_value(),
                [&full.sheet.read(), &open.sheet.read()],
                scorer.get(),
                &samples.read_value(),
            )
        })
    };
    let each = Vec::from_iter(
        runs.get_value()
            .into_iter()
            .map(|it| (it.condition(), pair(it))),
    );
    let pairs: Pairs = Memo::new(move |_| {
        each.iter()
            .map(|(condition, it)| (*condition, it.get()))
            .collect()
    });
    let active = Memo::new(move |_| {
        let find = |is_it: &dyn Fn(&OpenRun) -> bool| runs.get_value().into_iter().find(is_it);
        find(&|it| it.job.is_busy())
            .or_else(|| find(&|it| it.pending(Scope::Remaining) > 0))
            .or_else(|| find(&|it| it.pending(Scope::Errors) > 0))
    });
    let status = move || {
        active.get().map(|open| {
            view! {
                <h2>"Condition: "{open.condition().label().to_lowercase()}</h2>
                <RunStatus open />
            }
        })
    };
    let caption = move || format!("{}, {} scorer", full.run.read().name, scorer.get().key());
    let chart = move |metric: Metric| {
        let bars = move || {
            let measures = pairs
                .get()
                .into_iter()
                .map(|(condition, it)| (condition, it.effect(metric).ratios[1]))
                .filter(|(_, it)| it.total > 0);
            Vec::from_iter(measures.map(|(condition, it)| {
                Bar::plain(Measure {
                    out_of: Some(it.total),
                    ..Measure::count(condition.label(), it.hits)
                })
            }))
        };
        let applies =
            metric != Metric::Platform || data.read_value().summary.origin.has_platforms();
        applies.then(
            || view! { <ChartCard title=metric.label() caption=Signal::derive(caption) bars /> },
        )
    };
    let blind = runs
        .get_value()
        .into_iter()
        .find(|it| it.condition() == Condition::NoProfile);
    let left_out = Condition::ALL.into_iter().filter_map(|it| {
        Some(format!(
            " “{}” is left out, as {}.",
            it.label(),
            it.obstacle(&data.read_value(), &first.samples)?
        ))
    });
    let left_out = String::from_iter(left_out);
    view! {
        <header class="page-heading">
            <div>
                <a class="back" href=all_runs_link()>
                    "All runs"
                </a>
                <h1>
                    "Does the profile matter? "
                    <span class="source">
                        {format!("{} · {}", first.source_label(), first.name)}
                    </span>
                </h1>
                <p class="muted">
                    {dataset_line(data)}" · "{counted(first.samples.len(), "sample")}
                </p>
            </div>
            <ScorerSwitch />
        </header>
        {status}
        <section class="card" aria-label="Effects">
            <div class="spread">
                <h2>"Change from the full profile"</h2>
                <ExportMenu name="ablation" table=move || study_table(&pairs.read()) />
            </div>
            <div class="scrolls">
                <table class="ruled effects">
                    <thead>
                        <tr>
                            <td></td>
                            {STUDY_METRICS
                                .map(|it| {
                                    view! {
                                        <th scope="col" class="number">
                                            {it.label()}
                                        </th>
                                    }
                                })}
                        </tr>
                    </thead>
                    <tbody>
                        {runs
                            .get_value()
                            .into_iter()
                            .enumerate()
                            .map(|(place, open)| view! { <Row full open place pairs /> })
                            .collect_view()}
                    </tbody>
                </table>
            </div>
            <p class="muted">
                "Changes are in points, with a 95% interval by user. The unchanged repeat shows how much of a change is noise."
                {left_out}" "
                {move || pairs.read().first().and_then(|(_, it)| few_users_warning(it.users))}
            </p>
        </section>
        <div class="breakdown">
            {[Metric::Platform, Metric::ProfileParameters].map(chart)}
            {blind.map(|open| view! { <Guessed open scorer caption=Signal::derive(caption) /> })}
        </div>
    }
}

#[component]
fn Row(full: OpenRun, open: OpenRun, place: usize, pairs: Pairs) -> impl IntoView {
    let navigation = studio().navigation;
    let [a, b] = [full, open].map(|it| it.run.read_untracked().id.clone());
    let href = move || {
        navigation.link(|route| {
            *route = if open == full {
                route.to_run(&a)
            } else {
                route.to_comparison(&a, &b)
            }
        })
    };
    let cell = move |metric: Metric| {
        let pairs = pairs.read();
        let (paired, effect) = (&pairs[place].1, pairs[place].1.effect(metric));
        let absent = if paired.shifts.is_empty() {
            "not run"
        } else {
            "not applicable"
        };
        let change = effect
            .difference()
            .filter(|_| open != full)
            .map(|difference| {
                let reading = match (effect.is_clear(), difference < 0.0) {
                    (true, true) => "a clear drop",
                    (true, false) => "a clear rise",
                    (false, _) => "no clear change",
                };
                let interval = effect
                    .interval_text()
                    .map(|it| format!(" ({it})"))
                    .unwrap_or_default();
                view! {
                    <p class="muted">
                        {points(difference)}{interval}", "
                        <span class:clear=effect.is_clear()>{reading}</span>
                    </p>
                }
            });
        view! {
            <td class="number">
                <strong>{effect.ratios[1].fraction().map_or(absent.to_owned(), percentage)}</strong>
                " "
                {change}
            </td>
        }
    };
    view! {
        <tr>
            <th scope="row">
                <a href=href>{open.condition().label()}</a>
                " "
                <p class="muted">{move || counted(pairs.read()[place].1.shifts.len(), "sample")}</p>
            </th>
            {move || STUDY_METRICS.map(cell)}
        </tr>
    }
}

#[component]
fn Guessed(open: OpenRun, scorer: Memo<Scorer>, caption: Signal<String>) -> impl IntoView {
    let navigation = studio().navigation;
    let guessed = Memo::new(move |_| {
        right_without_profile(
            &open.data.read_value(),
            &open.sheet.read(),
            scorer.get(),
            &open.run.read().samples,
        )
    });
    let bar = move |(measure, samples): (Measure, Vec<usize>)| {
        let mut route = Route {
            scorer: scorer.get(),
            ..navigation.current().to_run(&open.run.read().id)
        };
        route.keep_only(
            &format!("{} right with no profile", measure.label),
            &samples,
        );
        Bar {
            href: Some(route.to_hash().into()),
            ..Bar::plain(measure)
        }
    };
    let note = move || match guessed.read().is_empty() {
        true => "None so far: no profile parameter has been guessed.",
        false => {
            "The model gets these profile parameters right unseen, so there they test nothing."
        }
    };
    view! {
        <ChartCard
            title="Right with no profile"
            caption
            bars=move || guessed.get().into_iter().map(bar).collect()
        >
            <p class="muted">{note}</p>
        </ChartCard>
    }
}
