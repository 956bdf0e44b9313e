//! Does the profile matter? The same samples, with parts of the profile taken away.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::call::Value;
use crate::dataset::{Dataset, Profile, Sample};
use crate::variants::all_variants;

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
