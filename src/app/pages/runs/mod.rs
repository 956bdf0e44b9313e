//! `#/runs`: the list of runs, a new run, and one run's report.

mod accuracy_table;
mod breakdown;
mod list;
mod new_run;
mod prompt_choice;
mod report;
mod result;
mod status;

use leptos::prelude::*;
use ptool_studio::route::Page;

pub use new_run::NewRun;

use crate::components::EmptyState;
use crate::state::{Data, studio};

#[component]
pub fn Runs(data: Data) -> impl IntoView {
    let studio = studio();
    let id = studio.navigation.watch(|route| route.run.clone());
    let run = Memo::new(move |_| {
        id.get()
            .map(|id| studio.runs.find(&data.read_value().summary.id, &id))
    });
    move || match run.get() {
        None => view! { <list::RunList data /> }.into_any(),
        Some(Some(open)) => view! { <report::RunReport open /> }.into_any(),
        Some(None) => view! {
            <EmptyState title="This run is not in this browser">
                <p>"Runs stay where they were made. Export it there, and import the zip here."</p>
                <a class="button" href=all_runs_link()>
                    "All runs"
                </a>
            </EmptyState>
        }
        .into_any(),
    }
}

fn all_runs_link() -> String {
    studio().navigation.current().to_page(Page::Runs).to_hash()
}
