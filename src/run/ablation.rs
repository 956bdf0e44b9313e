//! Does the profile matter? The same samples, with parts of the profile taken away.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::Run;
use crate::call::Value;
use crate::dataset::{Dataset, Profile, Sample};
use crate::id::RunId;
use crate::variants::all_variants;

pub const MAX_REPEATS: usize = 20;

/// A run's place among the runs of an ablation, or among repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ablation {
    pub id: RunId,
    pub condition: Condition,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<usize>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumCount,
    VariantArray,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    #[default]
    #[strum(serialize = "Full profile")]
    Full,
    /// The full profile again, as the measure of noise.
    #[strum(serialize = "Unchanged repeat")]
    Repeat,
    #[strum(serialize = "No history")]
    NoHistory,
    #[strum(serialize = "No basic features")]
    NoBasicFeatures,
    #[strum(serialize = "No profile")]
    NoProfile,
    #[strum(serialize = "Another user’s profile")]
    OtherUser,
}

impl Condition {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// Those that make a difference on these samples.
    pub fn possible(dataset: &Dataset, samples: &[usize]) -> Vec<Self> {
        Vec::from_iter(
            Self::ALL
                .into_iter()
                .filter(|it| it.obstacle(dataset, samples).is_none()),
        )
    }

    /// Why it would only repeat another condition on these samples, if it would.
    pub fn obstacle(self, dataset: &Dataset, samples: &[usize]) -> Option<&'static str> {
        let profiles =
            || HashSet::<_>::from_iter(samples.iter().map(|it| dataset.samples[*it].profile));
        let has_history =
            |profile| Profile::split_history(&dataset.part(profile).value()).is_some();
        match self {
            Self::NoHistory | Self::NoBasicFeatures if !profiles().into_iter().any(has_history) => {
                Some("these profiles have no history to set against their features")
            }
            Self::OtherUser if dataset.users.len() < 2 => Some("the dataset has one user"),
            _ => None,
        }
    }

    /// The profile that the model is shown for a sample.
    pub fn profile(self, dataset: &Dataset, index: usize) -> Value {
        let own = dataset.part(dataset.samples[index].profile).value();
        let nothing = Value::Dict(Vec::new());
        match self {
            Self::Full | Self::Repeat => own,
            Self::NoHistory => Profile::split_history(&own).map_or(own, |(rest, _)| rest),
            Self::NoBasicFeatures => {
                Profile::split_history(&own).map_or(nothing, |(_, history)| history)
            }
            Self::NoProfile => nothing,
            Self::OtherUser => {
                stranger(dataset, index).map_or(nothing, |it| dataset.part(it.profile).value())
            }
        }
    }
}

impl Run {
    /// A copy for each condition. The ablation takes this run's id.
    pub fn ablated(&self, dataset: &Dataset) -> Vec<Self> {
        let conditions = Condition::possible(dataset, &self.samples);
        conditions.into_iter().map(|it| self.under(it)).collect()
    }

    /// So many copies, which go one after another as an ablation's do.
    pub fn repeated(&self, times: usize) -> Vec<Self> {
        let copy = |number| Self {
            id: format!("{}.r{number}", self.id).into(),
            ablation: Some(Ablation {
                id: self.id.clone(),
                condition: Condition::Full,
                repeat: Some(number),
            }),
            ..self.clone()
        };
        (1..=times).map(copy).collect()
    }

    pub(super) fn under(&self, condition: Condition) -> Self {
        Self {
            id: format!("{}.{}", self.id, condition as usize).into(),
            ablation: Some(Ablation {
                id: self.id.clone(),
                condition,
                repeat: None,
            }),
            ..self.clone()
        }
    }
}

/// The next sample of another user, in the same scenario if possible, since a record may hold only
/// its own scenario's history.
fn stranger(dataset: &Dataset, index: usize) -> Option<&Sample> {
    let (own, (before, after)) = (&dataset.samples[index], dataset.samples.split_at(index));
    let mut others = after.iter().chain(before).filter(|it| it.user != own.user);
    others
        .clone()
        .find(|it| it.scenario == own.scenario)
        .or_else(|| others.next())
}
