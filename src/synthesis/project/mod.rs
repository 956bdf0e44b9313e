//! A synthesis project: a plan, and what the user has changed since. Its log is kept beside it.

mod cap;
mod edits;
mod form;
mod plan;
mod rename;
mod stage;
mod undo;

use std::collections::BTreeMap;

pub use cap::{Cap, CapKind};
pub use edits::{Edits, Growth, Pin, QueryPin, Review, Split};
pub use form::JobForm;
pub use plan::{Plan, Preset};
pub use rename::Rename;
use serde::{Deserialize, Serialize};
pub use stage::{Stage, Step};
pub use undo::Undo;

use crate::id::ProjectId;
use crate::language::{capitalised, shortened};
use crate::model::ModelSpec;
use crate::probe::ActionShares;
use crate::synthesis::domain::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub created: u64,
    pub plan: Plan,
    #[serde(default)]
    pub method: Method,
    /// Who writes. `None` until its first request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub batch_models: Vec<ModelSpec>,
    /// Another model of the same endpoint, for the model checks.
    pub verifier: Option<String>,
    pub cap: Cap,
    /// They apply to the accepted samples, so a change costs no request.
    #[serde(default, skip_serializing_if = "ActionShares::is_none")]
    pub action_shares: ActionShares,
    /// Whether the built-in recording answers in place of a model.
    pub is_replay: bool,
    /// The default prompts when it began, so that a release with new ones makes nothing stale.
    pub first_prompts: BTreeMap<Step, String>,
    pub edits: Edits,
    /// One for each change, the latest last.
    #[serde(default)]
    pub undos: Vec<Undo>,
    /// Undoing one adds its reverse, since replies from between the two have the other name.
    #[serde(default)]
    pub renames: Vec<Rename>,
    /// By key: the key of the reply that answers it, where only a rename or a pruning parts them.
    #[serde(default)]
    pub carried: BTreeMap<Digest, Digest>,
    /// The slots and items that the user last asked to have written again.
    #[serde(default)]
    pub wanted: Vec<Digest>,
}

/// How samples are planned and checked. A project keeps the method that it began with, since its
/// prompts and replies belong to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// That of format 1: no cues, no cited fields and no replacements.
    #[default]
    First,
    Cued,
}

impl Project {
    pub fn new(id: ProjectId, created: u64, plan: Plan) -> Self {
        let names: Vec<&str> = plan.scenarios.iter().map(|it| it.name.as_str()).collect();
        Self {
            id,
            name: capitalised(&shortened(&names.join(", "), 50)),
            created,
            action_shares: ActionShares::default(),
            plan,
            method: Method::Cued,
            model: None,
            batch_models: Vec::new(),
            verifier: None,
            cap: Cap::default(),
            is_replay: false,
            first_prompts: Step::ALL
                .map(|step| (step, step.default_prompt().to_owned()))
                .into(),
            edits: Edits::default(),
            undos: Vec::new(),
            renames: Vec::new(),
            carried: BTreeMap::new(),
            wanted: Vec::new(),
        }
    }

    pub fn is_cued(&self) -> bool {
        self.method == Method::Cued
    }

    /// For each person: those of the plan, then those of each growth.
    pub(crate) fn query_counts(&self) -> impl Iterator<Item = usize> {
        let grown = self.edits.growth.iter().map(|it| it.queries);
        [self.plan.queries].into_iter().chain(grown)
    }

    /// Those of the plan and of all growth, whether or not they have been written or pruned.
    pub fn planned_people(&self) -> usize {
        self.plan.people() + self.edits.growth.iter().map(|it| it.people).sum::<usize>()
    }

    /// For each person, with all growth.
    pub fn planned_queries(&self) -> usize {
        self.query_counts().sum()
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
