//! What the model client needs from its surroundings.

use std::time::Duration;

use futures::stream::LocalBoxStream;

/// A POST if it has a body, else a GET. It has no `Debug`, because its headers hold the key.
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

pub struct HttpResponse {
    pub status: u16,
    /// Most providers hide this header from browsers.
    pub retry_after: Option<String>,
    /// Dropping it abandons the request.
    pub body: LocalBoxStream<'static, Result<Vec<u8>, NetworkError>>,
}

/// A browser does not say why a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NetworkError;

#[allow(async_fn_in_trait, reason = "futures stay on the browser's one thread")]
pub trait Transport {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError>;

    /// Whether anything answers at `url`, even if CORS hides the answer. Sends no key.
    async fn is_reachable(&self, url: &str) -> bool;

    /// The origin of the page that makes the requests.
    fn origin(&self) -> String;
}

#[allow(async_fn_in_trait, reason = "futures stay on the browser's one thread")]
pub trait Clock {
    /// In milliseconds.
    fn now(&self) -> u64;

    async fn sleep(&self, duration: Duration);
}
