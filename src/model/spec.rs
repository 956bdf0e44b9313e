//! Who answers: a spec that is safe to store, and the model that it stands for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::recording::Playback;
use super::{ApiKey, BaseUrl, Clock, Endpoint, LiveModel, Model, Recording, Rules, Transport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelSpec {
    Endpoint {
        endpoint: Box<Endpoint>,
        /// So that resuming can ask for the key again, which is never stored with a job.
        needs_key: bool,
    },
    /// The built-in recording of a synthesis job.
    Recording,
    Rules,
}

/// What a host has for reaching models.
pub struct ModelAccess<H> {
    pub host: H,
    pub keys: Vec<ApiKey>,
    /// The endpoint in the page's header, or on the command line.
    pub chosen: Option<Endpoint>,
    pub recording: Option<Arc<Recording>>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ConnectError {
    #[error("No model is chosen.")]
    NoModel,
    #[error("{} needs its key.", .0.host())]
    NeedsKey(BaseUrl),
    #[error("The recording did not load.")]
    NoRecording,
}

pub fn connect<'a, H: Transport + Clock + Clone + 'a>(
    spec: &ModelSpec,
    access: &ModelAccess<H>,
) -> Result<Box<dyn Model + 'a>, ConnectError> {
    let host = access.host.clone();
    Ok(match spec {
        ModelSpec::Endpoint {
            endpoint,
            needs_key,
        } => {
            let key = ApiKey::find(&access.keys, &endpoint.base_url);
            if *needs_key && key.is_none() {
                return Err(ConnectError::NeedsKey(endpoint.base_url.clone()));
            }
            Box::new(LiveModel::new(
                endpoint.at_pace_of(access.chosen.as_ref()),
                key,
                host,
            ))
        }
        ModelSpec::Recording => Box::new(Playback {
            recording: access.recording.clone().ok_or(ConnectError::NoRecording)?,
            clock: host,
        }),
        ModelSpec::Rules => Box::<Rules>::default(),
    })
}

impl ModelSpec {
    pub fn of_endpoint(endpoint: Endpoint, needs_key: bool) -> Self {
        Self::Endpoint {
            endpoint: Box::new(endpoint),
            needs_key,
        }
    }

    pub fn endpoint(&self) -> Option<&Endpoint> {
        match self {
            Self::Endpoint { endpoint, .. } => Some(endpoint),
            _ => None,
        }
    }

    /// Or else the data that a prompt is written from.
    pub fn reads_text(&self) -> bool {
        *self != Self::Rules
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Endpoint { endpoint, .. } => &endpoint.model,
            Self::Recording => "Built-in recording",
            Self::Rules => "Built-in resolver",
        }
    }

    pub fn description(&self) -> &'static str {
        match self {
            Self::Endpoint { .. } => "A language model",
            Self::Recording => "Model-written replies, replayed",
            Self::Rules => "Built-in rules, with no model",
        }
    }

    /// The word that goes with each of its answers.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Endpoint { .. } => "live",
            Self::Recording => "recorded",
            Self::Rules => "rule-based",
        }
    }
}

impl<H> ModelAccess<H> {
    pub fn new(host: H) -> Self {
        Self {
            host,
            keys: Vec::new(),
            chosen: None,
            recording: None,
        }
    }

    /// The chosen endpoint, as the successor of `earlier`.
    pub fn chosen_spec(&self, earlier: Option<&ModelSpec>) -> Option<ModelSpec> {
        Some(self.spec_of(self.chosen.clone()?, earlier))
    }

    pub fn spec_of(&self, new: Endpoint, earlier: Option<&ModelSpec>) -> ModelSpec {
        // The key may only have been forgotten in a reload.
        let had_key = matches!(earlier, Some(ModelSpec::Endpoint { endpoint, needs_key: true }) if endpoint.base_url == new.base_url);
        let has_key = ApiKey::find(&self.keys, &new.base_url).is_some();
        ModelSpec::of_endpoint(new, had_key || has_key)
    }
}
