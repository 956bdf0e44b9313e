//! The runs of a dataset, each accuracy with its interval.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::analysis::{Interval, RunSummary, few_users_warning, summary_table};
use ptool_studio::host::browser::local_time;
use ptool_studio::id::RunId;
use ptool_studio::import::Wanted;
use ptool_studio::route::{Page, Route};
use ptool_studio::score::{Metric, Scorer};
use ptool_studio::wording::counted;

use super::probe_links::{ProbeSets, source_link};
use super::scorer_switch::{OVER_100, ScorerSwitch};
use crate::components::{
    DeleteButton, ExportMenu, FilePicker, FilterBar, LoadPtbench, PageLoadStatus, table_head,
};
use crate::pages::dataset_line;
use crate::state::{Data, OpenRun, studio};

const ONLY_CALLS: &str = "The official scorer is not applicable where the right act is to ask or to decline, and leaves those samples out. ";

/// What the rows share.
#[derive(Clone, Copy)]
struct RunTable {
    scorer: Memo<Scorer>,
    samples: Memo<Vec<usize>>,
    /// The ids of A and B, in the order in which they were ticked.
    ticked: RwSignal<Vec<RunId>>,
}

impl RunTable {
    fn summary(self, open: OpenRun) -> RunSummary {
        let (dataset, sheet) = (open.data.read_value(), open.sheet.read());
        let samples = self.samples.read();
        if open.job.is_busy() {
            let report = sheet.report(&dataset, samples.iter().copied());
            return RunSummary::without_intervals(report.overall);
        }
        RunSummary::new(&dataset, &sheet, self.scorer.get(), &samples)
    }
}

#[component]
pub fn RunList(data: Data) -> impl IntoView {
    let (studio, navigation) = (studio(), studio().navigation);
    let runs = Memo::new(move |_| studio.runs.of_dataset(&data.read_value().summary.id));
    let filter = navigation.watch(|route| route.filter.clone());
    let run_table = RunTable {
        scorer: navigation.watch(|route| route.scorer),
        samples: Memo::new(move |_| filter.read().apply(&data.read_value())),
        ticked: RwSignal::default(),
    };
    let to_form = move |page| navigation.link(|route| keep_filter(route.to_page(page), route));
    let compare = move |_| {
        if let [a, b] = run_table.ticked.get().as_slice() {
            navigation.go(|route| keep_filter(route.to_comparison(a, b), route));
        }
    };
    let table = move || {
        let summarised = |it: OpenRun| (it.run.get(), run_table.summary(it));
        let summaries = Vec::from_iter(runs.get().into_iter().map(summarised));
        summary_table(&summaries, run_table.scorer.get())
    };
    let passes_100 = move || {
        let passes = |open: &OpenRun| {
            let report = open
                .sheet
                .read()
                .report(&data.read_value(), run_table.samples.get());
            let tally = report.overall.tally(run_table.scorer.get());
            Metric::ALL
                .into_iter()
                .any(|it| tally.accuracy(it) > Some(1.0))
        };
        runs.read()
            .iter()
            .filter(|it| !it.job.is_busy())
            .any(passes)
    };
    let labels = Vec::from_iter(columns().map(Metric::label));
    let warning =
        move || few_users_warning(data.read_value().users_among(&run_table.samples.read()));
    view! {
        <header class="page-heading">
            <div>
                <h1>"Runs"</h1>
                <p class="muted">{dataset_line(data)}</p>
            </div>
            <div class="actions">
                {source_link(data)}
                <LoadPtbench data />
                <FilePicker label="Import replies" wanted=Wanted::Replies />
                <a class="button" href=move || to_form(Page::NewAblation)>
                    "Does the profile matter?"
                </a>
                <a class="button primary" href=move || to_form(Page::NewRun)>
                    "New run"
                </a>
            </div>
        </header>
        <PageLoadStatus />
        <FilterBar data />
        <section class="card" aria-label="All runs">
            <div class="spread">
                <div class="actions">
                    <button disabled=move || run_table.ticked.read().len() != 2 on:click=compare>
                        "Compare"
                    </button>
                    <span class="muted">"Tick two runs: A, then B."</span>
                </div>
                <div class="actions">
                    <ScorerSwitch />
                    <ExportMenu name="runs" table />
                </div>
            </div>
            <div class="scrolls" tabindex="0" role="group" aria-label="Table of runs">
                <table class="run-table">
                    {table_head(Some("Run"), &labels, Some("number"))}
                    <tbody>
                        <For each=move || runs.get() key=|it| it.run let:open>
                            <Row open run_table />
                        </For>
                    </tbody>
                </table>
            </div>
            <p class="muted">
                "Under each accuracy is its 95% interval, from resampling whole users. "
                {move || (run_table.scorer.get() != Scorer::Corrected && !data.read_value().expects_only_calls()).then_some(ONLY_CALLS)}
                {move || passes_100().then_some(OVER_100)}
                <strong>{warning}</strong>
            </p>
        </section>
        <ProbeSets data />
        <Show when=move || runs.read().iter().all(|it| it.run.read().is_built_in())>
            <p class="empty muted">
                "Start a new run to score a model against the baseline. Or import replies that you "
                "already have, as generation.jsonl, a zip or a run file: that needs no endpoint."
            </p>
        </Show>
    }
}

/// Changes `route` to `target`, except for its filter.
fn keep_filter(target: Route, route: &mut Route) {
    route.filter = std::mem::replace(route, target).filter;
}

/// The overall accuracy first, where a narrow screen shows it.
fn columns() -> impl Iterator<Item = Metric> {
    let others = Metric::ALL.into_iter().filter(|it| *it != Metric::Overall);
    [Metric::Overall].into_iter().chain(others)
}

#[component]
fn Row(open: OpenRun, run_table: RunTable) -> impl IntoView {
    let (studio, run) = (studio(), open.run.get_untracked());
    let summary = Memo::new(move |_| run_table.summary(open));
    let (id, ticked) = (StoredValue::new(run.id.clone()), run_table.ticked);
    let cell = move |metric: Metric| {
        let interval = move || summary.read().interval(metric).map(Interval::percent_text);
        view! {
            <td class="number" class:overall=metric == Metric::Overall>
                {move || summary.read().totals.accuracy_text(run_table.scorer.get(), metric)}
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
                <span title=why>"only "{counted(users, "user")}</span>
            }
        })
    };
    let place = move || ticked.read().iter().position(|it| *it == *id.read_value());
    let untick = move || _ = ticked.try_update(|ids| ids.retain(|it| *it != *id.read_value()));
    let tick = move |event| {
        untick();
        if event_target_checked(&event) {
            ticked.update(|ids| *ids = ids.pop().into_iter().chain([id.get_value()]).collect());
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
            <a href=studio.navigation.current().to_ablation(&it.id).to_hash()>"its ablation"</a>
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
                        </p>
                    </div>
                    {delete}
                </div>
            </th>
            {columns().map(cell).collect_view()}
        </tr>
    }
}
