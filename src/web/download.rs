//! Fetching a file that the user chose by URL.

use futures::StreamExt;
use gloo_net::http::RequestBuilder;
use js_sys::Array;
use web_sys::{Blob, Url};

use super::http::Fetched;
use super::{Browser, PickedFile, page};
use crate::import::{ImportError, MAX_FILE_BYTES, Picked};
use crate::llm::{NetworkError, Transport};

/// A download moves into a blob in steps, and so out of the page's memory.
const STEP_BYTES: u64 = 4 << 20;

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
    if length > Some(MAX_FILE_BYTES) {
        return Err(ImportError::too_large(&path));
    }
    let blob = counted_blob(fetched, length, on_progress).await;
    let blob = blob.map_err(|_| fail("the connection broke during the download".to_owned()))?;
    Ok(PickedFile {
        path,
        blob,
        picked: Picked::ByName,
    })
}

/// Stops once it is over the limit, which the importer then reports.
async fn counted_blob(
    fetched: Fetched,
    length: Option<u64>,
    on_progress: impl Fn(Downloaded),
) -> Result<Blob, NetworkError> {
    let (mut parts, mut chunks, mut bytes) = (Array::new(), fetched.chunks(), 0);
    let join = |parts: &Array| Blob::new_with_u8_array_sequence(parts).or(Err(NetworkError));
    while bytes <= MAX_FILE_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let (chunk, earlier_steps) = (chunk?, bytes / STEP_BYTES);
        bytes += u64::from(chunk.length());
        parts.push(&chunk);
        if bytes / STEP_BYTES > earlier_steps {
            parts = Array::of1(&join(&parts)?.into());
            page::let_page_paint().await;
        }
        // The header counts compressed bytes, and the stream gives them unpacked.
        let total = length.filter(|total| bytes <= *total);
        on_progress(Downloaded { bytes, total });
    }
    join(&parts)
}

/// The app's files lie beside its script, in a folder of their release.
pub fn own_file_url(name: &str) -> String {
    let script = web_sys::window().and_then(|it| {
        it.document()?
            .get_element_by_id("start")?
            .get_attribute("src")
    });
    format!(
        "{}{name}",
        script.unwrap_or_default().trim_end_matches("start.js")
    )
}

/// The text of a file that ships with the app.
pub async fn fetch_own_file(path: &str) -> Result<String, ImportError> {
    let fail = |cause: String| ImportError::new(path, cause);
    let response = RequestBuilder::new(&own_file_url(path))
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
