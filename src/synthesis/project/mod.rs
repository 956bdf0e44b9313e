//! A synthesis project: a plan, and what the user has changed since. Its log is kept beside it.

mod form;
mod plan;
mod stage;

pub use form::JobForm;
pub use plan::{Plan, Preset};
pub use stage::{Stage, Step};

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::id::ProjectId;
use crate::model::ModelSpec;
use crate::synthesis::domain::{Digest, SampleDraft};
use crate::wording::{capitalised, shortened};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub created: u64,
    pub plan: Plan,
    /// Who writes. `None` until its first request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub batch_models: Vec<ModelSpec>,
    /// Another model of the same endpoint, for the model checks.
    pub verifier: Option<String>,
    pub cap: Cap,
    /// Whether the built-in recording answers in place of a model.
    pub is_replay: bool,
    /// The default prompts when it began, so that a release with new ones makes nothing stale.
    pub first_prompts: BTreeMap<Step, String>,
    pub edits: Edits,
}

/// The job pauses when the project has used this much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cap {
    pub requests: Option<u64>,
    pub tokens: Option<u64>,
}

/// Edits lie over the model's replies and never alter them, so any of them can be undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    pub prompts: BTreeMap<Step, String>,
    /// By item.
    pub pruned: BTreeSet<Digest>,
    pub replaced: BTreeMap<Digest, Json>,
    /// How often each has been regenerated.
    pub regenerated: BTreeMap<Digest, usize>,
    /// By list.
    pub added: BTreeMap<Digest, Vec<Json>>,
    /// By slot: how often it has been asked anew.
    pub rounds: BTreeMap<Digest, usize>,
    /// By key: how many failed attempts are written off.
    pub retried: BTreeMap<Digest, usize>,
    /// By key: the key of the stale reply that stands for it.
    pub kept: BTreeMap<Digest, Digest>,
    /// By sample.
    pub reviews: BTreeMap<Digest, Review>,
    pub accepts_cut_prompts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Review {
    /// With exactly what was accepted, which no later reply replaces.
    Accepted(SampleDraft),
    Rejected(String),
}

impl Project {
    pub fn new(id: ProjectId, created: u64, plan: Plan) -> Self {
        let names: Vec<&str> = plan.scenarios.iter().map(|it| it.name.as_str()).collect();
        Self {
            id,
            name: capitalised(&shortened(&names.join(", "), 50)),
            created,
            plan,
            model: None,
            batch_models: Vec::new(),
            verifier: None,
            cap: Cap::default(),
            is_replay: false,
            first_prompts: Step::ALL
                .map(|step| (step, step.default_prompt().to_owned()))
                .into(),
            edits: Edits::default(),
        }
    }

    pub fn prompt(&self, step: Step) -> &str {
        self.edits
            .prompts
            .get(&step)
            .map_or(self.first_prompt(step), String::as_str)
    }

    pub fn first_prompt(&self, step: Step) -> &str {
        self.first_prompts
            .get(&step)
            .map_or(step.default_prompt(), String::as_str)
    }

    /// The root of every name and of every choice by lot.
    pub fn root(&self) -> Digest {
        Digest::default().numbered(self.plan.seed)
    }
}
