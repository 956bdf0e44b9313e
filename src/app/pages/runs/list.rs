//! The runs of a dataset: as a table, as a grid, and to take away.

use leptos::prelude::*;
use ptool_studio::import::Wanted;
use ptool_studio::route::{Page, Route, RunsTab};

use super::counting_choice::CountingChoice;
use super::grid::SampleGrid;
use super::paper::ForAPaper;
use super::probe_links::{ProbeSets, source_link};
use super::run_choice::{RunChoice, chosen_runs};
use super::run_table::RunTable;
use super::scorer_switch::ScorerSwitch;
use super::viewing::viewing;
use crate::components::{FilePicker, FilterBar, LoadPtbench, PageLoadStatus};
use crate::pages::dataset_line;
use crate::state::studio;

#[component]
pub fn RunList() -> impl IntoView {
    let (studio, viewing) = (studio(), viewing());
    let (navigation, data) = (studio.navigation, viewing.data);
    let runs = Memo::new(move |_| {
        let own = studio.runs.of_dataset(&data.read_value().summary.id);
        Vec::from_iter(own.into_iter().map(|it| viewing.run(it)))
    });
    let (chosen, shown) = (chosen_runs(runs), navigation.watch(|route| route.tab));
    let to_form = move |page| navigation.link(|route| keep_filter(route.to_page(page), route));
    let tab = move |own: RunsTab| {
        view! {
            <a href=move || navigation.link(|route| route.tab = own) aria-current=move || (shown.get() == own).then_some("true")>
                {own.names().1}
            </a>
        }
    };
    let content = move || match shown.get() {
        RunsTab::Table => view! { <RunTable runs /> <ProbeSets data /> }.into_any(),
        RunsTab::Grid => view! { <SampleGrid runs=chosen /> }.into_any(),
        RunsTab::Suspects => view! { <SampleGrid runs=chosen shows_suspects=true /> }.into_any(),
        RunsTab::Paper => view! { <ForAPaper runs=chosen /> }.into_any(),
    };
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
                <FilePicker label="Import a folder" wanted=Wanted::Anything folder=true />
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
        <div class="spread">
            <span class="segmented report-tabs" role="group" aria-label="Views">{RunsTab::ALL.map(tab)}</span>
            <div class="actions"><CountingChoice /><ScorerSwitch /></div>
        </div>
        <Show when=move || shown.get() != RunsTab::Table>
            <RunChoice runs chosen />
        </Show>
        {content}
        <Show when=move || shown.get() == RunsTab::Table && runs.read().iter().all(|it| it.run.read().is_built_in())>
            <p class="empty muted">
                "Start a new run to score a model against the baseline. Or import replies that you "
                "already have, as generation.jsonl, a folder, a zip or a run file: that needs no endpoint."
            </p>
        </Show>
    }
}

/// Changes `route` to `target`, except for its filter.
pub fn keep_filter(target: Route, route: &mut Route) {
    route.filter = std::mem::replace(route, target).filter;
}
