//! What every part of a project's page works with.

use leptos::prelude::*;
use ptool_studio::synthesis::{Change, Digest, ItemKind, Stage, UnitCounts};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::state::{Navigation, OpenProject};

#[derive(Clone, Copy)]
pub struct ProjectView {
    pub open: OpenProject,
    pub navigation: Navigation,
    pub popup: RwSignal<Option<Popup>>,
    /// The earliest stage that still has requests to make.
    pub due: Memo<Stage>,
}

#[derive(Clone, PartialEq)]
pub enum Popup {
    /// The prompts and replies of these slots.
    Exchanges(Vec<Digest>),
    Units(Stage),
    Failures,
    Prompts(Stage),
    Edit((Digest, ItemKind, Json)),
    Add((Digest, ItemKind, Json)),
    Settings,
    Grow,
    /// What can be undone, and the work that is set aside.
    Changes,
    /// What a change would cost, under the verb that makes it.
    Confirm(&'static str, Change),
}

impl ProjectView {
    pub fn show(self, popup: Popup) {
        self.popup.set(Some(popup));
    }

    /// A button that opens `popup`.
    pub fn opener(self, class: &'static str, label: &str, popup: Popup) -> AnyView {
        view! {
            <button class=class on:click=move |_| self.show(popup.clone())>
                {label.to_owned()}
            </button>
        }
        .into_any()
    }

    pub fn exchange_link(self, slot: Digest) -> AnyView {
        let popup = Popup::Exchanges(vec![slot]);
        self.opener("link muted", "Prompt and reply", popup)
    }

    /// Text that outlasts its editor until `discard` is called. `initial` is what is saved.
    pub fn draft<T>(self, id: Digest, initial: T) -> RwSignal<T>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let drafts = self.open.drafts;
        let kept = drafts.with_untracked(|it| serde_json::from_value(it.get(&id)?.clone()).ok());
        let draft = RwSignal::new(kept.unwrap_or(initial));
        let keep =
            move |json: &Json, _: Option<&Json>, _| _ = drafts.write().insert(id, json.clone());
        Effect::watch(move || json!(*draft.read()), keep, false);
        draft
    }

    pub fn discard(self, id: Digest) {
        self.open.drafts.write().remove(&id);
    }

    pub fn counts(self, stage: Stage) -> UnitCounts {
        self.open.unit_counts.read()[stage as usize]
    }
}
