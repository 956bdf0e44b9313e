//! What every part of a project's page works with.

use leptos::prelude::*;
use ptool_studio::synthesis::{Digest, ItemKind, Stage, UnitCounts};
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

    pub fn counts(self, stage: Stage) -> UnitCounts {
        self.open.unit_counts.read()[stage as usize]
    }
}
