//! The body of a download into memory, or into a blob if it is large.

use futures::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use super::content::Content;
use super::http::Fetched;
use super::page::let_page_paint;
use crate::dataset::official::blob_header;
use crate::import::MAX_FILE_BYTES;
use crate::llm::NetworkError;

/// Tried in turn, since a large buffer sets off the garbage collector. PTBench fits in the last.
const BUFFER_BYTES: [u32; 2] = [1 << 20, 32 << 20];
/// Kept free before the bytes, since the browser can only hash what lies in one piece.
const ROOM_FOR_HEADER: u32 = 32;
/// A larger download moves into its blob in steps, and so out of the page's memory.
const STEP_BYTES: u64 = 4 << 20;

/// The content, and its Git blob id if that was quick to find. `report` hears the bytes so far.
pub async fn receive(
    fetched: Fetched,
    report: impl Fn(u64),
) -> Result<(Content, Option<String>), NetworkError> {
    let reader = fetched
        .response
        .body()
        .map(|it| ReadableStreamByobReader::new(&it));
    let mut start = Uint8Array::default();
    // Not every browser reads into a buffer of ours.
    if let Some(Ok(reader)) = reader {
        for capacity in BUFFER_BYTES {
            start = fill_buffer(&start, capacity, &reader, &report).await?;
            if start.length() < capacity {
                let id = blob_id(&start).await;
                return Ok((Content::Bytes(start), id));
            }
        }
        reader.release_lock();
    }
    let blob = fill_blob(start, fetched, report).await?;
    Ok((Content::Blob(blob), None))
}

/// Reads until the body ends or the buffer is full.
async fn fill_buffer(
    start: &Uint8Array,
    capacity: u32,
    reader: &ReadableStreamByobReader,
    report: impl Fn(u64),
) -> Result<Uint8Array, JsValue> {
    let mut buffer = Uint8Array::new_with_length(ROOM_FOR_HEADER + capacity);
    buffer.set(start, ROOM_FOR_HEADER);
    let mut end = ROOM_FOR_HEADER + start.length();
    while end < buffer.length() {
        let read = reader.read_with_array_buffer_view(&buffer.subarray(end, buffer.length()));
        let read: ReadableStreamReadResult = JsFuture::from(read).await?.unchecked_into();
        // Each read takes the buffer away, and gives it back under the chunk.
        let chunk: Uint8Array = read.get_value().dyn_into()?;
        buffer = Uint8Array::new(&chunk.buffer());
        if read.get_done() == Some(true) {
            break;
        }
        end += chunk.length();
        report((end - ROOM_FOR_HEADER).into());
    }
    Ok(buffer.subarray(ROOM_FOR_HEADER, end))
}

/// Stops once it is over the limit, which the importer then reports.
async fn fill_blob(
    start: Uint8Array,
    rest: Fetched,
    report: impl Fn(u64),
) -> Result<Blob, NetworkError> {
    let mut bytes = u64::from(start.length());
    let (mut parts, mut chunks) = (Array::of1(&start.into()), rest.chunks());
    while bytes <= MAX_FILE_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let (chunk, earlier_steps) = (chunk?, bytes / STEP_BYTES);
        bytes += u64::from(chunk.length());
        parts.push(&chunk);
        report(bytes);
        if bytes / STEP_BYTES > earlier_steps {
            parts = Array::of1(&Blob::new_with_u8_array_sequence(&parts)?.into());
            let_page_paint().await;
        }
    }
    Ok(Blob::new_with_u8_array_sequence(&parts)?)
}

/// Of bytes from `fill_buffer`. The browser hashes in a third of WebAssembly's time, but only for
/// a secure page.
async fn blob_id(bytes: &Uint8Array) -> Option<String> {
    let window = web_sys::window().filter(web_sys::Window::is_secure_context)?;
    let header = Uint8Array::from(blob_header(bytes.length().into()).as_bytes());
    let whole = Uint8Array::new(&bytes.buffer()).subarray(
        ROOM_FOR_HEADER - header.length(),
        ROOM_FOR_HEADER + bytes.length(),
    );
    whole.set(&header, 0);
    let subtle = window.crypto().ok()?.subtle();
    let digest = subtle.digest_with_str_and_buffer_source("SHA-1", &whole);
    let digest = Uint8Array::new(&JsFuture::from(digest.ok()?).await.ok()?);
    Some(
        digest
            .to_vec()
            .iter()
            .map(|it| format!("{it:02x}"))
            .collect(),
    )
}
