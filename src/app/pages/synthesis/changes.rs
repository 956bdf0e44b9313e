//! The dialogs about changes: before one, to grow a project, and all that were made.

use leptos::prelude::*;
use ptool_studio::language::with_commas;
use ptool_studio::synthesis::{Change, Goal, Growth, ItemKind, Pipeline, SetAside};
use serde_json::json;

use super::project_view::{Popup, ProjectView};
use crate::components::{Alert, action, alert, muted, quiet_button, text_input};

const MAX_LISTED: usize = 100;

#[component]
pub fn Confirmation(page: ProjectView, verb: &'static str, change: Change) -> impl IntoView {
    let open = page.open;
    let forecast = match open.refreshed(|it| it.forecast(change.clone())) {
        Ok(forecast) => forecast,
        Err(message) => return alert(message).into_any(),
    };
    let requests = forecast.requests;
    let confirm = move |_| {
        open.change_or_warn(change.clone());
        page.popup.set(match &change {
            Change::AskAgain(slots) => Some(Popup::Exchanges(slots.clone())),
            _ => None,
        });
        if requests > 0 {
            open.execute(Goal::Wanted);
        }
    };
    let sentences = forecast
        .sentences()
        .into_iter()
        .map(|it| view! { <p>{it}</p> });
    view! {
        <p><strong>{forecast.title}</strong></p>
        {sentences.collect_view()}
        <div class="spread">
            <p class="muted">"You can undo it, also after a reload."</p>
            <div class="actions">
                {action("Cancel", move || page.popup.set(None))}
                <button class="primary" on:click=confirm>{verb}</button>
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn GrowthForm(page: ProjectView) -> impl IntoView {
    let [people, queries, scenario] = std::array::from_fn(|_| RwSignal::new(String::new()));
    let error = RwSignal::new(None);
    let grow = move || match Growth::read(&people.read(), &queries.read()) {
        Ok(Growth {
            people: 0,
            queries: 0,
        }) => error.set(Some("Give a number of people or of queries.".to_owned())),
        Ok(growth) => page.show(Popup::Confirm("Add", Change::Grow(growth))),
        Err(message) => error.set(Some(message)),
    };
    let add_scenario = move || {
        let (list, json) = (
            page.open.project.read().root(),
            json!({ "name": scenario.read().trim() }),
        );
        page.show(Popup::Confirm(
            "Add",
            Change::Add {
                list,
                kind: ItemKind::Scenario,
                json,
            },
        ));
    };
    view! {
        <p>"Only what is new is asked for, and every sample keeps its split. You see the cost first."</p>
        <div class="inline-form">
            {text_input("More people", "0", people)}
            {text_input("More queries a person", "0", queries)}
            {action("Add these", grow)}
        </div>
        <div class="inline-form">
            {text_input("Another scenario", "Such as banking", scenario)}
            {action("Add scenario", add_scenario)}
        </div>
        <Alert message=error />
    }
}

#[component]
pub fn Changes(page: ProjectView) -> impl IntoView {
    let open = page.open;
    let made = move || {
        let project = open.project.read();
        let latest = project.undos.iter().rev().take(MAX_LISTED).enumerate();
        let rows = latest.map(|(rank, it)| {
            let undo = (rank == 0)
                .then(|| quiet_button("Undo", move || open.change_or_warn(Change::Undo)));
            view! { <li><span>{it.title.clone()}</span>{undo}</li> }
        });
        listing(
            rows.collect(),
            project.undos.len(),
            "You have changed nothing that can be undone.",
        )
    };
    let set_aside = open.job.watch(Pipeline::set_aside);
    let kept = move || {
        let all = set_aside.read();
        let rows = all
            .iter()
            .take(MAX_LISTED)
            .map(|it| set_aside_row(page, it.clone()));
        listing(rows.collect(), all.len(), "All of your work is in use.")
    };
    view! {
        <section class="stack" aria-label="Set aside">
            <h3>"Set aside"</h3>
            {kept}
        </section>
        <section class="stack" aria-label="Your changes">
            <h3>"Your changes, the latest first"</h3>
            {made}
        </section>
    }
}

fn listing(rows: Vec<impl IntoView + 'static>, count: usize, when_empty: &'static str) -> AnyView {
    if rows.is_empty() {
        return muted(when_empty);
    }
    let more = (count > MAX_LISTED).then(|| {
        muted(format!(
            "{MAX_LISTED} of {} are listed. The project’s file has all.",
            with_commas(count)
        ))
    });
    view! { <ul class="unit-list change-list">{rows}</ul> {more} }.into_any()
}

fn set_aside_row(page: ProjectView, work: SetAside) -> impl IntoView {
    let restore = move || page.open.change_or_warn(Change::Restore(work.id));
    let content = (!work.content.is_empty()).then(|| {
        view! {
            <details>
                <summary class="muted">"What it held"</summary>
                <pre tabindex="0">{work.content}</pre>
            </details>
        }
    });
    view! {
        <li>
            <span>{work.title}" "<span class="muted">{work.reason}</span></span>
            {work.is_pruned.then(|| quiet_button("Restore", restore))}
            {content}
        </li>
    }
}
