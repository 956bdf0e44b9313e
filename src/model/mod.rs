//! Asking a language model. The network and the clock are passed in.

mod base_url;
pub mod batch;
mod connection;
mod decoder;
mod endpoint;
mod failure;
mod key;
mod live;
mod provider;
mod quirks;
mod retry;
mod transport;
mod usage;
mod wire;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use base_url::BaseUrl;
pub use connection::Diagnosis;
pub use decoder::ReplyDecoder;
pub use endpoint::{Dialect, Endpoint, EndpointForm, SettingError};
pub use failure::{Failure, FailureKind};
pub use key::ApiKey;
pub use live::LiveModel;
pub use provider::{PROVIDERS, Provider};
pub use retry::{Retry, backoff};
pub use transport::{Clock, HttpRequest, HttpResponse, NetworkError, Transport};
pub use usage::{Prices, Usage};

/// A rough average for English and JSON.
const CHARACTERS_PER_TOKEN: usize = 4;

#[allow(async_fn_in_trait, reason = "futures stay on the browser's one thread")]
pub trait Model {
    /// Waits until another request is allowed.
    async fn await_turn(&self) {}

    /// One attempt. `on_progress` sees the reply so far.
    async fn complete(
        &self,
        prompt: &Prompt,
        on_progress: impl FnMut(&Completion),
    ) -> Result<Completion, Failure>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    /// A JSON schema for the reply, for servers that can enforce one.
    pub reply_schema: Option<Json>,
    /// How many bytes at the start of `system` other prompts share.
    pub shared_length: usize,
    pub tools: Vec<NativeTool>,
}

/// A function that the server offers the model through its own API.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NativeTool {
    pub name: String,
    pub description: String,
    pub parameters: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NativeCall {
    pub name: String,
    /// Meant to be JSON.
    pub arguments: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    /// Reasoning that the server sent apart from the text.
    pub reasoning: String,
    /// Whether the token limit ended the reply.
    pub is_cut_off: bool,
    pub usage: Option<Usage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub native_calls: Vec<NativeCall>,
    /// Whether the server refused the temperature, and was asked without.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacked_temperature: bool,
}

pub fn estimate_tokens(characters: usize) -> usize {
    characters.div_ceil(CHARACTERS_PER_TOKEN)
}

impl Prompt {
    pub fn estimated_tokens(&self) -> usize {
        // Servers rewrite native tools in a form that can be half as long as their JSON.
        let tools = self
            .tools
            .iter()
            .map(|it| it.description.len() + it.parameters.to_string().len());
        estimate_tokens(
            self.system.chars().count() + self.user.chars().count() + tools.sum::<usize>() / 2,
        )
    }

    /// Whether the server read far less than was sent, as Ollama does in silence.
    pub fn was_cut(&self, usage: Usage) -> bool {
        // No context window is smaller, so a lower count is a server that does not really count.
        const SMALLEST_WINDOW: u64 = 256;
        let (read, sent) = (usage.prompt_tokens, self.estimated_tokens() as u64);
        // A count that stops at a usual window size is telling at a smaller shortfall.
        let stops_at_window = (8..=20).any(|power| read.abs_diff(1 << power) <= 4);
        let least_percent = if stops_at_window { 75 } else { 55 };
        read >= SMALLEST_WINDOW && read < sent.saturating_mul(least_percent) / 100
    }
}
