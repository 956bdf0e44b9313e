//! The table of runs, each accuracy with its interval.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::evaluation::{Interval, RunSummary, few_users_warning, over_100};
use ptool_studio::host::browser::local_time;
use ptool_studio::language::{pluralized, shortened};
use ptool_studio::route::Route;
use ptool_studio::score::{Metric, Scorer};

use super::counting_choice::Cautions;
use super::list::keep_filter;
use super::viewing::viewing;
use crate::components::{AfterPaint, DeleteButton, ExportMenu, table_head};
use crate::state::{OpenRun, studio};

const ONLY_CALLS: &str = "The official scorer is not applicable where the right act is to ask or to decline, and leaves those samples out. ";

#[component]
pub fn RunTable(runs: Memo<Vec<OpenRun>>) -> impl IntoView {
    let (studio, viewing) = (studio(), viewing());
    let (data, scorer) = (viewing.data, viewing.scorer);
    // A and B, in the order in which they were ticked.
    let ticked = RwSignal::new(Vec::<OpenRun>::new());
    let pair = move || <[OpenRun; 2]>::try_from(ticked.get()).ok();
    let compare = move |_| {
        if let Some([a, b]) = pair().map(|it| it.map(|it| it.run.get().id)) {
            studio
                .navigation
                .go(|route| keep_filter(route.to_comparison(&a, &b), route));
        }
    };
    let can_join = move || {
        pair().is_some_and(|[a, b]| a.job.peek(|a| b.job.peek(|b| a.joined_with(b).is_ok())))
    };
    let join = move |_| {
        pair()
            .into_iter()
            .for_each(|it| spawn_local(studio.join_runs(it)))
    };
    let table = move || {
        let results = viewing.results(&runs.read());
        results.table(&results.usual_metrics())
    };
    let excess = move || {
        let totals = |open: OpenRun| {
            open.sheet
                .read()
                .report(&data.read_value(), viewing.counted.get())
                .overall
        };
        let finished = runs.get().into_iter().filter(|it| !it.job.is_busy());
        over_100(&Vec::from_iter(finished.map(totals)), scorer.get())
    };
    let labels = Vec::from_iter(columns().map(Metric::label));
    let warning = move || few_users_warning(data.read_value().users_among(&viewing.counted.read()));
    view! {
        <section class="card" aria-label="All runs">
            <div class="spread">
                <div class="actions">
                    <button disabled=move || pair().is_none() on:click=compare>"Compare"</button>
                    <Show when=can_join>
                        <button on:click=join>"Join into one run"</button>
                    </Show>
                    <span class="muted">"Tick two runs: A, then B. Two imports of different samples can also be joined."</span>
                </div>
                <ExportMenu name="runs" table />
            </div>
            <div class="scrolls" tabindex="0" role="group" aria-label="Table of runs">
                <table class="run-table">
                    {table_head(Some("Run"), &labels, Some("number"))}
                    <tbody>
                        <For each=move || runs.get() key=|it| it.run let:open>
                            <Row open ticked />
                        </For>
                    </tbody>
                </table>
            </div>
            <p class="muted">
                "Under each accuracy is its 95% interval, from resampling whole users. "
                {move || (scorer.get() != Scorer::Corrected && !data.read_value().expects_only_calls()).then_some(ONLY_CALLS)}
                <strong>{warning}</strong>
            </p>
            {move || excess().map(|it| view! { <p class="muted caution">{it}</p> })}
            <AfterPaint><Cautions /></AfterPaint>
        </section>
    }
}

fn summary(open: OpenRun, scorer: Scorer, samples: &[usize]) -> RunSummary {
    let (dataset, sheet) = (open.data.read_value(), open.sheet.read());
    match open.job.is_busy() {
        true => {
            RunSummary::without_intervals(sheet.report(&dataset, samples.iter().copied()).overall)
        }
        false => RunSummary::new(&dataset, &sheet, scorer, samples),
    }
}

/// The overall accuracy first, where a narrow screen shows it.
fn columns() -> impl Iterator<Item = Metric> {
    let others = Metric::ALL.into_iter().filter(|it| *it != Metric::Overall);
    [Metric::Overall].into_iter().chain(others)
}

#[component]
fn Row(open: OpenRun, ticked: RwSignal<Vec<OpenRun>>) -> impl IntoView {
    let (studio, viewing, run) = (studio(), viewing(), open.run.get_untracked());
    let summary = Memo::new(move |_| summary(open, viewing.scorer.get(), &viewing.counted.read()));
    let id = StoredValue::new(run.id.clone());
    let cell = move |metric: Metric| {
        let interval = move || summary.read().interval(metric).map(Interval::percent_text);
        view! {
            <td class="number" class:overall=metric == Metric::Overall>
                {move || summary.read().totals.accuracy_text(viewing.scorer.get(), metric)}
                " "
                <p class="muted">{interval}</p>
            </td>
        }
    };
    // A partial run can rest on few users even where the dataset has many.
    let few_users = move || {
        let users = summary.read().users;
        few_users_warning(users).map(|why| {
            view! {
                " · "
                <span title=why>"only "{pluralized(users, "user")}</span>
            }
        })
    };
    let place = move || ticked.read().iter().position(|it| *it == open);
    let untick = move || _ = ticked.try_update(|runs| runs.retain(|it| *it != open));
    let tick = move |event| {
        untick();
        if event_target_checked(&event) {
            ticked.update(|runs| *runs = runs.pop().into_iter().chain([open]).collect());
        }
    };
    let letter = move || {
        let letter = ["A", "B"][place()?.min(1)];
        Some(view! {
            <span class="chip ink">{letter}</span>
            " "
        })
    };
    let on_delete = move || {
        untick();
        spawn_local(studio.delete_run(open));
    };
    let delete = (!run.is_built_in()).then(|| {
        view! { <DeleteButton name=run.title() question="Delete its replies?" on_delete /> }
    });
    let href = move || {
        studio.navigation.link(|route| {
            *route = Route {
                scorer: route.scorer,
                filter: route.filter.clone(),
                ..route.to_run(&id.read_value())
            }
        })
    };
    let ablation = run.ablation.as_ref().map(|it| {
        view! {
            " · "
            <a href=studio.navigation.current().to_ablation(&it.id).to_hash()>{if it.repeat.is_some() { "its repeats" } else { "its ablation" }}</a>
        }
    });
    view! {
        <tr>
            <th scope="row">
                <div class="run-name">
                    <input
                        type="checkbox"
                        aria-label=format!("Compare {}", run.title())
                        prop:checked=move || place().is_some()
                        on:change=tick
                    />
                    <div>
                        {letter} <a href=href title=run.description()>
                            {run.title()}
                        </a>" " <span class="source">{run.source_label()}</span>
                        <p class="muted">
                            {move || summary.read().totals.coverage()}{few_users}
                            {move || open.job.is_busy().then_some(" · running")}
                            {(!run.is_built_in())
                                .then(|| format!(" · {}", local_time(run.created)))} {ablation}
                            {(!run.note.is_empty()).then(|| format!(" · {}", shortened(&run.note, 80)))}
                        </p>
                    </div>
                    {delete}
                </div>
            </th>
            {columns().map(cell).collect_view()}
        </tr>
    }
}
