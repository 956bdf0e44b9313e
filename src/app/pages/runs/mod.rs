//! `#/runs`: the table of runs, a new run, a report, a comparison and an ablation.

mod ablation;
mod accuracy_table;
mod actions;
mod breakdown;
mod comparison;
mod list;
mod new_probes;
mod new_run;
mod probe_links;
mod probe_pair;
mod probe_report;
mod prompt_choice;
mod rates;
mod report;
mod result;
mod scorer_switch;
mod side_by_side;
mod slices;
mod status;

use leptos::prelude::*;
use ptool_studio::evaluate::{Condition, RECORDED_PROBES_ID};
use ptool_studio::id::RunId;
use ptool_studio::route::Page;
use ptool_studio::score::Scorer;

pub use new_probes::NewProbes;
pub use new_run::NewRun;

use crate::components::{EmptyState, Opening};
use crate::state::{Data, OpenRun, studio};

#[derive(Clone, PartialEq)]
enum RunsView {
    List,
    Report(OpenRun),
    Comparison(Box<[OpenRun; 2]>),
    /// The run with the full profile, and all of its runs.
    Ablation(OpenRun, Vec<OpenRun>),
}

#[component]
pub fn Runs(data: Data) -> impl IntoView {
    let studio = studio();
    let wanted = studio
        .navigation
        .watch(|it| [&it.run, &it.versus, &it.ablation].map(Clone::clone));
    let shown = Memo::new(move |_| {
        let dataset = data.get_value();
        let find = |id: &RunId| match id.as_str() {
            RECORDED_PROBES_ID => studio.runs.recorded_probes(),
            _ => studio.runs.find(&dataset.summary.id, id),
        };
        match wanted.get() {
            [Some(a), Some(b), _] => Some(RunsView::Comparison([find(&a)?, find(&b)?].into())),
            [Some(id), ..] => find(&id).map(RunsView::Report),
            [.., Some(id)] => {
                let runs = studio.runs.of_ablation(&dataset.summary.id, &id);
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
        if !data.read_value().expects_only_calls() {
            studio
                .navigation
                .adjust(|route| route.scorer = Scorer::Corrected);
        }
    });
    move || match shown.get() {
        Some(RunsView::List) => view! { <list::RunList data /> }.into_any(),
        Some(RunsView::Report(open)) => view! { <report::RunReport open /> }.into_any(),
        Some(RunsView::Comparison(runs)) => {
            view! { <comparison::Comparison runs=*runs /> }.into_any()
        }
        Some(RunsView::Ablation(full, runs)) => {
            view! { <ablation::AblationPage full runs /> }.into_any()
        }
        None if is_on_its_way() => view! { <Opening /> }.into_any(),
        None => view! {
            <EmptyState title="This run is not in this browser">
                <p>
                    "Runs stay where they were made. Export a run file there, and import it here."
                </p>
                {all_runs_link("button")}
            </EmptyState>
        }
        .into_any(),
    }
}

fn all_runs_link(class: &'static str) -> impl IntoView {
    view! {
        <a class=class href=studio().navigation.current().to_page(Page::Runs).to_hash()>
            "All runs"
        </a>
    }
}
