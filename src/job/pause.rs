//! The reasons for which a job pauses itself.

use crate::language::with_commas;
use crate::model::{Completion, ConnectError, Failure, FailureKind, Prompt};
use crate::store::StoreError;

/// This many endpoint errors in a row mean that the server is down, not unlucky.
const MAX_FAILURES_IN_A_ROW: usize = 10;

/// Why a job paused itself.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PauseReason {
    #[error("{} {}", match .0.kind {
        FailureKind::OutOfCredit => "The account is out of credit or quota. Add some, then resume.",
        FailureKind::Unauthorised => "The server refused the key. Correct it, then resume.",
        FailureKind::BadSetting => "The server refused a setting. Change it, then resume.",
        FailureKind::Redirected => "The server redirects to another address. Enter that address as the base URL, then resume.",
        _ => "The server has no such model or path. Check the endpoint.",
    }, .0)]
    Refused(Failure),
    #[error(transparent)]
    NotConnected(#[from] ConnectError),
    #[error("It is under way elsewhere. Pause it there first.")]
    UnderWayElsewhere,

    #[error("{MAX_FAILURES_IN_A_ROW} requests in a row failed. The last error: {0}")]
    KeepsFailing(Failure),
    #[error(
        "The server cut the prompt: it read {} tokens of about {}.",
        with_commas(read),
        with_commas(sent)
    )]
    PromptCut { read: u64, sent: usize },
    #[error(
        "The server’s model changed from {from} to {to}. A score over both would describe neither, so replies from {to} are held back."
    )]
    ModelChanged { from: String, to: String },
    #[error("Saving failed, because {0}. Earlier replies are safe.")]
    Storage(#[from] StoreError),

    #[error("It has reached its cap of {} {}.", with_commas(.0), .1)]
    CapReached(u64, &'static str),
    #[error("“{0}” failed, and everything after it would be built on a tree with a gap.")]
    BrokenTree(String),
}

#[derive(Default)]
pub struct FailureStreak(usize);

impl PauseReason {
    /// Whether the endpoint's settings are the place to mend it.
    pub fn blames_endpoint(&self) -> bool {
        matches!(
            self,
            Self::Refused(_)
                | Self::KeepsFailing(_)
                | Self::NotConnected(ConnectError::NoModel | ConnectError::NeedsKey(_))
        )
    }

    pub fn if_prompt_cut(prompt: &Prompt, reply: &Completion) -> Option<Self> {
        let usage = reply.usage.filter(|it| prompt.was_cut(*it))?;
        Some(Self::PromptCut {
            read: usage.prompt_tokens,
            sent: prompt.estimated_tokens(),
        })
    }
}

impl FailureStreak {
    /// Takes a request's failure, or `None` for a success.
    pub fn note(&mut self, failure: Option<&Failure>) -> Option<PauseReason> {
        self.0 = failure.map_or(0, |_| self.0 + 1);
        let last = failure.filter(|_| self.0 >= MAX_FAILURES_IN_A_ROW);
        last.cloned().map(PauseReason::KeepsFailing)
    }
}
