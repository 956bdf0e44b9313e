//! Where an endpoint is.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use super::SettingError;

const PASTED_SUFFIXES: [&str; 4] = ["/chat/completions", "/completions", "/messages", "/models"];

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
