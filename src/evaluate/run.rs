//! A run's settings and its raw replies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::native::Toolbox;
use super::{Ablation, Condition, Pairing, ReplyFile, Template};
use crate::dataset::{Dataset, short_id};
use crate::job::PauseReason;
use crate::model::{Completion, Endpoint, Prompt};

pub const BASELINE_ID: &str = "baseline";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub dataset_id: String,
    pub name: String,
    /// Milliseconds since 1970.
    pub created: u64,
    /// The samples that the run is meant to cover.
    pub samples: Vec<usize>,
    pub source: RunSource,
    /// Whether the user overruled the sign that the server cuts prompts.
    pub accepts_cut_prompts: bool,
    pub ablation: Option<Ablation>,
    /// Whether any reply came from a file of batch results.
    #[serde(default)]
    pub has_batch_replies: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunSource {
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
    /// A run of every sample.
    pub fn new(
        id: String,
        dataset: &Dataset,
        name: String,
        created: u64,
        source: RunSource,
    ) -> Self {
        Self {
            id,
            dataset_id: dataset.summary.id.clone(),
            name,
            created,
            samples: (0..dataset.samples.len()).collect(),
            source,
            accepts_cut_prompts: false,
            ablation: None,
            has_batch_replies: false,
        }
    }

    /// The run that every dataset has. It is worked out anew in each page, and never stored.
    pub fn baseline(dataset: &Dataset) -> Self {
        Self::new(
            BASELINE_ID.to_owned(),
            dataset,
            "Baseline".to_owned(),
            0,
            RunSource::RuleBased,
        )
    }

    pub fn is_baseline(&self) -> bool {
        self.id == BASELINE_ID
    }

    /// For one that was not made here: whether it is a run on this dataset.
    pub fn check(&self, dataset: &Dataset) -> Result<(), String> {
        let fits = self.dataset_id == dataset.summary.id
            && self.samples.iter().all(|it| *it < dataset.samples.len());
        fits.then_some(())
            .ok_or("the run does not belong to its dataset".to_owned())
    }

    /// Its id comes from its content, so that opening a link twice does not make two runs.
    pub fn imported(
        dataset: &Dataset,
        name: String,
        files: &[&ReplyFile],
        pairing: Pairing,
        created: u64,
    ) -> (Self, Replies) {
        let content = serde_json::to_string(&(&name, &pairing.replies, &pairing.warnings));
        let source = RunSource::Imported {
            files: files.iter().map(|file| file.path.clone()).collect(),
            warnings: pairing.warnings,
        };
        let run = Self::new(
            short_id(&content.unwrap_or_default()),
            dataset,
            name,
            created,
            source,
        );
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

    pub fn condition(&self) -> Condition {
        self.ablation
            .as_ref()
            .map(|it| it.condition)
            .unwrap_or_default()
    }

    pub fn prompt(&self, template: &Template, dataset: &Dataset, index: usize) -> Prompt {
        let sample = &dataset.samples[index];
        let [platforms, tools] =
            [sample.platforms, sample.tools].map(|it| dataset.part(it).value());
        template.fill(
            [&self.condition().profile(dataset, index), platforms, tools],
            &sample.query,
        )
    }

    /// What to store of a completion, and whether it is a reason to pause.
    pub fn reply(
        &self,
        dataset: &Dataset,
        index: usize,
        prompt: &Prompt,
        mut completion: Completion,
    ) -> (Reply, Option<PauseReason>) {
        if !completion.native_calls.is_empty() {
            let sample = &dataset.samples[index];
            Toolbox::new(
                dataset.part(sample.platforms).value(),
                dataset.part(sample.tools).value(),
            )
            .translate(&mut completion);
        }
        match PauseReason::if_prompt_cut(prompt, &completion).filter(|_| !self.accepts_cut_prompts)
        {
            None => (Reply::Received(completion), None),
            halt => (Reply::ToCutPrompt(completion), halt),
        }
    }

    pub fn change_endpoint(&mut self, new: Endpoint, has_key: bool) {
        if let RunSource::Live {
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
