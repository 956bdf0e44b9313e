//! The runs of a dataset.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::import::Wanted;
use ptool_studio::route::Page;
use ptool_studio::score::{Metric, Scorer};
use ptool_studio::web::local_time;

use crate::components::{DeleteButton, EmptyState, FilePicker, LoadStatus};
use crate::pages::dataset_line;
use crate::state::{Data, OpenRun, studio};

#[component]
pub fn RunList(data: Data) -> impl IntoView {
    let studio = studio();
    let runs = Memo::new(move |_| studio.runs.of_dataset(&data.read_value().summary.id));
    let new_run = studio.navigation.current().to_page(Page::NewRun).to_hash();
    let nothing = || {
        view! {
            <EmptyState title="No runs yet">
                <p>
                    "Start a new run to score a model on this dataset. Or import replies that you "
                    "already have, as generation.jsonl or an exported zip: that needs no endpoint."
                </p>
            </EmptyState>
        }
    };
    view! {
        <header class="page-heading">
            <div>
                <h1>"Runs"</h1>
                <p class="muted">{dataset_line(data)}</p>
            </div>
            <div class="actions">
                <FilePicker label="Import replies" wanted=Wanted::Replies />
                <a class="button primary" href=new_run>
                    "New run"
                </a>
            </div>
        </header>
        <Show when=move || studio.dialog.get().is_none()>
            <LoadStatus />
        </Show>
        <Show when=move || !runs.read().is_empty() fallback=nothing>
            <div class="card scrolls">
                <table class="run-table">
                    <thead>
                        <tr>
                            <th scope="col">"Run"</th>
                            <th scope="col">"Scored"</th>
                            <th scope="col" class="number">
                                "Overall, official"
                            </th>
                            <th scope="col" class="number">
                                "Overall, corrected"
                            </th>
                            <td></td>
                        </tr>
                    </thead>
                    <tbody>
                        <For each=move || runs.get() key=|it| it.run let:open>
                            <Row open />
                        </For>
                    </tbody>
                </table>
            </div>
        </Show>
    }
}

#[component]
fn Row(open: OpenRun) -> impl IntoView {
    let studio = studio();
    let run = open.run.get_untracked();
    let totals = Memo::new(move |_| {
        open.sheet
            .read()
            .full_report(&open.data.read_value())
            .overall
    });
    let accuracy = move |scorer| {
        view! { <td class="number">{move || totals.read().accuracy_text(scorer, Metric::Overall)}</td> }
    };
    view! {
        <tr>
            <th scope="row">
                <a href=studio.navigation.current().to_run(&run.id).to_hash()>{run.name.clone()}</a>
                " "
                <span class="source">{run.source.label()}</span>
                <p class="muted">{local_time(run.created)}" · "{run.description()}</p>
            </th>
            <td>
                {move || totals.read().coverage()}
                {move || open.activity.read().is_busy().then_some(" · running")}
            </td>
            {Scorer::ALL.map(accuracy)}
            <td class="number">
                <DeleteButton
                    name=run.name.clone()
                    question="Delete its replies?"
                    on_delete=move || spawn_local(studio.delete_run(open))
                />
            </td>
        </tr>
    }
}
