//! What every part of a project's page works with.

use leptos::prelude::*;
use ptool_studio::synthesis::{Change, Digest, Goal, ItemKind, Stage, UnitCounts};
use serde_json::Value as Json;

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

    /// Makes a change, and the requests that it calls for up to `stage`.
    pub fn redo(self, change: Change, stage: Stage) {
        self.open.change_or_warn(change);
        self.open.execute(Goal::Through(stage));
    }

    pub fn counts(self, stage: Stage) -> UnitCounts {
        self.open.unit_counts.read()[stage as usize]
    }
}
