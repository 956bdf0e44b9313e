//! The bytes of a 200 response into a completion, however the network divides them.

use std::mem;

use serde_json::Value as Json;

use super::wire::{Partial, anthropic, openai};
use super::{Completion, Failure, FailureKind};

const MAX_REPLY_BYTES: usize = 4 << 20;

/// Decodes server-sent events, or the plain JSON of a server that does not stream.
#[derive(Default)]
pub struct ReplyDecoder {
    /// Bytes are kept until their line is whole, since a read can end inside a character.
    line: Vec<u8>,
    /// The data of the current event, or the whole of a plain body.
    data: String,
    layout: Option<Layout>,
    reply: Partial,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Events,
    Plain,
}

impl ReplyDecoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        for piece in bytes.split_inclusive(|it| matches!(it, b'\n' | b'\r')) {
            self.line.extend_from_slice(piece);
            if self.line.len() + self.data.len() + self.reply.length() > MAX_REPLY_BYTES {
                let limit = MAX_REPLY_BYTES >> 20;
                let message = format!("The reply is over the limit of {limit} MiB.");
                return Err(Failure::new(FailureKind::Rejected, message));
            }
            if matches!(piece.last(), Some(b'\n' | b'\r')) {
                self.end_line()?;
            }
        }
        Ok(())
    }

    pub fn so_far(&self) -> &Completion {
        &self.reply.completion
    }

    pub fn is_done(&self) -> bool {
        self.reply.is_done
    }

    pub fn has_finish_reason(&self) -> bool {
        self.reply.has_finish_reason
    }

    pub fn finish(mut self) -> Result<Completion, Failure> {
        self.end_line()?;
        if self.layout == Some(Layout::Plain) {
            let body = mem::take(&mut self.data);
            match serde_json::from_str::<Json>(&body) {
                Ok(json) => self.read_chunk(&json, &body)?,
                Err(error) if error.is_eof() => return Err(broken_off()),
                Err(_) => {}
            }
            if !self.reply.is_done {
                let message = format!("The reply is not a chat completion: {}", body.trim());
                return Err(Failure::new(FailureKind::Rejected, message));
            }
        }
        let is_whole = self.reply.has_finish_reason || (self.reply.is_done && self.data.is_empty());
        is_whole
            .then_some(self.reply.completion)
            .ok_or_else(broken_off)
    }

    fn end_line(&mut self) -> Result<(), Failure> {
        let bytes = mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || self.reply.is_done {
            return Ok(());
        }
        let is_field = [":", "data:", "event:", "id:", "retry:"]
            .iter()
            .any(|it| line.starts_with(it));
        let layout = if is_field {
            Layout::Events
        } else {
            Layout::Plain
        };
        match (
            *self.layout.get_or_insert(layout),
            line.strip_prefix("data:"),
        ) {
            (Layout::Plain, _) => self.data.push_str(line),
            (Layout::Events, Some(data)) => return self.read_data(data.trim_start()),
            // An error can break into a stream as a bare object.
            (Layout::Events, None) if line.starts_with('{') => return self.read_data(line),
            (Layout::Events, None) => {}
        }
        Ok(())
    }

    /// An event ends when its JSON is whole, as not every server sends the blank line after it.
    fn read_data(&mut self, data: &str) -> Result<(), Failure> {
        if data == "[DONE]" {
            self.reply.is_done = true;
            return Ok(());
        }
        let event = mem::take(&mut self.data) + data;
        match serde_json::from_str::<Json>(&event) {
            Ok(chunk) => self.read_chunk(&chunk, &event),
            Err(error) if error.is_eof() => {
                self.data = event;
                Ok(())
            }
            Err(_) => Err(Failure::new(
                FailureKind::Transient,
                "The stream held invalid JSON.",
            )),
        }
    }

    fn read_chunk(&mut self, chunk: &Json, written: &str) -> Result<(), Failure> {
        if !chunk["error"].is_null() || !chunk[0]["error"].is_null() {
            return Err(Failure::from_response(200, written));
        }
        if anthropic::is_own(chunk) {
            return anthropic::read(chunk, &mut self.reply);
        }
        openai::read(chunk, self.layout == Some(Layout::Plain), &mut self.reply)
    }
}

fn broken_off() -> Failure {
    Failure::new(
        FailureKind::Transient,
        "The connection ended before the reply was complete.",
    )
}
