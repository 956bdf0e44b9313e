//! Does the profile matter? Each condition against the full profile.

use leptos::prelude::*;
use ptool_studio::evaluation::{
    OVER_100, Paired, STUDY_METRICS, few_users_warning, right_without_profile, shared_samples,
    study_table,
};
use ptool_studio::language::{percentage, pluralized, points};
use ptool_studio::render::Measure;
use ptool_studio::route::Route;
use ptool_studio::run::Condition;
use ptool_studio::score::{Metric, Scorer};

use super::all_runs_link;
use super::counting_choice::CountingChoice;
use super::scorer_switch::ScorerSwitch;
use super::status::JointStatus;
use super::viewing::{viewing, with_sheets};
use crate::components::{Bar, ChartCard, ExportMenu, table_head};
use crate::pages::dataset_line;
use crate::state::{OpenRun, studio};

/// Every condition's run, with the full profile's as A.
type Pairs = Memo<Vec<(Condition, Paired)>>;

#[component]
pub fn AblationPage(full: OpenRun, runs: Vec<OpenRun>) -> impl IntoView {
    let (viewing, data, first) = (viewing(), full.data, full.run.get_untracked());
    let (scorer, all) = (viewing.scorer, runs.clone());
    let samples = Memo::new(move |_| {
        let counted = viewing
            .counting
            .get()
            .samples(&data.read_value(), full.run.read().samples.clone());
        with_sheets(&all, |sheets| {
            shared_samples(sheets, scorer.get(), &counted)
        })
    });
    let pair = move |open: OpenRun| {
        Memo::new(move |_| {
            let (a, b) = (full.sheet.read(), open.sheet.read());
            Paired::new(&data.read_value(), [&a, &b], scorer.get(), &samples.read())
        })
    };
    let each = Vec::from_iter(runs.iter().map(|&it| (it.condition(), pair(it))));
    let pairs: Pairs = Memo::new(move |_| each.iter().map(|(own, it)| (*own, it.get())).collect());
    let rows = runs
        .iter()
        .enumerate()
        .map(|(place, &open)| view! { <Row full open place pairs /> });
    let rows = rows.collect_view();
    let no_profile = runs
        .iter()
        .copied()
        .find(|it| it.condition() == Condition::NoProfile);
    let has_repeat = runs.iter().any(|it| it.condition() == Condition::Repeat);
    let caption = Signal::derive(move || {
        format!(
            "{}, {} scorer. {}",
            full.run.read().name,
            scorer.get().key(),
            viewing.basis.get()
        )
    });
    let chart = move |metric: Metric| {
        let bar = move |(condition, paired): &(Condition, Paired)| {
            let ratio = paired.effect(metric).ratios[1];
            let measure = Measure::share(condition.label(), ratio.hits, ratio.total);
            (ratio.total > 0).then(|| Bar::plain(measure))
        };
        let bars = move || pairs.read().iter().filter_map(bar).collect();
        let applies =
            metric != Metric::Platform || data.read_value().summary.origin.has_platforms();
        applies.then(|| view! { <ChartCard title=metric.label() caption bars /> })
    };
    let passes_100 = move || {
        let passes = |it: &Paired| {
            STUDY_METRICS
                .iter()
                .any(|metric| it.effect(*metric).ratios[1].fraction() > Some(1.0))
        };
        pairs.read().iter().any(|(_, it)| passes(it))
    };
    let left_out = Condition::ALL.into_iter().filter_map(|it| {
        let obstacle = it.obstacle(&data.read_value(), &first.samples)?;
        Some(format!(" “{}” is left out, as {obstacle}.", it.label()))
    });
    let left_out = String::from_iter(left_out);
    view! {
        <header class="page-heading">
            <div>
                {all_runs_link("back")}
                <h1>
                    "Does the profile matter? "
                    <span class="source">
                        {format!("{} · {}", first.source_label(), first.name)}
                    </span>
                </h1>
                <p class="muted">
                    {dataset_line(data)}" · "{pluralized(first.samples.len(), "sample")}
                </p>
            </div>
            <ScorerSwitch />
        </header>
        <JointStatus runs />
        <CountingChoice />
        <section class="card" aria-label="Effects">
            <div class="spread">
                <h2>"Change from the full profile"</h2>
                <ExportMenu name="ablation" table=move || study_table(&pairs.read()) />
            </div>
            <div class="scrolls">
                <table class="ruled effects">
                    {table_head(None, &STUDY_METRICS.map(Metric::label), Some("number"))}
                    <tbody>{rows}</tbody>
                </table>
            </div>
            <p class="muted">
                "Changes are in points, with a 95% interval by user, on the samples that every condition has answered."
                {has_repeat.then_some(" The unchanged repeat shows how much of a change is noise.")}
                {left_out}" "
                {move || passes_100().then_some(OVER_100)}" "
                {move || pairs.read().first().and_then(|(_, it)| few_users_warning(it.users))}
            </p>
        </section>
        <div class="breakdown">
            {[Metric::Platform, Metric::ProfileParameters].map(chart)}
            {no_profile.map(|open| view! { <Guessed open scorer caption /> })}
        </div>
    }
}

#[component]
fn Row(full: OpenRun, open: OpenRun, place: usize, pairs: Pairs) -> impl IntoView {
    let navigation = studio().navigation;
    let [a, b] = [full, open].map(|it| it.run.read_untracked().id.clone());
    let href = move || {
        navigation.link(|route| match open == full {
            true => *route = route.to_run(&a),
            false => *route = route.to_comparison(&a, &b),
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
        let change = effect.difference().map(|difference| {
            let reading = match (effect.is_clear(), difference < 0.0) {
                (true, true) => "a clear drop",
                (true, false) => "a clear rise",
                (false, _) => "no clear change",
            };
            let interval = effect.interval_text().map(|it| format!(" ({it})"));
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
                {(open != full).then_some(change)}
            </td>
        }
    };
    view! {
        <tr>
            <th scope="row">
                <a href=href>{open.condition().label()}</a>
                " "
                <p class="muted">{move || pluralized(pairs.read()[place].1.shifts.len(), "sample")}</p>
            </th>
            {move || STUDY_METRICS.map(cell)}
        </tr>
    }
}

#[component]
fn Guessed(open: OpenRun, scorer: Memo<Scorer>, caption: Signal<String>) -> impl IntoView {
    let navigation = studio().navigation;
    let guessed = Memo::new(move |_| {
        let (dataset, sheet) = (open.data.read_value(), open.sheet.read());
        right_without_profile(&dataset, &sheet, scorer.get(), &open.run.read().samples)
    });
    let bar = move |(measure, samples): (Measure, Vec<usize>)| {
        let mut route = Route {
            scorer: scorer.get(),
            ..navigation.current().to_run(&open.run.read().id)
        };
        let name = format!("{} right with no profile", measure.label);
        route.keep_only(&name, &samples);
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
    let bars = move || guessed.get().into_iter().map(bar).collect();
    view! {
        <ChartCard title="Right with no profile" caption bars>
            <p class="muted">{note}</p>
        </ChartCard>
    }
}
