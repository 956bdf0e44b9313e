//! Acting on one node or person.

use leptos::prelude::*;
use ptool_studio::synthesis::{Change, Digest, Forecast, Handle};
use serde_json::Value as Json;

use super::project_view::{Popup, ProjectView};
use crate::components::Alert;

/// These hold structure, which only the JSON view can change soundly.
const STRUCTURAL_KEYS: [&str; 5] = ["type", "required", "enum", "given", "kind"];

#[component]
pub fn ItemActions(page: ProjectView, handle: Handle) -> impl IntoView {
    let opener = |label: &str, popup| page.opener("quiet", label, popup);
    let confirmed = |verb, change| opener(verb, Popup::Confirm(verb, change));
    let regenerate = handle.regeneration().map(|it| confirmed("Regenerate", it));
    let prune = handle
        .item
        .as_ref()
        .map(|&(id, ..)| confirmed("Prune", Change::Prune(id)));
    let slots = handle.origin.slots;
    let read = (!slots.is_empty()).then(|| opener("Prompt and reply", Popup::Exchanges(slots)));
    let edit = handle.item.map(|it| opener("Edit", Popup::Edit(it)));
    let lists = handle.lists.into_iter();
    let adders = lists.map(|list| opener(&format!("Add {}", list.1.noun()), Popup::Add(list)));
    view! { <div class="item-actions">{read}{edit}{regenerate}{prune}{adders.collect_view()}</div> }
}

/// A field for each text in the item, and the whole of it as JSON.
#[component]
pub fn ItemForm(
    page: ProjectView,
    /// Of the item, or of the list that it joins.
    id: Digest,
    json: Json,
    change: impl Fn(Json) -> Change + Copy + Send + Sync + 'static,
) -> impl IntoView {
    // What was typed over another version of the item does not apply.
    let id = id.child(json.to_string());
    let (draft, error) = (page.draft(id, json), RwSignal::new(None));
    let close = move || {
        page.discard(id);
        page.popup.set(None);
    };
    let json_error = RwSignal::new(None);
    let fields = Memo::new(move |_| texts(&draft.read(), "", ""));
    let field = move |(pointer, label): (String, String)| {
        let pointer = StoredValue::new(pointer);
        let value = move || {
            let draft = draft.read();
            let text = draft.pointer(&pointer.read_value()).and_then(Json::as_str);
            text.unwrap_or_default().to_owned()
        };
        let set = move |event| {
            if let Some(text) = draft.write().pointer_mut(&pointer.read_value()) {
                *text = event_target_value(&event).into();
            }
        };
        view! {
            <label class="field">
                <span>{label}</span>
                <input prop:value=value on:input=set />
            </label>
        }
    };
    let read_json = move |event| {
        let parsed = serde_json::from_str(&event_target_value(&event));
        let fault = parsed.map(|json| draft.set(json)).err();
        json_error.set(fault.map(|it| {
            format!(
                "This is not JSON: see line {}, column {}.",
                it.line(),
                it.column()
            )
        }));
    };
    // Working it out takes seconds in a large project, so it is not done at each key stroke.
    let forecast = RwSignal::new(None::<Forecast>);
    Effect::watch(
        move || draft.track(),
        move |_, _, _| forecast.set(None),
        false,
    );
    let foresee = move || {
        let found = page.open.refreshed(|it| it.forecast(change(draft.get())));
        error.set(found.as_ref().err().cloned());
        forecast.set(found.ok());
    };
    let loses_reviews = move || forecast.read().as_ref().is_some_and(|it| it.reviewed > 0);
    let cost = move || match forecast.get() {
        Some(forecast) => forecast.sentences().join(" "),
        None => "Saving makes no request. What depends on the change is redone when you resume."
            .to_owned(),
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        if forecast.read().is_none() && !page.open.project.read().edits.reviews.is_empty() {
            foresee();
            if loses_reviews() {
                return;
            }
        }
        let apply = || page.open.change(change(draft.get()));
        match json_error.get().map_or_else(apply, Err) {
            Ok(()) => close(),
            Err(message) => error.set(Some(message)),
        }
    };
    view! {
        <form class="stack" on:submit=save>
            <div class="item-fields">
                <For each=move || fields.get() key=Clone::clone children=field />
            </div>
            <details>
                <summary>"As JSON"</summary>
                <textarea
                    aria-label="As JSON"
                    rows="12"
                    spellcheck="false"
                    prop:value=move || format!("{:#}", *draft.read())
                    on:change=read_json
                ></textarea>
            </details>
            <Alert message=Signal::derive(move || json_error.get().or(error.get())) />
            <div class="spread">
                <p role="status" class:muted=move || forecast.read().is_none()>{cost}</p>
                <div class="actions">
                    <button type="button" on:click=move |_| foresee()>"See the cost"</button>
                    <button type="button" on:click=move |_| close()>"Discard"</button>
                    <button class="primary">{move || if loses_reviews() { "Save anyway" } else { "Save" }}</button>
                </div>
            </div>
        </form>
    }
}

/// The JSON pointer and the label of each text.
fn texts(json: &Json, pointer: &str, parent: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (key, value) in json.as_object().into_iter().flatten() {
        let inner = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        match value {
            _ if STRUCTURAL_KEYS.contains(&key.as_str()) => {}
            Json::String(_) if key == "description" && !parent.is_empty() => {
                found.push((inner, format!("{parent}: description")));
            }
            Json::String(_) => found.push((inner, key.clone())),
            _ => found.extend(texts(value, &inner, key)),
        }
    }
    found
}
