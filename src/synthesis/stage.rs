//! PTool's eight stages, and the kinds of request that they make.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Apis,
    Features,
    Profiles,
    Behaviour,
    Queries,
    Answers,
    Verification,
    Splits,
}

/// A kind of request. Each has a prompt of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Platforms,
    Groups,
    Apis,
    Features,
    Clusters,
    Sketches,
    People,
    Behaviour,
    Queries,
    Answer,
    Verdict,
}

impl Stage {
    pub const ALL: [Self; 8] = [
        Self::Apis,
        Self::Features,
        Self::Profiles,
        Self::Behaviour,
        Self::Queries,
        Self::Answers,
        Self::Verification,
        Self::Splits,
    ];

    /// From 1, as in links.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Apis => "API tree",
            Self::Features => "Feature tree",
            Self::Profiles => "Profiles",
            Self::Behaviour => "Behaviour",
            Self::Queries => "User agent",
            Self::Answers => "Assistant agent",
            Self::Verification => "Verification",
            Self::Splits => "Splits",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Apis => {
                "Each scenario expands, depth first, into rival platforms, functional groups and APIs."
            }
            Self::Features => {
                "Parameters and platform characteristics are merged, bottom up, into the features of a user."
            }
            Self::Profiles => {
                "Each layer gives k different values for every choice above it. The last layer’s are people."
            }
            Self::Behaviour => {
                "The model plays each person, implicit features included, and writes their history."
            }
            Self::Queries => {
                "The model asks for things as each person would, leaving out what the profile holds."
            }
            Self::Answers => {
                "A separate conversation, which never sees the implicit features, answers each query."
            }
            Self::Verification => {
                "Rules check each sample, then a model does. You have the last word."
            }
            Self::Splits => {
                "Some people are held out whole. The others give training data and a test set."
            }
        }
    }

    pub fn steps(self) -> impl Iterator<Item = Step> {
        Step::ALL
            .into_iter()
            .filter(move |step| step.stage() == self)
    }
}

impl Step {
    pub const ALL: [Self; 11] = [
        Self::Platforms,
        Self::Groups,
        Self::Apis,
        Self::Features,
        Self::Clusters,
        Self::Sketches,
        Self::People,
        Self::Behaviour,
        Self::Queries,
        Self::Answer,
        Self::Verdict,
    ];

    pub fn stage(self) -> Stage {
        match self {
            Self::Platforms | Self::Groups | Self::Apis => Stage::Apis,
            Self::Features | Self::Clusters => Stage::Features,
            Self::Sketches | Self::People => Stage::Profiles,
            Self::Behaviour => Stage::Behaviour,
            Self::Queries => Stage::Queries,
            Self::Answer => Stage::Answers,
            Self::Verdict => Stage::Verification,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Platforms => "Platforms",
            Self::Groups => "Functional groups",
            Self::Apis => "APIs",
            Self::Features => "Features",
            Self::Clusters => "Groups of features",
            Self::Sketches => "Kinds of people",
            Self::People => "People",
            Self::Behaviour => "History",
            Self::Queries => "Queries",
            Self::Answer => "Answer",
            Self::Verdict => "Model check",
        }
    }
}
