//! Endpoint settings.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{BaseUrl, Prices};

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
}

/// The API that a server speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    #[default]
    OpenAi,
    Anthropic,
    Azure,
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::OpenAi, Self::Anthropic, Self::Azure];

    pub fn label(self) -> &'static str {
        match self {
            Self::OpenAi => "OpenAI-compatible",
            Self::Anthropic => "Anthropic Messages",
            Self::Azure => "Azure OpenAI",
        }
    }
}

impl Endpoint {
    /// Whether the other is the same model at the same place, whatever its other settings.
    pub fn is_same_model(&self, other: &Self) -> bool {
        self.base_url == other.base_url && self.model == other.model
    }

    /// A browser opens six connections to a plain-http host. More requests would wait in its
    /// queue, and time out there.
    pub fn usable_concurrency(&self) -> usize {
        if self.base_url.is_plain_http() {
            self.concurrency.min(6)
        } else {
            self.concurrency
        }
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
    #[error("{setting} must be a number from {range}.")]
    OutOfRange {
        setting: &'static str,
        range: String,
    },
}

/// The settings as typed.
#[derive(Clone, Debug, PartialEq)]
pub struct EndpointForm {
    pub dialect: Dialect,
    pub base_url: String,
    pub model: String,
    pub temperature: String,
    pub token_limit: String,
    pub concurrency: String,
    pub timeout_seconds: String,
    pub requests_per_minute: String,
    pub prompt_price: String,
    pub cached_price: String,
    pub reply_price: String,
}

impl Default for EndpointForm {
    fn default() -> Self {
        Self {
            base_url: String::new(),
            model: String::new(),
            temperature: String::new(),
            token_limit: String::new(),
            concurrency: "4".to_owned(),
            timeout_seconds: "120".to_owned(),
            dialect: Dialect::default(),
            requests_per_minute: String::new(),
            prompt_price: String::new(),
            cached_price: String::new(),
            reply_price: String::new(),
        }
    }
}

impl EndpointForm {
    /// The model may still be empty, since the list of models is fetched with these settings.
    pub fn read_without_model(&self) -> Result<Endpoint, SettingError> {
        let temperature = self.temperature.replace(',', ".");
        Ok(Endpoint {
            base_url: BaseUrl::parse(&self.base_url)?,
            model: self.model.trim().to_owned(),
            temperature: optional("Temperature", &temperature, 0.0..=2.0)?,
            token_limit: optional("The token limit", &self.token_limit, 1..=1_000_000)?,
            concurrency: number("Concurrency", &self.concurrency, 1..=64)?,
            timeout_seconds: number("The timeout", &self.timeout_seconds, 1..=3_600)?,
            dialect: self.dialect,
            requests_per_minute: optional(
                "Requests a minute",
                &self.requests_per_minute,
                1..=100_000,
            )?,
            prices: self.prices()?,
        })
    }

    fn prices(&self) -> Result<Option<Prices>, SettingError> {
        let price = |typed: &str| optional("A price", &typed.replace(',', "."), 0.0..=100_000.0);
        match (
            price(&self.prompt_price)?,
            price(&self.cached_price)?,
            price(&self.reply_price)?,
        ) {
            (Some(prompt), cached, Some(reply)) => Ok(Some(Prices {
                prompt,
                cached,
                reply,
            })),
            (None, None, None) => Ok(None),
            _ => Err(SettingError::HalfPriced),
        }
    }

    pub fn read(&self) -> Result<Endpoint, SettingError> {
        Some(self.read_without_model()?)
            .filter(|endpoint| !endpoint.model.is_empty())
            .ok_or(SettingError::NoModel)
    }
}

impl From<&Endpoint> for EndpointForm {
    fn from(endpoint: &Endpoint) -> Self {
        Self {
            base_url: endpoint.base_url.to_string(),
            model: endpoint.model.clone(),
            temperature: typed(endpoint.temperature),
            token_limit: typed(endpoint.token_limit),
            dialect: endpoint.dialect,
            requests_per_minute: typed(endpoint.requests_per_minute),
            prompt_price: typed(endpoint.prices.map(|it| it.prompt)),
            cached_price: typed(endpoint.prices.and_then(|it| it.cached)),
            reply_price: typed(endpoint.prices.map(|it| it.reply)),
            concurrency: endpoint.concurrency.to_string(),
            timeout_seconds: endpoint.timeout_seconds.to_string(),
        }
    }
}

fn typed(setting: Option<impl Display>) -> String {
    setting.map(|it| it.to_string()).unwrap_or_default()
}

fn optional<T: FromStr + PartialOrd + Display>(
    setting: &'static str,
    typed: &str,
    range: RangeInclusive<T>,
) -> Result<Option<T>, SettingError> {
    let is_given = !typed.trim().is_empty();
    is_given.then(|| number(setting, typed, range)).transpose()
}

fn number<T: FromStr + PartialOrd + Display>(
    setting: &'static str,
    typed: &str,
    range: RangeInclusive<T>,
) -> Result<T, SettingError> {
    let number = typed.trim().parse().ok().filter(|it| range.contains(it));
    number.ok_or_else(|| SettingError::OutOfRange {
        setting,
        range: format!("{} to {}", range.start(), range.end()),
    })
}
