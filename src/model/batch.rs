//! OpenAI's Batch files, which vLLM's batch runner takes too.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::quirks::Quirks;
use super::wire::openai;
use super::{Completion, Endpoint, Failure, FailureKind, Prompt, ReplyDecoder};
use crate::wording::{counted, grouped, shortened};

const MAX_MESSAGE_CHARACTERS: usize = 400;

pub type Outcome = Result<Completion, String>;

/// The lines of result files and error files, by `custom_id`.
#[derive(Default)]
pub struct Results {
    outcomes: HashMap<String, Outcome>,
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

pub fn request_line(id: &str, endpoint: &Endpoint, prompt: &Prompt) -> String {
    let body = openai::body(endpoint, prompt, Quirks::default());
    format!(
        "{}\n",
        json!({ "custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body })
    )
}

impl Results {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut results = Self::default();
        for line in text
            .lines()
            .map(|it| it.trim_start_matches('\u{feff}').trim())
            .filter(|it| !it.is_empty())
        {
            let json: Json = serde_json::from_str(line).unwrap_or_default();
            match json["custom_id"].as_str() {
                Some(_) if json.get("method").is_some() => {
                    return Err("it holds a batch’s requests, not its results".to_owned());
                }
                // A reply outranks the error of another try.
                Some(id) if results.outcomes.get(id).is_some_and(Result::is_ok) => {
                    results.receipt.unused += 1
                }
                Some(id) => _ = results.outcomes.insert(id.to_owned(), outcome(&json)),
                None => results.receipt.unreadable += 1,
            }
        }
        Some(results)
            .filter(|it| !it.outcomes.is_empty())
            .ok_or("no line of it is JSON with a “custom_id”".to_owned())
    }

    /// The outcome of a pending request, if a line has it.
    pub fn take(&mut self, id: &str) -> Option<Outcome> {
        let outcome = self.outcomes.remove(id);
        *match &outcome {
            Some(Ok(_)) => &mut self.receipt.replies,
            Some(Err(_)) => &mut self.receipt.errors,
            None => &mut self.receipt.missing,
        } += 1;
        outcome
    }

    pub fn receipt(self) -> Receipt {
        Receipt {
            unused: self.receipt.unused + self.outcomes.len(),
            ..self.receipt
        }
    }
}

fn outcome(line: &Json) -> Outcome {
    let response = &line["response"];
    let body = response.get("body").unwrap_or(response);
    let status = response["status_code"]
        .as_u64()
        .and_then(|it| u16::try_from(it).ok())
        .unwrap_or(200);
    let outcome = match status {
        _ if !line["error"].is_null() => Err(Failure::from_response(
            status,
            &json!({ "error": line["error"] }).to_string(),
        )),
        _ if body.is_null() => Err(Failure::new(
            FailureKind::Rejected,
            "The line holds no response.",
        )),
        200..300 => {
            let mut decoder = ReplyDecoder::default();
            decoder
                .feed(body.to_string().as_bytes())
                .and_then(|()| decoder.finish())
        }
        _ => Err(Failure::from_response(status, &body.to_string())),
    };
    outcome.map_err(|it| shortened(&it.message, MAX_MESSAGE_CHARACTERS))
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "Imported {} and {}.",
            counted(self.replies, "reply"),
            counted(self.errors, "error")
        )?;
        let notes = [
            (self.missing, "Requests still without a result"),
            (self.unused, "Lines that answer no pending request"),
            (self.unreadable, "Unreadable lines"),
        ];
        notes
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(out, " {what}: {}.", grouped(count)))
    }
}
