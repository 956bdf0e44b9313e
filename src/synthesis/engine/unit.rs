//! A unit of work is one question to the model.

use std::sync::Arc;

use super::{PROMPT_BUDGET_TOKENS, Request};
use crate::language::with_commas;
use crate::synthesis::domain::Digest;
use crate::synthesis::project::Step;

/// A reply that cannot be used is asked for again, with the problem, until there are this many.
pub const MAX_ATTEMPTS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub step: Step,
    /// What it is about, such as a scenario's or a person's name.
    pub subject: Arc<str>,
    pub slot: Digest,
    /// Under which its replies are logged.
    pub key: Digest,
    /// Of its present inputs. It differs from `key` where an earlier reply stands for them.
    pub own_key: Digest,
    /// Whether the user has just asked for it by itself.
    pub is_wanted: bool,
    pub state: UnitState,
    /// The key of an earlier reply, which stands in until this unit is redone.
    pub stale: Option<Digest>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UnitState {
    /// With what had to be mended, if no reply was flawless.
    Done(Option<String>),
    Ready(Request),
    /// For a unit that it must see first.
    Waiting,
    Failed(Fault),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("Endpoint error. {0}")]
    Endpoint(String),
    #[error("The token limit cut the reply off. Raise it in the endpoint’s settings, then retry.")]
    CutOff,
    #[error("The server read only part of the prompt. Raise its context length, then retry.")]
    PromptCut,
    #[error("None of {MAX_ATTEMPTS} replies could be used. The last one failed because {0}.")]
    Unusable(String),
    #[error(
        "The prompt has about {} tokens, over the budget of {}, and was not sent.",
        with_commas(.0), with_commas(PROMPT_BUDGET_TOKENS)
    )]
    OverBudget(usize),
}

impl Unit {
    /// Of the reply that the project shows for it.
    pub(crate) fn key_in_use(&self) -> Digest {
        self.stale.unwrap_or(self.key)
    }

    /// Whether a request is still to be made for it.
    pub fn is_open(&self) -> bool {
        matches!(self.state, UnitState::Ready(_) | UnitState::Waiting)
    }

    pub fn is_done(&self) -> bool {
        matches!(self.state, UnitState::Done(_))
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.state {
            UnitState::Failed(fault) => Some(fault),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        format!("{} · {}", self.step.title(), self.subject)
    }
}
