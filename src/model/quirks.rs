//! What a server has turned out to refuse.

use super::{Dialect, Endpoint, Failure, FailureKind};

/// These mean that the limit's size is at fault, and not its name.
const SIZE_SIGNS: [&str; 7] = [
    "too large",
    "at most",
    "maximum",
    "context",
    "range",
    "exceed",
    "less than",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks {
    pub refuses_temperature: bool,
    /// It wants `max_completion_tokens` for `max_tokens`, or the other way round.
    pub renames_limit: bool,
}

impl Quirks {
    /// The quirks with which a refused request is worth sending again.
    pub fn after(self, failure: &Failure, endpoint: &Endpoint) -> Option<Self> {
        let message = failure.message.to_lowercase();
        let names = |signs: &[&str]| {
            failure.kind == FailureKind::Rejected && signs.iter().any(|it| message.contains(it))
        };
        let can_rename = endpoint.token_limit.is_some() && endpoint.dialect != Dialect::Anthropic;
        let learned = self.with(Self {
            refuses_temperature: endpoint.temperature.is_some() && names(&["temperature"]),
            renames_limit: can_rename
                && names(&["max_tokens", "max_completion_tokens"])
                && !names(&SIZE_SIGNS),
        });
        (learned != self).then_some(learned)
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            refuses_temperature: self.refuses_temperature || other.refuses_temperature,
            renames_limit: self.renames_limit || other.renames_limit,
        }
    }
}
