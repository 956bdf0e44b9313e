//! PTool's stages, and the kinds of request that they make.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use crate::variants::all_variants;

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
    EnumMessage,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[strum(
        serialize = "API tree",
        message = "Each scenario expands, depth first, into rival platforms, functional groups and APIs."
    )]
    Apis,
    #[strum(
        serialize = "Feature tree",
        message = "Parameters and platform characteristics are merged, bottom up, into the features of a user."
    )]
    Features,
    #[strum(
        serialize = "Profiles",
        message = "Each layer gives k different values for every choice above it. The last layer’s are people."
    )]
    Profiles,
    #[strum(
        serialize = "Behaviour",
        message = "The model plays each person, implicit features included, and writes their history."
    )]
    Behaviour,
    #[strum(
        serialize = "User agent",
        message = "The model asks for things as each person would, leaving out what the profile holds."
    )]
    Queries,
    #[strum(
        serialize = "Assistant agent",
        message = "A separate conversation, which never sees the implicit features, answers each query."
    )]
    Answers,
    #[strum(
        serialize = "Verification",
        message = "Rules check each sample, then a model does. You have the last word."
    )]
    Verification,
    #[strum(
        serialize = "Splits",
        message = "Some people are held out whole. The others give training data and a test set."
    )]
    Splits,
}

/// A kind of request. Each has a prompt of its own.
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
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    #[strum(serialize = "Platforms")]
    Platforms,
    #[strum(serialize = "Functional groups")]
    Groups,
    #[strum(serialize = "APIs")]
    Apis,
    #[strum(serialize = "Features")]
    Features,
    #[strum(serialize = "Groups of features")]
    Clusters,
    #[strum(serialize = "Kinds of people")]
    Sketches,
    #[strum(serialize = "People")]
    People,
    #[strum(serialize = "History")]
    Behaviour,
    #[strum(serialize = "Queries")]
    Queries,
    #[strum(serialize = "Answer")]
    Answer,
    #[strum(serialize = "Model check")]
    Verdict,
}

impl Stage {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// From 1, as in links.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }

    pub fn title(self) -> &'static str {
        self.into()
    }

    pub fn summary(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }

    pub fn steps(self) -> impl Iterator<Item = Step> {
        Step::ALL
            .into_iter()
            .filter(move |step| step.stage() == self)
    }
}

impl Step {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn stage(self) -> Stage {
        match self {
            Self::Platforms => Stage::Apis,
            Self::Groups => Stage::Apis,
            Self::Apis => Stage::Apis,
            Self::Features => Stage::Features,
            Self::Clusters => Stage::Features,
            Self::Sketches => Stage::Profiles,
            Self::People => Stage::Profiles,
            Self::Behaviour => Stage::Behaviour,
            Self::Queries => Stage::Queries,
            Self::Answer => Stage::Answers,
            Self::Verdict => Stage::Verification,
        }
    }

    pub fn title(self) -> &'static str {
        self.into()
    }

    pub fn default_prompt(self) -> &'static str {
        match self {
            Self::Platforms => include_str!("prompts/platforms.txt"),
            Self::Groups => include_str!("prompts/groups.txt"),
            Self::Apis => include_str!("prompts/apis.txt"),
            Self::Features => include_str!("prompts/features.txt"),
            Self::Clusters => include_str!("prompts/clusters.txt"),
            Self::Sketches => include_str!("prompts/sketches.txt"),
            Self::People => include_str!("prompts/people.txt"),
            Self::Behaviour => include_str!("prompts/behaviour.txt"),
            Self::Queries => include_str!("prompts/queries.txt"),
            Self::Answer => include_str!("prompts/answer.txt"),
            Self::Verdict => include_str!("prompts/verdict.txt"),
        }
    }
}
