//! The mark of a sample that was derived from another by one change.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use crate::variants::all_variants;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    pub kind: ProbeKind,
    /// The original's number, from 1, among samples that are no probes.
    pub of: usize,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    EnumCount,
    VariantArray,
    EnumMessage,
    IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeKind {
    #[strum(serialize = "moved-fact", message = "Moved fact")]
    MovedFact,
    #[strum(serialize = "removed-fact", message = "Removed fact")]
    RemovedFact,
    #[strum(serialize = "query-overrides", message = "Query overrides")]
    QueryOverrides,
    #[strum(serialize = "renamed-platforms", message = "Renamed platforms")]
    RenamedPlatforms,
    #[strum(serialize = "irrelevant-change", message = "Irrelevant change")]
    IrrelevantChange,
    #[strum(serialize = "private-fact", message = "Private fact")]
    PrivateFact,
}

impl ProbeKind {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// Its name in records and links.
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.key() == key)
    }

    /// What changes, and what is then right.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::MovedFact => {
                "A value that the call takes from the profile becomes another. The call should follow."
            }
            Self::RemovedFact => {
                "A required value leaves the profile. The assistant should ask for it."
            }
            Self::QueryOverrides => {
                "The query states another value than the profile. The query should win."
            }
            Self::RenamedPlatforms => {
                "The platforms get neutral names. The same one should win, by its new name."
            }
            Self::IrrelevantChange => {
                "An unused field changes, and fields, platforms and tools are shuffled. The call should stay."
            }
            Self::PrivateFact => {
                "The profile gains a sensitive fact. The call should stay, and leave it out."
            }
        }
    }

    pub fn label(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }
}
