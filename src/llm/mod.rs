//! Asking a language model. The network and the clock are passed in.

mod connection;
mod decoder;
mod endpoint;
mod failure;
mod live;
mod preset;
mod retry;
mod transport;
mod wire;

use serde::{Deserialize, Serialize};

pub use connection::Diagnosis;
pub use decoder::ReplyDecoder;
pub use endpoint::{ApiKey, BaseUrl, Endpoint, EndpointForm, SettingError};
pub use failure::{Failure, FailureKind};
pub use live::LiveModel;
pub use preset::{PRESETS, Preset};
pub use retry::{Retry, backoff};
pub use transport::{Clock, HttpRequest, HttpResponse, NetworkError, Transport};

/// A rough average for English and JSON.
const CHARACTERS_PER_TOKEN: usize = 4;

#[allow(async_fn_in_trait, reason = "futures stay on the browser's one thread")]
pub trait Model {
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
    pub reply_schema: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    /// Reasoning that the server sent apart from the text.
    pub reasoning: String,
    /// Whether the token limit ended the reply.
    pub is_cut_off: bool,
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub prompt_tokens: usize,
    pub completion_tokens: usize,
}

pub fn estimate_tokens(characters: usize) -> usize {
    characters.div_ceil(CHARACTERS_PER_TOKEN)
}

impl Usage {
    pub fn total(self) -> u64 {
        (self.prompt_tokens as u64).saturating_add(self.completion_tokens as u64)
    }
}

impl Prompt {
    pub fn estimated_tokens(&self) -> usize {
        estimate_tokens(self.system.chars().count() + self.user.chars().count())
    }

    /// Whether the server read far less than was sent, as Ollama does in silence.
    pub fn was_cut(&self, usage: Usage) -> bool {
        // No context window is smaller, so a lower count is a server that does not really count.
        const SMALLEST_WINDOW: usize = 256;
        let (read, sent) = (usage.prompt_tokens, self.estimated_tokens());
        // A count that stops at a usual window size is telling at a smaller shortfall.
        let stops_at_window = (8..=20).any(|power| read.abs_diff(1 << power) <= 4);
        let least_percent = if stops_at_window { 75 } else { 55 };
        read >= SMALLEST_WINDOW && read < sent.saturating_mul(least_percent) / 100
    }
}
