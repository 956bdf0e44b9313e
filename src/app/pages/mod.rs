//! One module for each route.

mod audit;
mod card;
mod open_link;
pub mod playground;
mod runs;
mod samples;
mod synthesis;
mod trees;

use leptos::prelude::*;
use ptool_studio::dataset::Origin;
use ptool_studio::route::{LessonPosition, Page};

use crate::components::{EmptyState, Opening};
use crate::parts::{AppPart, OnDemand};
use crate::state::{Data, Dialog, studio};

#[component]
pub fn CurrentPage() -> impl IntoView {
    let part = studio().navigation.watch(|route| match route.page {
        Page::Playground if route.probed.is_some() => Some(AppPart::Probed),
        Page::Playground | Page::Lesson => None,
        Page::NewProbes => Some(AppPart::NewProbes),
        Page::ApiTree | Page::FeatureTree => Some(AppPart::Trees),
        Page::Synthesis => Some(AppPart::Synthesis),
        Page::Audit | Page::Card => Some(AppPart::Audit),
        Page::Samples | Page::Runs | Page::NewRun | Page::NewAblation | Page::Open => {
            Some(AppPart::Benchmarking)
        }
    });
    let lesson_step = studio()
        .navigation
        .watch(|route| route.lesson.map(LessonPosition::number));
    move || match part.get() {
        Some(part) => view! { <OnDemand part /> }.into_any(),
        None => {
            // Each step of the lesson starts afresh, and apart from the user's own work.
            let is_in_lesson = lesson_step.get().is_some();
            with_dataset(|data| view! { <playground::Playground data is_in_lesson /> }.into_any())
        }
    }
}

pub fn benchmarking() -> AnyView {
    studio().loader.get_ready();
    open_link::follow_own_links();
    by_page(|page| match page {
        Page::Samples => with_dataset(|data| view! { <samples::Samples data /> }.into_any()),
        Page::Runs => with_dataset(|data| view! { <runs::Runs data /> }.into_any()),
        Page::NewRun => {
            with_dataset(|data| view! { <runs::NewRun data is_ablation=false /> }.into_any())
        }
        Page::NewAblation => {
            with_dataset(|data| view! { <runs::NewRun data is_ablation=true /> }.into_any())
        }
        Page::Open => view! { <open_link::OpenLink /> }.into_any(),
        _ => ().into_any(),
    })
}

pub fn audit() -> AnyView {
    by_page(|page| match page {
        Page::Audit => with_dataset(|data| view! { <audit::AuditPage data /> }.into_any()),
        Page::Card => with_dataset(|data| view! { <card::CardPage data /> }.into_any()),
        _ => ().into_any(),
    })
}

pub fn new_probes() -> AnyView {
    (|| with_dataset(|data| view! { <runs::NewProbes data /> }.into_any())).into_any()
}

pub fn probed() -> AnyView {
    (|| with_dataset(|source| view! { <playground::Probed source /> }.into_any())).into_any()
}

pub fn trees() -> AnyView {
    let shown = studio()
        .navigation
        .watch(|route| (route.page, route.portion));
    let show = move || match shown.get() {
        (Page::ApiTree, portion) => {
            with_dataset(|data| view! { <trees::ApiTree data portion /> }.into_any())
        }
        (Page::FeatureTree, portion) => {
            with_dataset(|data| view! { <trees::FeatureTree data portion /> }.into_any())
        }
        _ => ().into_any(),
    };
    show.into_any()
}

pub fn synthesis() -> AnyView {
    view! { <synthesis::Synthesis /> }.into_any()
}

fn by_page(show: fn(Page) -> AnyView) -> AnyView {
    let page = studio().navigation.watch(|route| route.page);
    (move || show(page.get())).into_any()
}

fn with_dataset(show: impl FnOnce(Data) -> AnyView) -> AnyView {
    let studio = studio();
    match studio.library.current.get() {
        Some(Ok(dataset)) => show(StoredValue::new(dataset)),
        Some(Err(message)) => view! {
            <EmptyState title="No dataset is open">
                <p>{message}</p>
                <button class="primary" on:click=move |_| studio.dialog.set(Some(Dialog::Datasets))>
                    "Choose or load a dataset"
                </button>
            </EmptyState>
        }
        .into_any(),
        None => view! { <Opening /> }.into_any(),
    }
}

/// The dataset's name, and what it is.
fn dataset_line(data: Data) -> String {
    let summary = &data.read_value().summary;
    match (&summary.origin, summary.note.as_str()) {
        (Origin::Demo, _) => summary.origin.label(),
        (origin, "") => format!("{} · {}", summary.name, origin.label()),
        (origin, note) => format!("{} · {} · {note}", summary.name, origin.label()),
    }
}
