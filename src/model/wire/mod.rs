//! Requests and replies as each dialect writes them.

mod anthropic;
mod azure;
mod openai;

use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{BaseUrl, Completion, Endpoint, Failure, NativeCall, Prompt};

/// The first is the default.
pub const DIALECTS: &[Dialect] = &[
    Dialect(&openai::OpenAi),
    Dialect(&anthropic::Anthropic),
    Dialect(&azure::Azure),
];

/// More calls than this in one reply are a model that has lost its way.
const MAX_CALLS: usize = 256;

pub type Headers = Vec<(&'static str, String)>;

pub trait Wire: Sync {
    /// Its name in stored settings and on the command line.
    fn key(&self) -> &'static str;

    fn label(&self) -> &'static str;

    /// Of a chat request, under the base URL.
    fn path(&self) -> &'static str;

    /// No more than are needed, since any other fails the CORS preflight of Gemini and Ollama.
    fn headers(&self, base_url: &BaseUrl, secret: Option<&str>) -> Headers;

    fn body(&self, request: &ChatRequest<'_>, is_streamed: bool) -> Json;

    /// Takes an event of a stream, or a whole reply.
    fn read(&self, json: &Json, reply: &mut PartialReply) -> Result<(), Failure>;

    fn batch_format(&self) -> &'static BatchFormat;

    /// The part of a reply's schema that it accepts. `None` if that would forbid a right reply.
    fn fit_schema(&self, schema: Json) -> Option<Json> {
        Some(schema)
    }

    /// For an API that requires a limit: the usual one, and one for servers that refuse that.
    fn default_token_limits(&self) -> Option<[u32; 2]> {
        None
    }

    fn takes_seed(&self) -> bool {
        true
    }

    /// Whether the first request should go alone, so that the others can read the cache.
    fn needs_warm_cache(&self) -> bool {
        false
    }
}

/// The API that a server speaks.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Dialect(&'static dyn Wire);

/// A prompt and the settings that go with it, less what the server refuses.
pub struct ChatRequest<'a> {
    pub endpoint: &'a Endpoint,
    pub prompt: &'a Prompt,
    pub temperature: Option<f64>,
    pub token_limit: Option<u32>,
    /// Whether the limit goes under the name that this server does not usually take.
    pub renames_limit: bool,
    pub schema: Option<Json>,
}

pub struct BatchFormat {
    pub extension: &'static str,
    /// What stands before the requests, between them and after them.
    pub frame: [&'static str; 3],
    pub max_requests: usize,
    pub max_bytes: usize,
    /// From an id and a body.
    pub request: fn(&str, Json) -> Json,
    /// The body of the reply in a line of results. `None` for a line of another format.
    pub result: fn(&Json) -> Option<Result<&Json, Failure>>,
}

/// A reply as far as it has come.
#[derive(Default)]
pub struct PartialReply {
    pub completion: Completion,
    /// Whether the text is whole, although the usage may still follow.
    pub has_finish_reason: bool,
    /// Whether the server has said that nothing follows.
    pub is_done: bool,
    /// The server's own number for each call.
    call_numbers: Vec<Option<u64>>,
}

impl PartialReply {
    /// A piece with a name begins a call, since some servers number every call 0, or not at all.
    fn add_to_call(&mut self, number: Option<u64>, name: &str, arguments: &str) {
        let calls = &mut self.completion.native_calls;
        let open = self
            .call_numbers
            .iter()
            .rposition(|it| number.is_none() || *it == number);
        let repeats_name = |call: &NativeCall| {
            call.name == name && serde_json::from_str::<Json>(&call.arguments).is_err()
        };
        match open.filter(|it| name.is_empty() || number.is_some() && repeats_name(&calls[*it])) {
            Some(index) => calls[index].arguments.push_str(arguments),
            None if name.is_empty() || calls.len() == MAX_CALLS => {}
            None => {
                calls.push(NativeCall {
                    name: name.to_owned(),
                    arguments: arguments.to_owned(),
                });
                self.call_numbers.push(number);
            }
        }
    }

    fn note_model(&mut self, name: &Json) {
        if let Some(name) = name.as_str().filter(|it| !it.is_empty()) {
            self.completion
                .served_model
                .get_or_insert_with(|| name.to_owned());
        }
    }
}

/// Adds a member to a request, if it has a value.
fn set(member: &str, value: Option<impl Into<Json>>, body: &mut Json) {
    if let Some(value) = value {
        body[member] = value.into();
    }
}

impl Dialect {
    pub fn from_key(key: &str) -> Option<Self> {
        DIALECTS.iter().copied().find(|it| it.key() == key)
    }
}

impl Deref for Dialect {
    type Target = dyn Wire;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl Default for Dialect {
    fn default() -> Self {
        DIALECTS[0]
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Debug for Dialect {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(self.key())
    }
}

impl From<Dialect> for &str {
    fn from(dialect: Dialect) -> Self {
        dialect.key()
    }
}

impl TryFrom<String> for Dialect {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        Self::from_key(&key).ok_or(format!("there is no dialect “{key}”"))
    }
}
