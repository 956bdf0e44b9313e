//! Endpoint settings.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{BaseUrl, Dialect, Prices};

/// What the form allows. The command line allows more.
pub(super) const MAX_CONCURRENCY: usize = 64;

pub(super) const PAPER_TEMPERATURE: f64 = 0.1;
pub(super) const PAPER_TOKEN_LIMIT: u32 = 128;

/// Everything about an endpoint but its key, so it is safe to store with a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub base_url: BaseUrl,
    pub model: String,
    pub temperature: Option<f64>,
    pub token_limit: Option<u32>,
    pub concurrency: usize,
    /// How long the server may stay silent.
    pub timeout_seconds: u32,
    #[serde(default)]
    pub dialect: Dialect,
    pub requests_per_minute: Option<u32>,
    pub prices: Option<Prices>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Merged into every request. A null takes a member out.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub extra_body: Map<String, Json>,
}

impl Endpoint {
    /// Whether the other is the same model at the same place, whatever its other settings.
    pub fn is_same_model(&self, other: &Self) -> bool {
        self.base_url == other.base_url && self.model == other.model
    }

    /// With the settings of the PTBench paper's local models.
    pub fn with_paper_settings(self) -> Self {
        Self {
            temperature: Some(PAPER_TEMPERATURE),
            token_limit: Some(PAPER_TOKEN_LIMIT),
            ..self
        }
    }

    /// Concurrency, rate and timeout do not change replies, so they may change within a job.
    pub(super) fn at_pace_of(&self, other: Option<&Self>) -> Self {
        let pace = other
            .filter(|it| it.base_url == self.base_url)
            .unwrap_or(self);
        Self {
            concurrency: pace.concurrency,
            timeout_seconds: pace.timeout_seconds,
            requests_per_minute: pace.requests_per_minute,
            ..self.clone()
        }
    }

    /// The settings that bear on replies, by name. `None` for one that is not sent.
    pub fn sampling(&self) -> [(&'static str, Option<String>); 5] {
        let default_limit = self
            .dialect
            .default_token_limits()
            .map(|[usual, lower]| format!("{usual}, or {lower} if that is refused"));
        [
            ("Temperature", self.temperature.map(|it| it.to_string())),
            (
                "Token limit",
                self.token_limit.map(|it| it.to_string()).or(default_limit),
            ),
            ("Reasoning effort", self.reasoning_effort.clone()),
            ("Seed", self.seed.map(|it| it.to_string())),
            ("Extra fields", self.extra_body_text()),
        ]
    }

    pub fn extra_body_text(&self) -> Option<String> {
        (!self.extra_body.is_empty()).then(|| Json::from(self.extra_body.clone()).to_string())
    }

    /// A browser opens six connections to a plain-http host. More requests would wait in its
    /// queue, and time out there.
    pub fn concurrency_in_browser(&self) -> usize {
        self.concurrency.min(if self.base_url.is_plain_http() {
            6
        } else {
            MAX_CONCURRENCY
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("Enter the server’s base URL, such as http://localhost:11434/v1.")]
    NoUrl,
    #[error("The base URL must be an http:// or https:// address with no spaces.")]
    NotHttp,
    #[error(
        "The base URL is saved with runs, so it cannot hold a password, “?” or “#”. A key goes in the key field."
    )]
    SecretInUrl,
    #[error("Choose or type a model.")]
    NoModel,
    #[error("The key holds a space or a character that no key has. Paste it again.")]
    KeyCharacters,
    #[error("Give a price for both prompt and reply tokens, or no price at all.")]
    HalfPriced,
    #[error("The {0} API has no seed.")]
    NoSeed(&'static str),
    #[error("The extra fields must be a JSON object, such as {{\"top_p\": 0.9}}: {0}.")]
    ExtraNotJson(String),
    #[error(
        "The extra fields cannot set “{0}”, which comes from the prompt or from a setting of its own."
    )]
    ReservedField(&'static str),
    #[error("{setting} must be a number from {range}.")]
    OutOfRange {
        setting: &'static str,
        range: String,
    },
}
