//! The project's dialogs.

use leptos::prelude::*;
use ptool_studio::synthesis::{Cap, Change, Project, Step};

use super::exchange::{Exchanges, UnitList};
use super::item::ItemForm;
use super::project_view::{Popup, ProjectView};
use super::results::export_project;
use crate::components::{Alert, Modal, TextField};

impl Popup {
    fn title(&self) -> String {
        match self {
            Self::Exchanges(_) => "Prompt and reply".to_owned(),
            Self::Units(stage) => format!("Requests: {}", stage.title()),
            Self::Failures => "Failed units".to_owned(),
            Self::Prompts(stage) => format!("Prompts: {}", stage.title()),
            Self::Edit((_, kind, _)) => format!("Edit {}", kind.noun()),
            Self::Add((_, kind, _)) => format!("Add {}", kind.noun()),
            Self::Settings => "Project settings".to_owned(),
        }
    }
}

#[component]
pub fn Popups(page: ProjectView) -> impl IntoView {
    let popup = page.popup;
    let content = move || {
        Some(match popup.get()? {
            Popup::Exchanges(slots) => slots
                .into_iter()
                .map(|slot| view! { <Exchanges page slot_id=slot /> })
                .collect_view()
                .into_any(),
            Popup::Units(stage) => view! { <UnitList page stage=Some(stage) /> }.into_any(),
            Popup::Failures => view! { <UnitList page stage=None /> }.into_any(),
            Popup::Prompts(stage) => stage
                .steps()
                .map(|step| view! { <PromptForm page step /> })
                .collect_view()
                .into_any(),
            Popup::Edit((item, kind, json)) => view! {
                <ItemForm
                    page
                    json
                    change=move |json| Change::Replace {
                        item,
                        kind,
                        json,
                    }
                />
            }
            .into_any(),
            Popup::Add((list, kind, json)) => {
                view! { <ItemForm page json change=move |json| Change::Add { list, kind, json } /> }
                    .into_any()
            }
            Popup::Settings => view! { <SettingsForm page /> }.into_any(),
        })
    };
    view! {
        <Modal
            is_wide=true
            title=Signal::derive(move || popup.read().as_ref().map(Popup::title))
            on_close=move || popup.set(None)
        >
            {content}
        </Modal>
    }
}

#[component]
fn PromptForm(page: ProjectView, step: Step) -> impl IntoView {
    let saved = move || page.open.project.read().prompt(step).to_owned();
    let (text, error) = (RwSignal::new(untrack(saved)), RwSignal::new(None));
    let save = move || error.set(page.open.change(Change::Prompt(step, text.get())).err());
    let first = move || page.open.project.read().first_prompt(step).to_owned();
    let reset = move |_| {
        text.set(first());
        save();
    };
    view! {
        <label class="field">
            <span>{step.title()}</span>
            <textarea rows="14" spellcheck="false" bind:value=text></textarea>
        </label>
        <Alert message=error />
        <div class="spread">
            <p class="muted">
                "Fields stand in double braces. Saving makes this prompt’s replies stale."
            </p>
            <div class="actions">
                <button disabled=move || text.get() == first() on:click=reset>
                    "Reset"
                </button>
                <button
                    class="primary"
                    disabled=move || text.read().trim() == saved().trim()
                    on:click=move |_| save()
                >
                    "Save prompt"
                </button>
            </div>
        </div>
    }
}

#[component]
fn SettingsForm(page: ProjectView) -> impl IntoView {
    let (open, error) = (page.open, RwSignal::new(None));
    let project = open.project.get_untracked();
    let typed = |cap: Option<u64>| RwSignal::new(cap.map(|it| it.to_string()).unwrap_or_default());
    let (requests, tokens) = (typed(project.cap.requests), typed(project.cap.tokens));
    let (name, verifier) = (
        RwSignal::new(project.name),
        RwSignal::new(project.verifier.unwrap_or_default()),
    );
    let save = move |_| match Cap::read(&requests.read(), &tokens.read()) {
        Ok(cap) => {
            let given = |text: RwSignal<String>| {
                Some(text.read().trim().to_owned()).filter(|it| !it.is_empty())
            };
            let project = open.project.get();
            open.set_project(Project {
                cap,
                verifier: given(verifier),
                name: given(name).unwrap_or(project.name.clone()),
                ..project
            });
            page.popup.set(None);
        }
        Err(message) => error.set(Some(message)),
    };
    view! {
        <TextField label="Name" value=name on_input=move |it| name.set(it) />
        <div class="field-row">
            <TextField
                label="Request cap"
                placeholder="None"
                value=requests
                on_input=move |it| requests.set(it)
            />
            <TextField
                label="Token cap"
                placeholder="None"
                value=tokens
                on_input=move |it| tokens.set(it)
            />
            <TextField
                label="Model for verification"
                placeholder="The same"
                value=verifier
                on_input=move |it| verifier.set(it)
            />
        </div>
        <Alert message=error />
        <div class="spread">
            <button on:click=move |_| export_project(open)>"Export project"</button>
            <button class="primary" on:click=save>
                "Save"
            </button>
        </div>
    }
}
