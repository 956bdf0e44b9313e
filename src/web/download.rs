//! Fetching a file that the user chose by URL.

use futures::StreamExt;
use gloo_net::http::RequestBuilder;
use js_sys::Array;
use web_sys::{Blob, Url};

use super::http::Fetched;
use super::{Browser, PickedFile, describe, page};
use crate::import::{ImportError, Picked};
use crate::llm::Transport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Downloaded {
    pub bytes: u64,
    pub total: Option<u64>,
}

/// The host of a URL on another origin than the page's.
pub fn foreign_host(url: &str) -> Option<String> {
    let url = resolve(url).ok()?;
    (url.origin() != page::origin()).then(|| url.host())
}

/// Dropping the future cancels the download.
pub async fn download(
    url: &str,
    on_progress: impl Fn(Downloaded),
) -> Result<PickedFile, ImportError> {
    let url = resolve(url)?;
    // The query is left out of the name, since it may hold a token and names are stored.
    let decoded = js_sys::decode_uri(&url.pathname()).map_or(url.pathname(), String::from);
    let path = url.host() + &decoded;
    let fail = |cause: String| ImportError::new(&path, cause);

    let Ok(fetched) = Fetched::send(RequestBuilder::new(&url.href()), None).await else {
        return Err(fail(if Browser.is_reachable(&url.href()).await {
            format!(
                "{} does not let other sites read its files (CORS)",
                url.host()
            )
        } else {
            format!(
                "{} cannot be reached; the network may be down or may block it",
                url.host()
            )
        }));
    };
    if !fetched.response.ok() {
        return Err(fail(format!(
            "the server answered HTTP {}",
            fetched.response.status()
        )));
    }
    let length = fetched.response.headers().get("Content-Length");
    let length: Option<u64> = length.and_then(|it| it.parse().ok());
    let (parts, mut chunks, mut bytes) = (Array::new(), fetched.chunks(), 0);
    while let Some(chunk) = chunks.next().await {
        let chunk =
            chunk.map_err(|_| fail("the connection broke during the download".to_owned()))?;
        bytes += u64::from(chunk.length());
        parts.push(&chunk);
        // The header counts compressed bytes, and the stream gives them unpacked.
        let total = length.filter(|total| bytes <= *total);
        on_progress(Downloaded { bytes, total });
    }
    let blob = Blob::new_with_u8_array_sequence(&parts).map_err(|it| fail(describe(&it)))?;
    Ok(PickedFile {
        path,
        blob,
        picked: Picked::ByName,
    })
}

/// The text of a file that ships with the app.
pub async fn fetch_own_file(path: &str) -> Result<String, ImportError> {
    let fail = |cause: String| ImportError::new(path, cause);
    let response = RequestBuilder::new(path)
        .send()
        .await
        .map_err(|it| fail(it.to_string()))?;
    if !response.ok() {
        return Err(fail(format!(
            "the server answered HTTP {}",
            response.status()
        )));
    }
    response.text().await.map_err(|it| fail(it.to_string()))
}

fn resolve(url: &str) -> Result<Url, ImportError> {
    let page = web_sys::window().and_then(|window| window.location().href().ok());
    Url::new_with_base(url.trim(), &page.unwrap_or_default())
        .ok()
        .filter(|it| matches!(it.protocol().as_str(), "http:" | "https:"))
        .ok_or_else(|| ImportError::new(url, "this is not an http or https address"))
}
