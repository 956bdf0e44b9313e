//! The body of a download into memory, or into a blob if it is large.

use std::ops::Range;

use futures::StreamExt;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use super::content::Content;
use super::http::Fetched;
use crate::import::MAX_FILE_BYTES;
use crate::model::NetworkError;

/// Tried in turn, since a large buffer sets off the garbage collector. PTBench fits in the last.
const BUFFER_BYTES: [u32; 2] = [1 << 20, 32 << 20];
/// A larger download moves into blobs in steps of this size.
const STEP_BYTES: u32 = 4 << 20;

/// `report` hears the bytes so far.
pub async fn receive(fetched: Fetched, report: impl Fn(u64)) -> Result<Content, NetworkError> {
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
        return Ok(spool.finish()?);
    };

    let mut bytes = Uint8Array::default();
    for capacity in BUFFER_BYTES {
        let buffer = Uint8Array::new_with_length(capacity);
        buffer.set(&bytes, 0);
        bytes = fill(buffer, bytes.length()..capacity, &reader, &report).await?;
        if bytes.length() < capacity {
            return Ok(Content::Bytes(bytes));
        }
    }

    // One buffer serves every step. Fresh chunks would gather faster than they are collected.
    let mut spool = Spool::default();
    loop {
        spool.add(&bytes).await?;
        report(spool.length);
        if bytes.length() < STEP_BYTES || !spool.has_room() {
            return Ok(spool.finish()?);
        }
        let buffer = Uint8Array::new(&bytes.buffer());
        bytes = fill(buffer, 0..STEP_BYTES, &reader, |_| ()).await?;
    }
}

/// Reads into `range` until that is full or the body ends. Returns all the bytes up to there.
async fn fill(
    mut buffer: Uint8Array,
    mut range: Range<u32>,
    reader: &ReadableStreamByobReader,
    report: impl Fn(u64),
) -> Result<Uint8Array, JsValue> {
    while !range.is_empty() {
        let room = buffer.subarray(range.start, range.end);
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
    Ok(buffer.subarray(0, range.start))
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
