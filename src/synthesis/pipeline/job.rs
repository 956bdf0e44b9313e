//! Sending a pipeline's tasks, and saving each reply as it arrives.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};

use super::store::ProjectStore;
use super::{Pipeline, Task};
use crate::job::{Control, Ending, FailureStreak, PauseReason};
use crate::model::{Clock, Completion, Failure, Model, Prompt, Retry};
use crate::store::{Store, StoreError};
use crate::synthesis::engine::log::{Entry, Exchange, Responder};
use crate::synthesis::project::stage::{Stage, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// This stage and all before it.
    Through(Stage),
    /// A single request, to see what a batch would give.
    TryOne,
}

pub enum Event<'a> {
    Sent(&'a Task),
    Saved,
    Retrying(Retry),
}

/// A model in one of its two parts: writing, or checking.
pub struct Agent<M> {
    model: M,
    responder: Responder,
    refuses_schemas: Cell<bool>,
}

pub struct Runner<'a, M, S, C> {
    /// Never borrowed across an await, so that a page can read it and edit it meanwhile.
    pub pipeline: &'a RefCell<Pipeline>,
    pub writer: &'a Agent<M>,
    pub verifier: &'a Agent<M>,
    pub concurrency: usize,
    pub shelf: ProjectStore<'a, S>,
    pub clock: &'a C,
    pub control: &'a Control,
    /// What the store has not taken. Resuming saves it, and does not pay for it again.
    pub unsaved: &'a RefCell<Vec<Entry>>,
}

/// The requests that the log does not hold yet, and their estimated tokens.
#[derive(Default)]
struct UnderWay(Cell<(usize, usize)>);

impl<M> Agent<M> {
    pub fn new(model: M, responder: Responder) -> Self {
        Self {
            model,
            responder,
            refuses_schemas: Cell::new(false),
        }
    }
}

impl<M: Model, S: Store, C: Clock> Runner<'_, M, S, C> {
    pub async fn run(&self, goal: Goal, on_event: impl Fn(Event<'_>)) -> Ending<PauseReason> {
        if let Err(error) = self.save_backlog().await {
            return Ending::Halted(PauseReason::Storage(error));
        }
        let (streak, under_way) = (FailureStreak::default(), UnderWay::default());
        loop {
            let (stage, limit) = match goal {
                Goal::Through(stage) => (stage, usize::MAX),
                Goal::TryOne => (Stage::Splits, 1),
            };
            let tasks = self.pipeline.borrow_mut().tasks(stage);
            if tasks.is_empty() {
                return Ending::Finished;
            }
            let work = async |task: Task| {
                self.admit(&task, &under_way)?;
                on_event(Event::Sent(&task));
                self.perform(&task, &streak, &under_way, &on_event).await
            };
            let ending = self
                .control
                .run(tasks.into_iter().take(limit), self.concurrency, work)
                .await;
            if ending != Ending::Finished || goal == Goal::TryOne {
                return ending;
            }
        }
    }

    async fn save_backlog(&self) -> Result<(), StoreError> {
        let (project, entries) = (
            self.pipeline.borrow().project().clone(),
            self.unsaved.borrow().clone(),
        );
        self.shelf.save(&project, &entries).await?;
        self.unsaved.borrow_mut().clear();
        Ok(())
    }

    fn admit(&self, task: &Task, under_way: &UnderWay) -> ControlFlow<PauseReason> {
        let (pipeline, (requests, tokens)) = (self.pipeline.borrow(), under_way.0.get());
        let (cap, log) = (pipeline.project().cap, pipeline.log());
        let (requests, tokens) = (requests + 1, tokens + task.request.estimated_tokens());
        let totals = [
            (
                cap.requests,
                (log.entries().len() + requests) as u64,
                "requests",
            ),
            (
                cap.tokens,
                log.tokens().saturating_add(tokens as u64),
                "tokens",
            ),
        ];
        for (cap, total, unit) in totals {
            if let Some(cap) = cap.filter(|it| total > *it) {
                return Break(PauseReason::CapReached(cap, unit));
            }
        }
        under_way.0.set((requests, tokens));
        Continue(())
    }

    async fn perform(
        &self,
        task: &Task,
        streak: &FailureStreak,
        under_way: &UnderWay,
        on_event: &impl Fn(Event<'_>),
    ) -> ControlFlow<PauseReason> {
        let agent = if task.unit.step == Step::Verdict {
            self.verifier
        } else {
            self.writer
        };
        let mut prompt = task.request.prompt();
        let outcome = self.ask(agent, &mut prompt, task, on_event).await;
        under_way.leave(task);
        let outcome = match outcome {
            None => return Continue(()),
            Some(Err(failure)) if failure.stops_everything() => {
                return Break(PauseReason::Refused { failure });
            }
            Some(outcome) => outcome,
        };
        let cut = outcome
            .as_ref()
            .ok()
            .and_then(|reply| PauseReason::if_prompt_cut(&prompt, reply));
        let flow = streak.note(outcome.as_ref().err());
        let mut exchange = Exchange::new(
            &task.unit,
            &task.request,
            agent.responder.clone(),
            outcome.map_err(|it| it.message),
        );
        exchange.was_prompt_cut = cut.is_some();
        if prompt.reply_schema.is_none() {
            exchange = exchange.without_schema();
        }
        let entry = self.pipeline.borrow_mut().record(task, exchange);
        let (id, accepts_cuts) = {
            let pipeline = self.pipeline.borrow();
            (
                pipeline.project().id.clone(),
                pipeline.project().edits.accepts_cut_prompts,
            )
        };
        self.unsaved.borrow_mut().push(entry.clone());
        if let Err(error) = self.shelf.save_entry(&id, &entry).await {
            return Break(PauseReason::Storage(error));
        }
        self.unsaved
            .borrow_mut()
            .retain(|it| it.number != entry.number);
        on_event(Event::Saved);
        cut.filter(|_| !accepts_cuts).map_or(flow, Break)
    }

    /// Takes the schema out of the prompt if the server will not have it.
    async fn ask(
        &self,
        agent: &Agent<M>,
        prompt: &mut Prompt,
        task: &Task,
        on_event: &impl Fn(Event<'_>),
    ) -> Option<Result<Completion, Failure>> {
        let seed = task.unit.key.below(1 << 30);
        let on_retry = |retry| on_event(Event::Retrying(retry));
        if !agent.refuses_schemas.get() {
            let outcome = self
                .control
                .ask(&agent.model, self.clock, prompt, seed, on_retry)
                .await?;
            if !outcome.as_ref().is_err_and(Failure::may_blame_schema) {
                return Some(outcome);
            }
        }
        prompt.reply_schema = None;
        let outcome = self
            .control
            .ask(&agent.model, self.clock, prompt, seed, on_retry)
            .await?;
        agent.refuses_schemas.update(|it| it || outcome.is_ok());
        Some(outcome)
    }
}

impl UnderWay {
    fn leave(&self, task: &Task) {
        self.0
            .update(|(requests, tokens)| (requests - 1, tokens - task.request.estimated_tokens()));
    }
}
