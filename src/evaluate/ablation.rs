//! Does the profile matter? The same samples, with parts of the profile taken away.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::call::Value;
use crate::dataset::{Dataset, Profile, Sample};

/// A run's place in an ablation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ablation {
    pub id: String,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    #[default]
    Full,
    /// The full profile again, as the measure of noise.
    Repeat,
    NoHistory,
    NoBasicFeatures,
    NoProfile,
    OtherUser,
}

impl Condition {
    pub const ALL: [Self; 6] = [
        Self::Full,
        Self::Repeat,
        Self::NoHistory,
        Self::NoBasicFeatures,
        Self::NoProfile,
        Self::OtherUser,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Full => "Full profile",
            Self::Repeat => "Unchanged repeat",
            Self::NoHistory => "No history",
            Self::NoBasicFeatures => "No basic features",
            Self::NoProfile => "No profile",
            Self::OtherUser => "Another user’s profile",
        }
    }

    /// Why it would only repeat another condition on these samples, if it would.
    pub fn obstacle(self, dataset: &Dataset, samples: &[usize]) -> Option<&'static str> {
        let profiles =
            || HashSet::<_>::from_iter(samples.iter().map(|it| dataset.samples[*it].profile));
        let has_history = |profile| Profile::split_history(dataset.part(profile).value()).is_some();
        match self {
            Self::NoHistory | Self::NoBasicFeatures if !profiles().into_iter().any(has_history) => {
                Some("these profiles have no history")
            }
            Self::OtherUser if dataset.users.len() < 2 => Some("the dataset has one user"),
            _ => None,
        }
    }

    /// The profile that the model is shown for a sample.
    pub fn profile(self, dataset: &Dataset, index: usize) -> Cow<'_, Value> {
        let own = dataset.part(dataset.samples[index].profile).value();
        let nothing = || Cow::Owned(Value::Dict(Vec::new()));
        match self {
            Self::Full | Self::Repeat => Cow::Borrowed(own),
            Self::NoHistory => {
                Profile::split_history(own).map_or(Cow::Borrowed(own), |(rest, _)| Cow::Owned(rest))
            }
            Self::NoBasicFeatures => {
                Profile::split_history(own).map_or_else(nothing, |(_, history)| Cow::Owned(history))
            }
            Self::NoProfile => nothing(),
            Self::OtherUser => stranger(dataset, index).map_or_else(nothing, |it| {
                Cow::Borrowed(dataset.part(it.profile).value())
            }),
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
