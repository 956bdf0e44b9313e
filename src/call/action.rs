//! What an assistant can do with a request.

use serde::{Deserialize, Serialize};

table! {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    Action: (&'static str, &'static str) {
        #[default]
        Call => ("call", "Call"),
        Ask => ("ask", "Ask"),
        Decline => ("decline", "Decline"),
    }
}

impl Action {
    /// Its name in records, links and exports.
    pub fn key(self) -> &'static str {
        self.row().0
    }

    pub fn label(self) -> &'static str {
        self.row().1
    }

    pub fn is_call(&self) -> bool {
        *self == Self::Call
    }
}

/// A question in the form that our prompt gives.
pub fn plain_ask(parameters: &[String]) -> String {
    format!("ASK: {}", parameters.join(", "))
}

pub const PLAIN_DECLINE: &str = "DECLINE: no tool on offer may serve this request";
