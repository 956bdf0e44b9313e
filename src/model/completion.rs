//! What a model answers.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::Usage;

pub const MAX_REPLY_BYTES: usize = 4 << 20;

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
    #[serde(default, skip_serializing_if = "Not::not")]
    pub lacked_temperature: bool,
    /// Whether the prompt's JSON schema was left out.
    #[serde(skip)]
    pub lacked_schema: bool,
    /// The model that the server says it used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_model: Option<String>,
    /// What the server said of a native call that it could not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub malformed_call: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NativeCall {
    pub name: String,
    /// Meant to be JSON.
    pub arguments: String,
}

impl Completion {
    pub fn from_text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// In bytes.
    pub fn length(&self) -> usize {
        let calls = self
            .native_calls
            .iter()
            .map(|it| it.name.len() + it.arguments.len());
        self.text.len() + self.reasoning.len() + calls.sum::<usize>()
    }
}
