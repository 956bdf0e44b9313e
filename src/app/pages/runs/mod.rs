//! `#/runs`: all runs, a new run, a report, a comparison, an ablation and repeats.

mod ablation;
mod accuracy_table;
mod actions;
mod breakdown;
mod comparison;
mod counting_choice;
mod grid;
mod list;
mod new_probes;
mod new_run;
mod overview;
mod paper;
mod probe_links;
mod probe_pair;
mod probe_report;
mod prompt_choice;
mod rates;
mod repeats;
mod report;
mod result;
mod revising;
mod run_choice;
mod run_table;
mod sample_choice;
mod scorer_switch;
mod side_by_side;
mod slices;
mod status;
mod values;
mod viewing;

use leptos::prelude::*;
pub use new_probes::NewProbes;
pub use new_run::NewRun;
use ptool_studio::dataset::Revision;
use ptool_studio::id::RunId;
use ptool_studio::import::Wanted;
use ptool_studio::route::Page;
use ptool_studio::run::{Condition, RECORDED_PROBES_ID};
use ptool_studio::score::Scorer;
use viewing::Viewing;

use crate::components::{EmptyState, FilePicker, Opening, PageLoadStatus};
use crate::state::{Data, OpenRevision, OpenRun, studio};

#[derive(Clone, PartialEq)]
enum RunsView {
    List,
    Report(OpenRun),
    Comparison(Box<[OpenRun; 2]>),
    /// The run with the full profile, or the first repeat, and all of its runs.
    Ablation(OpenRun, Vec<OpenRun>),
}

#[component]
pub fn Runs(data: Data) -> impl IntoView {
    let open = OpenRevision::read(studio(), data);
    provide_context(open);
    let is_unrevised = studio().navigation.watch(|route| route.is_unrevised);
    let shows_changes = RwSignal::new(false);
    move || {
        let (revision, is_unrevised) = (open.current.get()?, is_unrevised.get());
        let applied = if is_unrevised {
            Revision::default()
        } else {
            revision.clone()
        };
        Some(
            view! {
                <revising::RevisionBar revision is_unrevised shows_changes />
                <OnRevision data revision=applied />
            }
            .into_any(),
        )
    }
}

#[component]
fn OnRevision(data: Data, revision: Revision) -> impl IntoView {
    let (studio, viewing) = (studio(), Viewing::provide(data, &revision));
    let wanted = studio
        .navigation
        .watch(|it| [&it.run, &it.versus, &it.ablation].map(Clone::clone));
    let shown = Memo::new(move |_| {
        let dataset = data.get_value();
        let find = |id: &RunId| match id.as_str() {
            RECORDED_PROBES_ID => studio.runs.recorded_probes(),
            _ => studio
                .runs
                .find(&dataset.summary.id, id)
                .map(|it| viewing.run(it)),
        };
        match wanted.get() {
            [Some(a), Some(b), _] => Some(RunsView::Comparison([find(&a)?, find(&b)?].into())),
            [Some(id), ..] => find(&id).map(RunsView::Report),
            [.., Some(id)] => {
                let runs = studio.runs.of_ablation(&dataset.summary.id, &id);
                let runs = Vec::from_iter(runs.into_iter().map(|it| viewing.run(it)));
                let full = *runs.first()?;
                (full.condition() == Condition::Full).then_some(RunsView::Ablation(full, runs))
            }
            _ => Some(RunsView::List),
        }
    });
    studio.offer_built_in_runs(data, move |is_its_id| {
        wanted.with(|ids| ids.iter().all(Option::is_none) || ids.iter().flatten().any(is_its_id))
    });
    let wants_probes = Memo::new(move |_| {
        wanted
            .read()
            .iter()
            .flatten()
            .any(|it| it.as_str() == RECORDED_PROBES_ID)
    });
    let probes_are_due = studio.offer_recorded_probes(data, wants_probes);
    let is_on_its_way = move || {
        let is_recorded = wanted.read().iter().flatten().any(RunId::is_recorded);
        is_recorded && studio.recorded_runs_are_due(data) || probes_are_due.get()
    };
    // The official scorer would leave out all that is not a call.
    Effect::new(move || {
        wanted.track();
        if !data.read_value().expects_only_calls() || wants_probes.get() {
            studio
                .navigation
                .adjust(|route| route.scorer = Scorer::Corrected);
        }
    });
    move || {
        match shown.get() {
        Some(RunsView::List) => view! { <list::RunList /> }.into_any(),
        // The recorded probes have a dataset of their own. The closure keeps its context from other views.
        Some(RunsView::Report(open)) if open.data != viewing.data => (move || {
            untrack(|| Viewing::provide(open.data, &Revision::default()));
            view! { <report::RunReport open /> }
        })
        .into_any(),
        Some(RunsView::Report(open)) => view! { <report::RunReport open /> }.into_any(),
        Some(RunsView::Comparison(runs)) => {
            view! { <comparison::Comparison runs=*runs /> }.into_any()
        }
        Some(RunsView::Ablation(first, runs)) if first.run.read_untracked().repeat().is_some() => {
            view! { <repeats::RepeatsPage first runs /> }.into_any()
        }
        Some(RunsView::Ablation(full, runs)) => {
            view! { <ablation::AblationPage full runs /> }.into_any()
        }
        None if is_on_its_way() => view! { <Opening /> }.into_any(),
        None => view! {
            <EmptyState title="This run is not in this browser">
                <p>
                    "A link holds no replies: runs stay where they were made. Open the run there, press “Export run file”, and import that file here. Then this link works."
                </p>
                <PageLoadStatus />
                <div class="actions">
                    <FilePicker label="Import a run file" wanted=Wanted::Replies />
                    {all_runs_link("button")}
                </div>
            </EmptyState>
        }
        .into_any(),
    }
    }
}

fn all_runs_link(class: &'static str) -> impl IntoView {
    view! {
        <a class=class href=studio().navigation.current().to_page(Page::Runs).to_hash()>
            "All runs"
        </a>
    }
}
