//! Every request that a project has made, with its reply. Nothing is ever taken out.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::template::Request;
use super::unit::Unit;
use crate::model::{Completion, Endpoint, Usage, estimate_tokens};
use crate::synthesis::domain::text::{Digest, Text};
use crate::synthesis::project::stage::Step;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub step: Step,
    /// The unit's place in the job, which outlasts changes to its inputs.
    pub slot: Digest,
    /// The slot and the inputs together.
    pub key: Digest,
    /// The pieces of the two messages, which the log holds once each.
    system: Vec<Digest>,
    user: Vec<Digest>,
    /// `None` if the server refused it.
    schema: Option<Digest>,
    pub responder: Responder,
    /// Or the endpoint's error.
    pub reply: Result<Completion, String>,
    pub was_prompt_cut: bool,
    /// As the server counted, or else estimated.
    pub usage: Usage,
}

/// Who answered, with which settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Responder {
    Live(Endpoint),
    /// Through a batch file.
    Batch(Endpoint),
    /// With the recording's own label.
    Recorded(String),
}

/// An exchange, and the pieces of its prompt that no earlier one had.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub number: usize,
    pub texts: Vec<Text>,
    pub exchange: Arc<Exchange>,
}

#[derive(Default)]
pub struct ExchangeLog {
    entries: Vec<Entry>,
    texts: HashMap<Digest, Text>,
    attempts: HashMap<Digest, Vec<Arc<Exchange>>>,
    keys_of_slot: HashMap<Digest, Vec<Digest>>,
    usage: Usage,
}

impl Exchange {
    pub fn new(
        unit: &Unit,
        request: &Request,
        responder: Responder,
        reply: Result<Completion, String>,
    ) -> Self {
        let digests = |texts: &[Text]| texts.iter().map(Text::digest).collect();
        let usage = reply.as_ref().map(|reply| {
            let written = estimate_tokens(reply.text.len() + reply.reasoning.len());
            reply.usage.unwrap_or(Usage::new(
                request.estimated_tokens() as u64,
                written as u64,
            ))
        });
        Self {
            step: unit.step,
            slot: unit.slot,
            key: unit.key,
            system: digests(&request.system),
            user: digests(&request.user),
            schema: Some(request.schema.digest()),
            responder,
            was_prompt_cut: false,
            usage: usage.unwrap_or_default(),
            reply,
        }
    }

    pub fn without_schema(self) -> Self {
        Self {
            schema: None,
            ..self
        }
    }

    pub fn had_schema(&self) -> bool {
        self.schema.is_some()
    }
}

impl Responder {
    /// Such as `live: gpt-4o`.
    pub fn label(&self) -> String {
        match self {
            Self::Live(endpoint) => format!("live: {}", endpoint.model),
            Self::Batch(endpoint) => format!("recorded: {}, by batch", endpoint.model),
            Self::Recorded(label) => format!("recorded: {label}"),
        }
    }

    pub fn settings(&self) -> Option<String> {
        let (Self::Live(endpoint) | Self::Batch(endpoint)) = self else {
            return None;
        };
        let or_default =
            |setting: Option<String>| setting.unwrap_or("the server’s default".to_owned());
        Some(format!(
            "{}, temperature {}, token limit {}",
            endpoint.base_url.host(),
            or_default(endpoint.temperature.map(|it| it.to_string())),
            or_default(endpoint.token_limit.map(|it| it.to_string())),
        ))
    }
}

impl ExchangeLog {
    /// Returns what must be saved.
    pub fn record(&mut self, request: &Request, exchange: Exchange) -> Entry {
        let is_new = |text: &&Text| !self.texts.contains_key(&text.digest());
        let entry = Entry {
            number: self
                .entries
                .last()
                .map_or(0, |it| it.number.saturating_add(1)),
            texts: request.texts().filter(is_new).cloned().collect(),
            exchange: Arc::new(exchange),
        };
        self.extend([entry.clone()]);
        entry
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }

    pub fn tokens(&self) -> u64 {
        self.usage.total()
    }

    /// The requests made for one unit, oldest first.
    pub fn attempts(&self, key: Digest) -> &[Arc<Exchange>] {
        self.attempts.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The keys that a slot has had, newest first.
    pub fn keys_of(&self, slot: Digest) -> impl Iterator<Item = Digest> {
        self.keys_of_slot
            .get(&slot)
            .into_iter()
            .flatten()
            .rev()
            .copied()
    }

    /// The request exactly as it was sent.
    pub fn request(&self, exchange: &Exchange) -> Request {
        let text = |digest: &Digest| {
            self.texts
                .get(digest)
                .cloned()
                .unwrap_or_else(|| "[not saved]".into())
        };
        Request {
            system: exchange.system.iter().map(text).collect(),
            user: exchange.user.iter().map(text).collect(),
            schema: exchange.schema.as_ref().map_or_else(|| "".into(), text),
        }
    }
}

impl Extend<Entry> for ExchangeLog {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        for entry in entries {
            let exchange = &entry.exchange;
            self.texts
                .extend(entry.texts.iter().map(|it| (it.digest(), it.clone())));
            self.attempts
                .entry(exchange.key)
                .or_default()
                .push(Arc::clone(exchange));
            let keys = self.keys_of_slot.entry(exchange.slot).or_default();
            keys.retain(|key| *key != exchange.key);
            keys.push(exchange.key);
            self.usage = [self.usage, exchange.usage].into_iter().sum();
            self.entries.push(entry);
        }
    }
}
