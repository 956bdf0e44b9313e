//! Requests as a provider's batch files, and their results read back.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value as Json;

use super::quirks::Quirks;
use super::stream::read_whole;
use super::wire::{BatchFormat, ChatRequest};
use super::{Completion, DIALECTS, Dialect, Endpoint, Failure, FailureKind, Prompt};
use crate::language::{pluralized, with_commas};

/// Requests, in as many files as the provider's limits call for.
#[derive(Default)]
pub struct BatchFiles {
    /// Each has one model, as providers require, and lacks only its closing text.
    files: Vec<BatchFile>,
}

struct BatchFile {
    format: &'static BatchFormat,
    model: String,
    requests: usize,
    text: String,
}

/// The lines of result files and error files, by `custom_id`.
#[derive(Default)]
pub struct BatchResults {
    outcomes: HashMap<String, Result<Completion, Failure>>,
    receipt: Receipt,
}

/// What an import of results did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    pub replies: usize,
    pub errors: usize,
    /// Pending requests that no line answers.
    pub missing: usize,
    /// Lines that answer no pending request.
    pub unused: usize,
    pub unreadable: usize,
}

impl BatchFiles {
    pub fn add(&mut self, id: &str, endpoint: &Endpoint, prompt: &Prompt) {
        let format = endpoint.dialect.batch_format();
        let body = ChatRequest::new(endpoint, prompt, Quirks::default()).body(false);
        let line = (format.request)(&legal_id(id), body).to_string();
        let [opening, separator, closing] = format.frame;
        let has_room = |file: &&mut BatchFile| {
            let length = file.text.len() + separator.len() + line.len() + closing.len();
            file.model == endpoint.model
                && file.requests < format.max_requests
                && length <= format.max_bytes
        };
        match self.files.last_mut().filter(has_room) {
            Some(file) => {
                file.text.extend([separator, &line]);
                file.requests += 1;
            }
            None => self.files.push(BatchFile {
                format,
                model: endpoint.model.clone(),
                requests: 1,
                text: opening.to_owned() + &line,
            }),
        }
    }

    /// The names that an earlier export of any dialect has left.
    pub fn earlier_names(stem: &str, exists: impl Fn(&String) -> bool) -> BTreeSet<String> {
        let names = |dialect: &Dialect| {
            Vec::from_iter(
                (1..)
                    .map(|it| file_name(stem, it, dialect.batch_format()))
                    .take_while(&exists),
            )
        };
        DIALECTS.iter().flat_map(names).collect()
    }

    pub fn requests(&self) -> usize {
        self.files.iter().map(|it| it.requests).sum()
    }

    /// Each file's name and text: `STEM-batch.jsonl`, `STEM-batch-2.jsonl` and so on.
    pub fn named(self, stem: &str) -> impl Iterator<Item = (String, String)> {
        (1..)
            .zip(self.files)
            .map(move |(number, BatchFile { format, text, .. })| {
                (file_name(stem, number, format), text + format.frame[2])
            })
    }
}

impl BatchResults {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut results = Self::default();
        for line in text.lines().map(str::trim).filter(|it| !it.is_empty()) {
            let json: Json = serde_json::from_str(line).unwrap_or_default();
            match json["custom_id"].as_str().map(legal_id) {
                Some(_) if json.get("method").or(json.get("params")).is_some() => {
                    return Err("it holds a batch’s requests, not its results".to_owned());
                }
                // A reply outranks the error of another try.
                Some(id) if results.outcomes.get(&id).is_some_and(Result::is_ok) => {
                    results.receipt.unused += 1
                }
                Some(id) => _ = results.outcomes.insert(id, outcome(&json)),
                None => results.receipt.unreadable += 1,
            }
        }
        (!results.outcomes.is_empty())
            .then_some(results)
            .ok_or("no line of it is JSON with a “custom_id”".to_owned())
    }

    pub fn has(&self, id: &str) -> bool {
        self.outcomes.contains_key(&legal_id(id))
    }

    /// The outcome of a request, if a line has it.
    pub fn take(
        &mut self,
        id: &str,
        endpoint: &Endpoint,
        prompt: &Prompt,
    ) -> Option<Result<Completion, Failure>> {
        let outcome = self.outcomes.remove(&legal_id(id))?;
        let outcome = ChatRequest::new(endpoint, prompt, Quirks::default()).interpret(outcome);
        match outcome {
            Ok(_) => self.receipt.replies += 1,
            Err(_) => self.receipt.errors += 1,
        }
        Some(outcome.map_err(Failure::shortened))
    }

    /// A pending request has no line.
    pub fn note_missing(&mut self) {
        self.receipt.missing += 1;
    }

    pub fn receipt(self) -> Receipt {
        Receipt {
            unused: self.receipt.unused + self.outcomes.len(),
            ..self.receipt
        }
    }
}

fn file_name(stem: &str, number: usize, format: &BatchFormat) -> String {
    match number {
        1 => format!("{stem}-batch.{}", format.extension),
        _ => format!("{stem}-batch-{number}.{}", format.extension),
    }
}

/// The id of an ablation's run has a full stop, which Anthropic refuses.
fn legal_id(id: &str) -> String {
    id.replace('.', "_")
}

fn outcome(line: &Json) -> Result<Completion, Failure> {
    let mut readings = DIALECTS.iter().filter_map(|dialect| {
        let body = (dialect.batch_format().result)(line)?;
        Some(body.and_then(|it| read_whole(*dialect, it)))
    });
    readings.next().unwrap_or_else(|| {
        Err(Failure::new(
            FailureKind::Rejected,
            "The line holds no response.",
        ))
    })
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "Imported {} and {}.",
            pluralized(self.replies, "reply"),
            pluralized(self.errors, "error")
        )?;
        let notes = [
            (self.missing, "Requests still without a result"),
            (self.unused, "Lines that answer no pending request"),
            (self.unreadable, "Unreadable lines"),
        ];
        notes
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(out, " {what}: {}.", with_commas(count)))
    }
}
