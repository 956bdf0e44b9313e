//! The body of a download into memory, or into a blob if it is large.

use std::ops::Range;

use futures::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use super::content::Content;
use super::http::Fetched;
use crate::dataset::official::blob_header;
use crate::import::MAX_FILE_BYTES;
use crate::llm::NetworkError;

/// Tried in turn, since a large buffer sets off the garbage collector. PTBench fits in the last.
const BUFFER_BYTES: [u32; 2] = [1 << 20, 32 << 20];
/// Kept free before the bytes, since the browser can only hash what lies in one piece.
const ROOM_FOR_HEADER: u32 = 32;
/// A larger download moves into blobs in steps of this size.
const STEP_BYTES: u32 = 4 << 20;

/// The content, and its Git blob id if that was quick to find. `report` hears the bytes so far.
pub async fn receive(
    fetched: Fetched,
    report: impl Fn(u64),
) -> Result<(Content, Option<String>), NetworkError> {
    let body = fetched.response.body();
    // Not every browser reads into a buffer of ours.
    let Some(Ok(reader)) = body.map(|it| ReadableStreamByobReader::new(&it)) else {
        let (mut spool, mut chunks) = (Spool::default(), fetched.chunks());
        while spool.has_room()
            && let Some(chunk) = chunks.next().await
        {
            spool.add(&chunk?).await?;
            report(spool.length);
        }
        return Ok((spool.finish()?, None));
    };

    let mut bytes = Uint8Array::default();
    for capacity in BUFFER_BYTES {
        let buffer = Uint8Array::new_with_length(ROOM_FOR_HEADER + capacity);
        buffer.set(&bytes, ROOM_FOR_HEADER);
        bytes = fill(buffer, bytes.length()..capacity, &reader, &report).await?;
        if bytes.length() < capacity {
            let id = blob_id(&bytes).await;
            return Ok((Content::Bytes(bytes), id));
        }
    }

    // One buffer serves every step. Fresh chunks would gather faster than they are collected.
    let mut spool = Spool::default();
    loop {
        spool.add(&bytes).await?;
        report(spool.length);
        if bytes.length() < STEP_BYTES || !spool.has_room() {
            return Ok((spool.finish()?, None));
        }
        let buffer = Uint8Array::new(&bytes.buffer());
        bytes = fill(buffer, 0..STEP_BYTES, &reader, |_| ()).await?;
    }
}

/// Reads into `range`, which counts from the header's room, until that is full or the body ends.
/// Returns all the bytes up to there.
async fn fill(
    mut buffer: Uint8Array,
    mut range: Range<u32>,
    reader: &ReadableStreamByobReader,
    report: impl Fn(u64),
) -> Result<Uint8Array, JsValue> {
    while !range.is_empty() {
        let room = buffer.subarray(ROOM_FOR_HEADER + range.start, ROOM_FOR_HEADER + range.end);
        let read = JsFuture::from(reader.read_with_array_buffer_view(&room)).await?;
        let read: ReadableStreamReadResult = read.unchecked_into();
        // Each read takes the buffer away, and gives it back under the chunk.
        let chunk: Uint8Array = read.get_value().dyn_into()?;
        buffer = Uint8Array::new(&chunk.buffer());
        if read.get_done() == Some(true) {
            break;
        }
        range.start += chunk.length();
        report(range.start.into());
    }
    Ok(buffer.subarray(ROOM_FOR_HEADER, ROOM_FOR_HEADER + range.start))
}

/// Bytes that have moved into blobs, and so out of the page's memory.
#[derive(Default)]
struct Spool {
    blobs: Array,
    length: u64,
}

impl Spool {
    /// False once it is over the limit, which the importer then reports.
    fn has_room(&self) -> bool {
        self.length <= MAX_FILE_BYTES
    }

    async fn add(&mut self, bytes: &Uint8Array) -> Result<(), JsValue> {
        for start in (0..bytes.length()).step_by(STEP_BYTES as usize) {
            let step = bytes.subarray(start, start + STEP_BYTES);
            let blob = Blob::new_with_u8_array_sequence(&Array::of1(&step))?;
            // The page keeps a copy until the blob can be read.
            JsFuture::from(blob.slice_with_i32(-1)?.array_buffer()).await?;
            self.blobs.push(&blob);
        }
        self.length += u64::from(bytes.length());
        Ok(())
    }

    fn finish(self) -> Result<Content, JsValue> {
        Blob::new_with_blob_sequence(&self.blobs).map(Content::Blob)
    }
}

/// Of bytes from `fill`. The browser hashes in a third of WebAssembly's time, but only for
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
