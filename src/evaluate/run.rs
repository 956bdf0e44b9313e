//! A run's settings and its raw replies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ReplyFile, Template, pair};
use crate::dataset::{Dataset, short_id};
use crate::llm::{Completion, Endpoint};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub dataset_id: String,
    pub name: String,
    /// Milliseconds since 1970.
    pub created: u64,
    /// The samples that the run is meant to cover.
    pub samples: Vec<usize>,
    pub source: Source,
    /// Whether the user overruled the sign that the server cuts prompts.
    pub accepts_cut_prompts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Live {
        endpoint: Endpoint,
        template: Template,
        /// So that resuming can ask for the key again, which is never stored with a run.
        needs_key: bool,
    },
    RuleBased,
    Imported {
        files: Vec<String>,
        warnings: Vec<String>,
    },
}

/// By sample index.
pub type Replies = BTreeMap<usize, Reply>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Received(Completion),
    /// The server seems to have answered only part of the prompt.
    ToCutPrompt(Completion),
    /// The endpoint's error, after any retries.
    Failed(String),
    /// An imported `predict` that is no string, as JSON.
    NotText(String),
}

/// Which samples to ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Those with no reply, or with a reply to a cut prompt.
    Remaining,
    Errors,
}

impl Run {
    /// Its id comes from its content, so that opening a link twice does not make two runs.
    pub fn imported(
        dataset: &Dataset,
        name: String,
        files: &[&ReplyFile],
        created: u64,
    ) -> (Self, Replies) {
        let pairing = pair(dataset, files);
        let content = serde_json::to_string(&(&name, &pairing.replies, &pairing.warnings));
        let run = Self {
            id: short_id(&content.unwrap_or_default()),
            dataset_id: dataset.summary.id.clone(),
            name,
            created,
            samples: (0..dataset.samples.len()).collect(),
            source: Source::Imported {
                files: files.iter().map(|file| file.path.clone()).collect(),
                warnings: pairing.warnings,
            },
            accepts_cut_prompts: false,
        };
        (run, pairing.replies)
    }

    pub fn pending(&self, replies: &Replies, scope: Scope) -> Vec<usize> {
        let is_pending = |sample: &usize| match replies.get(sample) {
            None => scope == Scope::Remaining,
            Some(Reply::Failed(_)) => scope == Scope::Errors,
            Some(Reply::ToCutPrompt(_)) => scope == Scope::Remaining && !self.accepts_cut_prompts,
            Some(Reply::Received(_) | Reply::NotText(_)) => false,
        };
        self.samples.iter().copied().filter(is_pending).collect()
    }

    pub fn change_endpoint(&mut self, new: Endpoint, has_key: bool) {
        if let Source::Live {
            endpoint,
            needs_key,
            ..
        } = &mut self.source
        {
            // The key may only have been forgotten in a reload.
            *needs_key = has_key || (*needs_key && endpoint.base_url == new.base_url);
            self.name.clone_from(&new.model);
            *endpoint = new;
        }
    }

    /// The label that goes with each of its answers.
    pub fn label(&self) -> String {
        format!("{} · {}", self.source.label(), self.name)
    }

    /// How the replies were made.
    pub fn description(&self) -> String {
        match &self.source {
            Source::RuleBased => "Rules in this page, with no model".to_owned(),
            Source::Imported { files, .. } => format!("Imported from {}", files.join(", ")),
            Source::Live {
                endpoint, template, ..
            } => {
                let temperature = endpoint.temperature.map(|it| format!(", temperature {it}"));
                let limit = endpoint
                    .token_limit
                    .map(|it| format!(", at most {it} tokens a reply"));
                format!(
                    "{} with {}{}{}",
                    endpoint.base_url,
                    template.origin.label(),
                    temperature.unwrap_or_default(),
                    limit.unwrap_or_default()
                )
            }
        }
    }
}

impl Source {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Live { .. } => "live",
            Self::RuleBased => "rule-based",
            Self::Imported { .. } => "recorded",
        }
    }
}

impl Reply {
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::Received(Completion {
            text: text.into(),
            ..Completion::default()
        })
    }

    pub fn completion(&self) -> Option<&Completion> {
        match self {
            Self::Received(completion) | Self::ToCutPrompt(completion) => Some(completion),
            Self::Failed(_) | Self::NotText(_) => None,
        }
    }
}
