//! What the user has changed in a project.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strum::{EnumCount, VariantArray};

use super::Step;
use crate::dataset::official;
use crate::synthesis::domain::{Digest, FeatureNode, ItemKind, QueryDraft, SampleDraft};
use crate::variants::all_variants;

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
    /// By slot: the key of the reply in use at the last change, where an undo has left a newer one.
    pub in_use: BTreeMap<Digest, Digest>,
    /// By sample.
    pub reviews: BTreeMap<Digest, Review>,
    pub accepts_cut_prompts: bool,
    /// By list, then by item.
    pub pins: BTreeMap<Digest, BTreeMap<Digest, Pin>>,
    /// By person-scenario pair, then by sample.
    pub query_pins: BTreeMap<Digest, BTreeMap<Digest, QueryPin>>,
    /// By item: what the user knew it as, for when it is no longer in a tree.
    pub labels: BTreeMap<Digest, (ItemKind, String)>,
    /// By scenario: the leaves of each answered request for features. New ones are asked apart.
    pub leaf_batches: BTreeMap<Digest, Vec<Vec<String>>>,
    /// The feature tree that people were written for. Later features are filled in.
    pub people_tree: Option<Vec<FeatureNode>>,
    pub growth: Vec<Growth>,
    /// The keys of failed units of the trees, without which the job may go on.
    pub passed_over: BTreeSet<Digest>,
    /// By person and by sample. The first method's splits shift with every sample, so the first
    /// change fixes them.
    pub splits: BTreeMap<Digest, Split>,
}

impl Edits {
    pub(crate) fn pruned_names(&self, kind: ItemKind) -> impl Iterator<Item = &String> {
        let labels = self.pruned.iter().filter_map(|it| self.labels.get(it));
        labels.filter_map(move |(own, name)| (*own == kind).then_some(name))
    }
}

/// Keeps an item that the user has worked on in its place, whatever its list is rewritten to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub position: usize,
    pub value: Json,
    /// Without this, only the id lasts, as the user has asked for another item.
    pub is_held: bool,
}

/// Does the same for a reviewed query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryPin {
    pub seat: usize,
    pub round: usize,
    pub toolkit: usize,
    pub query: QueryDraft,
    /// The key of the history that the reviewer saw.
    pub history: Option<Digest>,
    /// Not once its person has been regenerated.
    pub is_held: bool,
}

/// More of a project than its plan has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Growth {
    pub people: usize,
    /// For each person.
    pub queries: usize,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumCount,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Train,
    TrainedUser,
    UntrainedUser,
}

impl Split {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// The test splits have the official folder names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::TrainedUser => official::SPLITS[1].name,
            Self::UntrainedUser => official::SPLITS[0].name,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Review {
    /// With exactly what was accepted, which no later reply replaces.
    Accepted(SampleDraft),
    Rejected(String),
}
