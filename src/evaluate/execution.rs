//! Asking a model for a run's pending samples, and saving each reply as it arrives.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Replies, Reply, Run, RunStore, Scope, Template};
use crate::dataset::Dataset;
use crate::job::{Control, Ending, FailureStreak, PauseReason};
use crate::model::{Clock, Failure, Model, Retry};
use crate::store::{Store, StoreError};

pub enum Event {
    /// The replies in the store, which another tab may have added to, and how many are pending.
    Started(Replies, usize),
    Replied(usize, Reply),
    Retrying(Retry),
}

pub struct Execution<'a, M, S, C> {
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    pub template: &'a Template,
    pub concurrency: usize,
    pub model: &'a M,
    pub archive: &'a RunStore<S>,
    pub clock: &'a C,
    pub control: &'a Control,
    /// Replies that the store has not taken. They outlive the execution, so that resuming saves
    /// them and does not pay for them again.
    pub unsaved: &'a RefCell<Replies>,
}

impl<M: Model, S: Store, C: Clock> Execution<'_, M, S, C> {
    pub async fn execute(&self, scope: Scope, on_event: impl Fn(Event)) -> Ending<PauseReason> {
        let replies = match self.catch_up().await {
            Ok(replies) => replies,
            Err(error) => return Ending::Halted(PauseReason::Storage(error)),
        };
        let pending = self.run.pending(&replies, scope);
        let (total, asked) = (pending.len(), Cell::new(0));
        on_event(Event::Started(replies, total));
        let streak = FailureStreak::default();
        let work = async |sample| {
            asked.set(asked.get() + 1);
            let flow = streak.note(self.ask(sample, &on_event).await?.as_ref());
            // With nothing left to ask, the run has finished and not paused.
            if asked.get() < total {
                flow
            } else {
                Continue(())
            }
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
    ) -> ControlFlow<PauseReason, Option<Failure>> {
        let prompt = self.run.prompt(self.template, self.dataset, index);
        let on_retry = |retry| on_event(Event::Retrying(retry));
        let (reply, flow) = match self
            .control
            .ask(self.model, self.clock, &prompt, index, on_retry)
            .await
        {
            None => return Continue(None),
            Some(Err(failure)) if failure.stops_everything() => {
                return Break(PauseReason::Refused { failure });
            }
            Some(Err(failure)) => (
                Reply::Failed(failure.message.clone()),
                Continue(Some(failure)),
            ),
            Some(Ok(completion)) => {
                let (reply, halt) = self.run.reply(self.dataset, index, &prompt, completion);
                (reply, halt.map_or(Continue(None), Break))
            }
        };
        self.unsaved.borrow_mut().insert(index, reply.clone());
        let saved = self.archive.save_reply(self.run, index, &reply).await;
        on_event(Event::Replied(index, reply));
        if let Err(error) = saved {
            return Break(PauseReason::Storage(error));
        }
        self.unsaved.borrow_mut().remove(&index);
        flow
    }
}
