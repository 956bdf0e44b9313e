//! The reasons for which a job pauses itself.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::model::{Completion, Failure, FailureKind, Prompt};
use crate::store::StoreError;
use crate::wording::grouped;

/// This many endpoint errors in a row mean that the server is down, not unlucky.
const MAX_FAILURES_IN_A_ROW: usize = 10;

/// Why a job paused itself.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PauseReason {
    #[error("{} {failure}", match failure.kind {
        FailureKind::OutOfCredit => "The account is out of credit or quota. Add some, then resume.",
        FailureKind::Unauthorised => "The server refused the key. Correct it, then resume.",
        _ => "The server has no such model or path. Check the endpoint.",
    })]
    Refused { failure: Failure },
    #[error("{MAX_FAILURES_IN_A_ROW} requests in a row failed. The last error: {0}")]
    KeepsFailing(Failure),
    #[error(
        "The server cut the prompt: it read {} tokens of about {}.",
        grouped(read),
        grouped(sent)
    )]
    PromptCut { read: u64, sent: usize },
    #[error(
        "Saving failed, because {0}. Earlier replies are safe. Export now to keep the \
         latest too, or free some space and resume."
    )]
    Storage(StoreError),
    #[error("It has reached its cap of {} {}.", grouped(.0), .1)]
    CapReached(u64, &'static str),
}

#[derive(Default)]
pub struct FailureStreak(Cell<usize>);

impl PauseReason {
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
    pub fn note(&self, failure: Option<&Failure>) -> ControlFlow<PauseReason> {
        self.0.update(|length| failure.map_or(0, |_| length + 1));
        match failure {
            Some(failure) if self.0.get() >= MAX_FAILURES_IN_A_ROW => {
                Break(PauseReason::KeepsFailing(failure.clone()))
            }
            _ => Continue(()),
        }
    }
}
