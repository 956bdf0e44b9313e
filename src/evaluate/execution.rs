//! Asking a model for a run's pending samples, and saving each reply as it arrives.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Archive, Replies, Reply, Run, Scope, Template};
use crate::dataset::Dataset;
use crate::job::{Control, Ending};
use crate::llm::{Clock, Failure, FailureKind, Model, Retry};
use crate::store::{Store, StoreError};
use crate::wording::grouped;

/// This many endpoint errors in a row mean that the server is down, not unlucky.
const MAX_FAILURES_IN_A_ROW: usize = 10;

pub enum Event {
    /// The replies in the store, which another tab may have added to, and how many are pending.
    Started(Replies, usize),
    Replied(usize, Reply),
    Retrying(Retry),
}

/// Why a run paused itself.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Halt {
    #[error("{} {failure}", match failure.kind {
        FailureKind::OutOfCredit => "The account is out of credit or quota. Add some, then resume.",
        FailureKind::Unauthorised => "The server refused the key. Correct it, then resume.",
        _ => "The server has no such model or path. Check the endpoint.",
    })]
    Refused { failure: Failure },
    #[error("{MAX_FAILURES_IN_A_ROW} samples in a row failed. The last error: {0}")]
    KeepsFailing(Failure),
    #[error(
        "The server cut the prompt: it read {} tokens of about {}.",
        grouped(read),
        grouped(sent)
    )]
    PromptCut { read: usize, sent: usize },
    #[error(
        "Saving failed, because {0}. Earlier replies are safe. Export the run now to keep the \
         latest too, or free some space and resume."
    )]
    Storage(StoreError),
}

pub struct Execution<'a, M, S, C> {
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    pub template: &'a Template,
    pub concurrency: usize,
    pub model: &'a M,
    pub archive: &'a Archive<S>,
    pub clock: &'a C,
    pub control: &'a Control,
    /// Replies that the store has not taken. They outlive the execution, so that resuming saves
    /// them and does not pay for them again.
    pub unsaved: &'a RefCell<Replies>,
}

impl<M: Model, S: Store, C: Clock> Execution<'_, M, S, C> {
    pub async fn execute(&self, scope: Scope, on_event: impl Fn(Event)) -> Ending<Halt> {
        let replies = match self.catch_up().await {
            Ok(replies) => replies,
            Err(error) => return Ending::Halted(Halt::Storage(error)),
        };
        let pending = self.run.pending(&replies, scope);
        let (total, asked) = (pending.len(), Cell::new(0));
        on_event(Event::Started(replies, total));
        let failures_in_a_row = Cell::new(0);
        let work = async |sample| {
            asked.set(asked.get() + 1);
            match self.ask(sample, &on_event).await? {
                None => failures_in_a_row.set(0),
                Some(failure) => {
                    failures_in_a_row.set(failures_in_a_row.get() + 1);
                    if failures_in_a_row.get() >= MAX_FAILURES_IN_A_ROW && asked.get() < total {
                        return Break(Halt::KeepsFailing(failure));
                    }
                }
            }
            Continue(())
        };
        self.control.run(pending, self.concurrency, work).await
    }

    async fn catch_up(&self) -> Result<Replies, StoreError> {
        let unsaved = self.unsaved.borrow().clone();
        self.archive
            .save_run(self.dataset, self.run, &unsaved)
            .await?;
        self.unsaved.borrow_mut().clear();
        self.archive.replies(self.run).await
    }

    /// Asks for one sample and saves the result. Continues with its endpoint error, if any.
    async fn ask(
        &self,
        index: usize,
        on_event: &impl Fn(Event),
    ) -> ControlFlow<Halt, Option<Failure>> {
        let prompt = self
            .template
            .prompt_for(self.dataset, &self.dataset.samples[index]);
        let on_retry = |retry| on_event(Event::Retrying(retry));
        let (reply, flow) = match self
            .control
            .ask(self.model, self.clock, &prompt, index, on_retry)
            .await
        {
            None => return Continue(None),
            Some(Err(failure)) if failure.stops_everything() => {
                return Break(Halt::Refused { failure });
            }
            Some(Err(failure)) => (
                Reply::Failed(failure.message.clone()),
                Continue(Some(failure)),
            ),
            Some(Ok(completion)) => match completion.usage {
                Some(usage) if prompt.was_cut(usage) && !self.run.accepts_cut_prompts => {
                    let (read, sent) = (usage.prompt_tokens, prompt.estimated_tokens());
                    (
                        Reply::ToCutPrompt(completion),
                        Break(Halt::PromptCut { read, sent }),
                    )
                }
                _ => (Reply::Received(completion), Continue(None)),
            },
        };
        self.unsaved.borrow_mut().insert(index, reply.clone());
        let saved = self.archive.save_reply(self.run, index, &reply).await;
        on_event(Event::Replied(index, reply));
        if let Err(error) = saved {
            return Break(Halt::Storage(error));
        }
        self.unsaved.borrow_mut().remove(&index);
        flow
    }
}
