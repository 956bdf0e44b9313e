//! Requests and replies as each dialect writes them.

pub mod anthropic;
pub mod openai;

use serde_json::Value as Json;

use super::quirks::Quirks;
use super::{ApiKey, Completion, Dialect, Endpoint, HttpRequest, NativeCall, Prompt, Provider};

/// More calls than this in one reply are a model that has lost its way.
const MAX_CALLS: usize = 256;

/// A reply as far as it has come.
#[derive(Default)]
pub struct Partial {
    pub completion: Completion,
    /// Whether the text is whole, although the usage may still follow.
    pub has_finish_reason: bool,
    /// Whether the server has said that nothing follows.
    pub is_done: bool,
    /// The server's own number for each call.
    call_numbers: Vec<Option<u64>>,
}

impl Partial {
    pub fn length(&self) -> usize {
        let Completion {
            text,
            reasoning,
            native_calls,
            ..
        } = &self.completion;
        text.len()
            + reasoning.len()
            + native_calls
                .iter()
                .map(|it| it.name.len() + it.arguments.len())
                .sum::<usize>()
    }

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
}

pub fn chat_request(
    endpoint: &Endpoint,
    key: Option<&ApiKey>,
    prompt: &Prompt,
    quirks: Quirks,
) -> HttpRequest {
    let (path, mut body) = match endpoint.dialect {
        Dialect::Anthropic => ("messages", anthropic::body(endpoint, prompt)),
        Dialect::OpenAi | Dialect::Azure => (
            "chat/completions",
            openai::streaming_body(endpoint, prompt, quirks),
        ),
    };
    if let Some(members) = body.as_object_mut().filter(|_| quirks.refuses_temperature) {
        members.shift_remove("temperature");
    }
    let mut headers = headers(endpoint, key);
    headers.push(("Content-Type", "application/json".to_owned()));
    HttpRequest {
        url: endpoint.base_url.join(path),
        headers,
        body: Some(body.to_string()),
    }
}

pub fn models_request(endpoint: &Endpoint, key: Option<&ApiKey>) -> HttpRequest {
    HttpRequest {
        url: endpoint.base_url.join("models"),
        headers: headers(endpoint, key),
        body: None,
    }
}

/// `None` if the body is no list of models.
pub fn model_names(body: &str) -> Option<Vec<String>> {
    let json: Json = serde_json::from_str(body).ok()?;
    // Ollama with no models sends null.
    let models = json.get("data")?.as_array().into_iter().flatten();
    let mut names: Vec<_> = models
        .filter_map(|it| Some(it["id"].as_str()?.to_owned()))
        .collect();
    names.sort_unstable();
    Some(names)
}

/// Any header beyond these fails the CORS preflight of Gemini and Ollama.
fn headers(endpoint: &Endpoint, key: Option<&ApiKey>) -> Vec<(&'static str, String)> {
    let secret = key.and_then(|it| it.reveal_to(&endpoint.base_url));
    let mut headers = Vec::from_iter(secret.map(|it| match endpoint.dialect {
        Dialect::OpenAi => ("Authorization", format!("Bearer {it}")),
        Dialect::Anthropic => ("x-api-key", it.to_owned()),
        Dialect::Azure => ("api-key", it.to_owned()),
    }));
    if endpoint.dialect == Dialect::Anthropic || provider(endpoint) == "Anthropic" {
        headers.push(("anthropic-version", "2023-06-01".to_owned()));
        headers.push((
            "anthropic-dangerous-direct-browser-access",
            "true".to_owned(),
        ));
    }
    headers
}

fn provider(endpoint: &Endpoint) -> &'static str {
    Provider::of(&endpoint.base_url).map_or("", |provider| provider.name)
}
