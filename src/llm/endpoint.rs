//! Endpoint settings, and the key that is kept apart from them.

use std::fmt::{self, Debug, Display, Formatter};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const PASTED_SUFFIXES: [&str; 3] = ["/chat/completions", "/completions", "/models"];
const HIDDEN_KEY: &str = "[key hidden]";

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
}

impl Endpoint {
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
    #[error("{setting} must be a number from {range}.")]
    OutOfRange {
        setting: &'static str,
        range: String,
    },
}

/// An http(s) address with no trailing slash, to which `/chat/completions` can be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BaseUrl(String);

impl BaseUrl {
    pub fn parse(typed: &str) -> Result<Self, SettingError> {
        let typed = typed.trim();
        if typed.is_empty() {
            return Err(SettingError::NoUrl);
        }
        let usual_scheme = if is_loopback(typed) { "http" } else { "https" };
        let (scheme, rest) = typed.split_once("://").unwrap_or((usual_scheme, typed));
        let scheme = scheme.to_ascii_lowercase();
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if host.contains('@') || rest.contains(['?', '#']) {
            return Err(SettingError::SecretInUrl);
        }
        let has_stray = rest.contains(|it: char| it.is_whitespace() || it == '\\');
        if !matches!(scheme.as_str(), "http" | "https") || host.is_empty() || has_stray {
            return Err(SettingError::NotHttp);
        }
        let path = path.trim_end_matches('/');
        let base = PASTED_SUFFIXES.iter().find_map(|it| path.strip_suffix(it));
        let host = host.to_ascii_lowercase();
        Ok(Self(format!("{scheme}://{host}{}", base.unwrap_or(path))))
    }

    pub fn join(&self, path: &str) -> String {
        format!("{}/{path}", self.0)
    }

    /// The host and port.
    pub fn host(&self) -> &str {
        self.0.split('/').nth(2).unwrap_or_default()
    }

    pub fn origin(&self) -> String {
        let scheme = if self.is_plain_http() {
            "http"
        } else {
            "https"
        };
        format!("{scheme}://{}", self.host())
    }

    pub(super) fn is_plain_http(&self) -> bool {
        self.0.starts_with("http:")
    }

    pub(super) fn is_loopback(&self) -> bool {
        is_loopback(self.host())
    }
}

impl Display for BaseUrl {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

fn is_loopback(address: &str) -> bool {
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|host| {
        let rest = address.strip_prefix(host);
        rest.is_some_and(|it| it.is_empty() || it.starts_with([':', '/']))
    })
}

/// A key and the one origin that may receive it. It cannot be printed or serialised by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct ApiKey {
    secret: String,
    origin: String,
}

impl ApiKey {
    /// `None` for an empty key.
    pub fn new(typed: &str, base_url: &BaseUrl) -> Result<Option<Self>, SettingError> {
        let secret = typed.trim();
        let secret = secret.strip_prefix("Bearer ").unwrap_or(secret);
        if !secret.bytes().all(|it| it.is_ascii_graphic()) {
            return Err(SettingError::KeyCharacters);
        }
        Ok((!secret.is_empty()).then(|| Self {
            secret: secret.to_owned(),
            origin: base_url.origin(),
        }))
    }

    /// The key itself, only if `base_url` is its own endpoint.
    pub fn reveal_to(&self, base_url: &BaseUrl) -> Option<&str> {
        (self.origin == base_url.origin()).then_some(&self.secret)
    }

    /// Servers echo keys in their errors.
    pub(super) fn hide_in_error(&self, message: &str) -> String {
        if self.is_placeholder() {
            let hide = |word: &str| match word.trim_matches(|it: char| !it.is_alphanumeric()) {
                bare if bare == self.secret => word.replace(bare, HIDDEN_KEY),
                _ => word.to_owned(),
            };
            return message.split_inclusive(' ').map(hide).collect();
        }
        message.replace(&self.secret, HIDDEN_KEY)
    }

    /// A key such as "x" or "none", whose letters also occur in ordinary text.
    fn is_placeholder(&self) -> bool {
        self.secret.len() < 8 && self.secret.chars().all(char::is_alphanumeric)
    }

    pub(super) fn hide_in_reply(&self, text: &mut String) {
        if !self.is_placeholder() && text.contains(&self.secret) {
            *text = self.hide_in_error(text);
        }
    }
}

impl Debug for ApiKey {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(HIDDEN_KEY)
    }
}

/// The settings as typed.
#[derive(Clone, Debug, PartialEq)]
pub struct EndpointForm {
    pub base_url: String,
    pub model: String,
    pub temperature: String,
    pub token_limit: String,
    pub concurrency: String,
    pub timeout_seconds: String,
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
        })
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
            temperature: endpoint
                .temperature
                .map(|it| it.to_string())
                .unwrap_or_default(),
            token_limit: endpoint
                .token_limit
                .map(|it| it.to_string())
                .unwrap_or_default(),
            concurrency: endpoint.concurrency.to_string(),
            timeout_seconds: endpoint.timeout_seconds.to_string(),
        }
    }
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
