//! `#/synthesis`: start a job, or follow one stage by stage.

mod action_shares;
mod candidates;
mod changes;
mod conversation;
mod definitions;
mod exchange;
mod growing_tree;
mod item;
mod new_job;
mod people;
mod popup;
mod project;
mod project_view;
mod queue;
mod results;
mod sample_editor;
mod start;
mod status;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::id::ProjectId;
use ptool_studio::route::PageKind;

use crate::components::{EmptyState, Opening};
use crate::state::studio;

#[component]
pub fn Synthesis() -> impl IntoView {
    let id = studio().navigation.watch(|route| route.synthesis().project);
    move || match id.get() {
        Some(id) => view! { <StoredProject id /> }.into_any(),
        None => view! { <start::Start /> }.into_any(),
    }
}

#[component]
fn StoredProject(id: ProjectId) -> impl IntoView {
    let (studio, id, opened) = (studio(), StoredValue::new(id), RwSignal::new(None));
    let open = move || {
        let id = id.get_value();
        spawn_local(async move { _ = opened.try_set(Some(studio.open_project(&id).await)) });
    };
    // The store is there once a dataset has been looked for.
    let is_ready = Memo::new(move |was: Option<&bool>| {
        was == Some(&true) || studio.library.current.read().is_some()
    });
    Effect::new(move || _ = is_ready.get().then(open));
    move || match opened.get() {
        Some(Ok(open)) => view! { <project::ProjectPage open /> }.into_any(),
        Some(Err(message)) => view! {
            <EmptyState title="The project is not open">
                <p>{message}</p>
                <div class="actions">
                    <button on:click=move |_| open()>"Try again"</button>
                    <a class="button" href=home_link>
                        "All projects"
                    </a>
                </div>
            </EmptyState>
        }
        .into_any(),
        None => view! { <Opening /> }.into_any(),
    }
}

fn home_link() -> String {
    studio()
        .navigation
        .link(|route| *route = route.to_page(PageKind::Synthesis))
}
