//! Where a dataset comes from.

use serde::{Deserialize, Serialize};

use crate::id::DatasetId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Demo,
    /// Every file has the blob id of an official PTBench split.
    Official,
    Unrecognised,
    Synthesized,
    /// Derived by rule from another dataset.
    Probes {
        of: DatasetId,
        label: String,
        has_platforms: bool,
    },
    /// Converted from another benchmark's files.
    #[serde(untagged, deserialize_with = "read_publication")]
    Published(Publication),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Publication {
    pub benchmark: String,
    pub has_platforms: bool,
}

impl Origin {
    pub fn has_platforms(&self) -> bool {
        match self {
            Self::Published(Publication { has_platforms, .. })
            | Self::Probes { has_platforms, .. } => *has_platforms,
            _ => true,
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Demo => "Model-written demo data with fictional people, not PTBench".into(),
            Self::Official => "Official PTBench files, recognised by blob id".into(),
            Self::Synthesized => {
                "Model-written with PTool, with fictional people, not PTBench".into()
            }
            Self::Probes { label, .. } => label.clone(),
            Self::Unrecognised => "Unrecognised dataset: not the official PTBench files".into(),
            Self::Published(it) => {
                format!("Scores follow PTBench’s rules, not {}’s own", it.benchmark)
            }
        }
    }
}

/// Format 1 has a word for each of two benchmarks.
fn read_publication<'de, D: serde::Deserializer<'de>>(stored: D) -> Result<Publication, D::Error> {
    let stored = serde_json::Value::deserialize(stored)?;
    let (benchmark, has_platforms) = match stored.as_str() {
        Some("ace_bench") => ("ACEBench".to_owned(), false),
        Some("tool_spectrum") => ("ToolSpectrum".to_owned(), true),
        _ => return Publication::deserialize(stored).map_err(serde::de::Error::custom),
    };
    Ok(Publication {
        benchmark,
        has_platforms,
    })
}
