//! A run's settings.

use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Ablation, Condition, Pairing, Replies, Reply, ReplyFile, RunSource, Template};
use crate::dataset::{Dataset, short_id};
use crate::id::{DatasetId, RunId};
use crate::model::{BaseUrl, Completion, ModelSpec, Prompt, Role, SampleData};

pub const BASELINE_ID: &str = "baseline";
const MAX_SERVED_MODELS: usize = 8;

/// The id of a copy is a hash of this, so a new member must be left out while unset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub dataset_id: DatasetId,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub batch_models: Vec<ModelSpec>,
    /// What the server called the models that answered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub served_models: Vec<String>,
    /// Where its model was served before it moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_servers: Vec<BaseUrl>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused_temperature: Option<RefusedTemperature>,
    /// Whether a right question gets the missing values, as the user's next message.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub follows_up: bool,
    /// What the user calls it, in place of `name`, which follows its model.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub given_name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

/// It leaves the run's endpoint, which then says what is really sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RefusedTemperature {
    pub temperature: f64,
    /// How many replies came while the server still took it.
    pub replies_with: usize,
}

impl Run {
    /// A run of every sample.
    pub fn new(
        id: RunId,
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
            samples: dataset.all_samples(),
            source,
            accepts_cut_prompts: false,
            ablation: None,
            has_batch_replies: false,
            batch_models: Vec::new(),
            served_models: Vec::new(),
            earlier_servers: Vec::new(),
            refused_temperature: None,
            follows_up: false,
            given_name: String::new(),
            note: String::new(),
        }
    }

    /// A run of `samples`, named after its model.
    pub fn of_model(
        id: RunId,
        dataset: &Dataset,
        created: u64,
        spec: ModelSpec,
        template: Template,
        samples: Vec<usize>,
    ) -> Self {
        let name = spec.name().to_owned();
        Self {
            samples,
            ..Self::new(
                id,
                dataset,
                name,
                created,
                RunSource::of_model(spec, template),
            )
        }
    }

    /// The run that every dataset has. It is worked out anew in each page, and never stored.
    pub fn baseline(dataset: &Dataset) -> Self {
        Self::new(
            BASELINE_ID.into(),
            dataset,
            "Baseline".to_owned(),
            0,
            RunSource::RULES,
        )
    }

    pub fn is_baseline(&self) -> bool {
        self.id.as_str() == BASELINE_ID
    }

    /// Whether it comes with the app, and so is neither stored nor deleted.
    pub fn is_built_in(&self) -> bool {
        self.is_baseline() || self.id.is_recorded()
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
            short_id(&content.unwrap_or_default()).into(),
            dataset,
            name,
            created,
            source,
        );
        (run, pairing.replies)
    }

    /// Adds samples to those that it is meant to cover.
    pub fn cover(&mut self, samples: &[usize]) {
        self.samples.extend(samples);
        self.samples.sort_unstable();
        self.samples.dedup();
    }

    /// From 1, if it is one of several runs of the same samples.
    pub fn repeat(&self) -> Option<usize> {
        self.ablation.as_ref()?.repeat
    }

    pub fn condition(&self) -> Condition {
        self.ablation
            .as_ref()
            .map(|it| it.condition)
            .unwrap_or_default()
    }

    /// How many more requests it makes if every question is right.
    pub fn most_follow_ups(&self, dataset: &Dataset) -> usize {
        let samples = self.samples.iter().map(|it| &dataset.samples[*it]);
        samples
            .filter(|it| self.follows_up && it.missing_values().is_some())
            .count()
    }

    pub fn prompt(&self, dataset: &Dataset, index: usize) -> Prompt {
        let sample = &dataset.samples[index];
        let profile = self.condition().profile(dataset, index);
        let [platforms, tools] =
            [sample.platforms, sample.tools].map(|it| Arc::clone(dataset.part(it)));
        let prompt = match self.source.template() {
            Some(template) => template.fill(
                [&profile, &platforms.value(), &tools.value()],
                &sample.query,
            ),
            None => Prompt::default().then(Role::User, &sample.query),
        };
        Prompt {
            data: Some(SampleData {
                profile,
                platforms,
                tools,
                offers_other_actions: !dataset.expects_only_calls(),
            }),
            ..prompt
        }
    }

    pub(super) fn observe_all(&mut self, replies: &Replies) {
        for reply in replies.values().flat_map(Reply::completions) {
            self.observe(reply, replies);
        }
    }

    /// Notes what a reply shows of the server. Returns whether that was news.
    pub(super) fn observe(&mut self, reply: &Completion, replies: &Replies) -> bool {
        let endpoint = self
            .source
            .endpoint_mut()
            .filter(|_| reply.lacked_temperature);
        let refused = endpoint.and_then(|it| it.temperature.take());
        if let Some(temperature) = refused {
            let completions = replies.values().filter_map(Reply::completion);
            let replies_with = completions.filter(|it| !it.lacked_temperature).count();
            self.refused_temperature = Some(RefusedTemperature {
                temperature,
                replies_with,
            });
        }
        let is_new = |name: &String| {
            self.served_models.len() < MAX_SERVED_MODELS && !self.served_models.contains(name)
        };
        let served = reply.served_model.clone().filter(is_new);
        self.served_models.extend(served.clone());
        refused.is_some() || served.is_some()
    }
}
