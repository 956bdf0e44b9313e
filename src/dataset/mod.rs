//! Benchmarks in PTBench's layout, with repeated profiles, platforms and tools held once.

mod answer;
mod background;
mod builder;
mod demo;
mod feature;
mod filter;
pub mod official;
mod origin;
mod part;
mod platform;
mod profile;
mod record;
mod schema;
mod subset;
mod tool;

use std::collections::HashSet;
use std::sync::Arc;

use crate::id::DatasetId;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use answer::{Answer, ExpectedCall};
pub use background::{Background, PersonBackground};
pub use builder::Builder;
pub use demo::{DEMO_ID, DemoError, read_demo};
pub use feature::{Feature, FeaturePath};
pub use filter::{Facet, Filter};
pub use origin::{Origin, Publication};
pub use part::{Part, PartId};
pub use platform::{Platform, characteristic_names};
pub use profile::{HistoryItem, Profile, Tone};
pub use record::{Fields, Record};
pub use schema::SchemaFault;
pub use subset::Subset;
pub use tool::{Parameter, Tool};

/// What stands for the platform where there is no choice of one.
pub const SOLE_PLATFORM: &str = "App";

#[derive(Debug, Serialize, Deserialize)]
pub struct Dataset {
    pub summary: Summary,
    pub splits: Vec<String>,
    pub scenarios: Vec<String>,
    pub users: Vec<User>,
    pub samples: Vec<Sample>,
    pub bad_records: Vec<BadRecord>,
    /// For each scenario, its functional groups and their functions, if the dataset says.
    pub api_groups: Option<PartId>,
    pub feature_tree: Option<PartId>,
    pub(crate) parts: Vec<Arc<Part>>,
}

/// What a list of datasets shows of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: DatasetId,
    pub name: String,
    pub origin: Origin,
    pub samples: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct User {
    /// Unique within the dataset.
    pub name: String,
    /// What produced the history. Known only for made-up people, and never shown to a model.
    pub implicit_features: Option<PartId>,
    /// The profile with every scenario's history, where the dataset gives one.
    pub whole_profile: Option<PartId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sample {
    /// The record's index among all records of all files, bad ones included.
    pub position: usize,
    /// The name that its own benchmark gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub split: usize,
    pub scenario: usize,
    pub user: usize,
    pub profile: PartId,
    pub platforms: PartId,
    pub tools: PartId,
    pub query: String,
    pub answer: Answer,
    pub query_params: Vec<String>,
    pub profile_params: Vec<String>,
    /// Those of them that must be chosen or worked out, if the dataset says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived_params: Option<Vec<String>>,
    /// What decides the platform, if the dataset says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform_cue: Option<String>,
}

/// A record that could not be loaded. It keeps its position, since replies pair by position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{file}, {place}: {reason}")]
pub struct BadRecord {
    pub position: usize,
    pub split: usize,
    pub file: String,
    pub place: String,
    pub reason: String,
}

/// Where the dataset says that an argument comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Query,
    Profile,
    Both,
    Untagged,
}

/// A name for some content that is short enough for a link.
pub(crate) fn short_id(content: &str) -> String {
    official::blob_id(content.as_bytes())
        .chars()
        .take(12)
        .collect()
}

impl Dataset {
    /// For one that was not built here: whether everything that it points to is there.
    pub fn check(&self) -> Result<(), String> {
        let of_users = self
            .users
            .iter()
            .flat_map(|it| [it.implicit_features, it.whole_profile]);
        let optional = of_users
            .chain([self.api_groups, self.feature_tree])
            .flatten();
        let mut parts = self
            .samples
            .iter()
            .flat_map(|it| [it.profile, it.platforms, it.tools])
            .chain(optional);
        let has_groups = |it: &Sample| {
            it.split < self.splits.len()
                && it.scenario < self.scenarios.len()
                && it.user < self.users.len()
        };
        let is_sound = !self.samples.is_empty()
            && self.samples.iter().all(has_groups)
            && parts.all(|it| it.0 < self.parts.len());
        is_sound
            .then_some(())
            .ok_or("its dataset is incomplete".to_owned())
    }

    pub fn all_samples(&self) -> Vec<usize> {
        (0..self.samples.len()).collect()
    }

    /// Whether it is this dataset, though perhaps from files that were saved in another way.
    pub fn has_same_samples(&self, other: &Self) -> bool {
        let mut compared = HashSet::new();
        let mut is_same = |a: &Sample, b: &Sample| {
            let mut parts = [
                (a.profile, b.profile),
                (a.platforms, b.platforms),
                (a.tools, b.tools),
            ]
            .into_iter();
            a.query == b.query
                && a.answer.says_the_same_as(&b.answer)
                && parts.all(|(a, b)| {
                    !compared.insert((a, b)) || self.part(a).value() == other.part(b).value()
                })
        };
        self.samples.len() == other.samples.len()
            && (self.summary.id == other.summary.id
                || self
                    .samples
                    .iter()
                    .zip(&other.samples)
                    .all(|(a, b)| is_same(a, b)))
    }

    /// How many users these samples come from.
    pub fn users_among(&self, samples: &[usize]) -> usize {
        HashSet::<usize>::from_iter(samples.iter().map(|it| self.samples[*it].user)).len()
    }

    pub fn part(&self, id: PartId) -> &Arc<Part> {
        &self.parts[id.0]
    }

    pub fn profile(&self, sample: &Sample) -> Option<Profile> {
        Profile::read(&self.part(sample.profile).value())
    }

    pub fn platforms(&self, sample: &Sample) -> Option<Vec<Platform>> {
        Platform::read_all(&self.part(sample.platforms).value())
    }

    pub fn tools(&self, sample: &Sample) -> Option<Vec<Tool>> {
        Tool::read_all(&self.part(sample.tools).value())
    }

    /// The sample as a record in PTBench's layout, with its three large parts as they came.
    pub fn record_json(&self, sample: &Sample) -> String {
        let part = |id| self.part(id).json();
        let derived = sample
            .derived_params
            .as_ref()
            .map(|it| format!(r#","derived_params":{}"#, json!(it)));
        let cue = sample
            .platform_cue
            .as_ref()
            .map(|it| format!(r#","platform_cue":{}"#, json!(it)));
        format!(
            r#"{{"user_profile":{},"platforms":{},"tools":{},"query":{},"answer":{},"query_params":{},"profile_params":{}{}{}}}"#,
            part(sample.profile),
            part(sample.platforms),
            part(sample.tools),
            json!(sample.query),
            sample.answer.json(),
            json!(sample.query_params),
            json!(sample.profile_params),
            derived.unwrap_or_default(),
            cue.unwrap_or_default(),
        )
    }

    /// The records of one split or of all, in file order: a sample's index, or `None` for a bad
    /// record.
    pub fn records(&self, split: Option<usize>) -> Vec<Option<usize>> {
        let good = self.samples.iter().enumerate();
        let good = good.map(|(index, it)| (it.position, it.split, Some(index)));
        let bad = self
            .bad_records
            .iter()
            .map(|it| (it.position, it.split, None));
        let mut records: Vec<_> = good
            .chain(bad)
            .filter(|(_, own_split, _)| split.is_none_or(|it| it == *own_split))
            .collect();
        records.sort_unstable();
        records.into_iter().map(|(.., sample)| sample).collect()
    }
}

impl Sample {
    pub fn tag(&self, parameter: &str) -> Tag {
        let is_in = |names: &[String]| names.iter().any(|name| name == parameter);
        match (is_in(&self.query_params), is_in(&self.profile_params)) {
            (true, true) => Tag::Both,
            (true, false) => Tag::Query,
            (false, true) => Tag::Profile,
            (false, false) => Tag::Untagged,
        }
    }

    pub fn needs_profile(&self) -> bool {
        !self.profile_params.is_empty()
    }
}

impl Tag {
    pub fn label(self) -> &'static str {
        match self {
            Self::Query => "query",
            Self::Profile => "profile",
            Self::Both => "query and profile",
            Self::Untagged => "untagged",
        }
    }
}
