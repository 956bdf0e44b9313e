//! Long work that asks a model. A run and a synthesis project are both a [`Job`], and a
//! [`Session`] starts, pauses and resumes either, in the page or in a terminal.
//!
//! A session holds no state worth saving. A job derives its tasks from its saved results, so
//! resuming is just running again.

mod batch;
mod control;
mod pause;
mod sending;
mod session;
mod status;

use std::cell::RefCell;

pub use pause::PauseReason;
pub use session::Session;
pub use status::{Activity, Ending, JobStatus, Progress};

use crate::model::{Completion, ModelSpec, Prompt};
use crate::store::{Store, StoreChange, StoreResult};

#[allow(async_fn_in_trait, reason = "futures stay on one thread")]
pub trait Job: Sized {
    /// One request.
    type Task: Clone;
    /// How far to go.
    type Goal: Copy;

    const EVERYTHING: Self::Goal;

    /// What its lock is called.
    fn id(&self) -> &str;

    /// The key of the record of its settings. `None` for a job that is never stored.
    fn key(&self) -> Option<String>;

    fn settings_record(&self) -> StoreResult<String>;

    /// Saves it in a store that lacks it.
    async fn save_whole(job: &RefCell<Self>, store: &impl Store) -> StoreResult;

    /// Takes in what another tab has stored.
    async fn catch_up(_job: &RefCell<Self>, _store: &impl Store) -> StoreResult {
        Ok(())
    }

    fn model(&self) -> Option<ModelSpec>;

    fn set_model(&mut self, model: ModelSpec);

    fn can_change_model(&self) -> bool {
        true
    }

    /// How to give its model room for a longer prompt.
    fn context_advice(&self) -> &'static str {
        let model = self.model();
        model
            .as_ref()
            .and_then(ModelSpec::endpoint)
            .map_or("", |it| it.base_url.context_advice())
    }

    /// The model for one task, where the job's own is `model`.
    fn model_for(&self, _task: &Self::Task, model: &ModelSpec) -> ModelSpec {
        model.clone()
    }

    /// Whether each request so far was answered, or else failed.
    fn were_answered(&self) -> impl Iterator<Item = bool>;

    /// What can be sent once `round` earlier rounds have ended. With nothing, the goal is reached.
    fn tasks(&mut self, goal: Self::Goal, round: usize) -> Vec<Self::Task>;

    /// How much of the goal needs no task.
    fn done_before(&self, _goal: Self::Goal) -> usize {
        0
    }

    fn prompt(&self, task: &Self::Task) -> Prompt;

    /// Whether this task may go out, with this much under way in all.
    fn admit(
        &self,
        _task: &Self::Task,
        _requests: usize,
        _tokens: usize,
    ) -> Result<(), PauseReason> {
        Ok(())
    }

    /// Hears how many requests are out, and how many a cancel has just abandoned. Returns what a
    /// job that counts those must save.
    fn note_under_way(&mut self, _count: usize, _broken_off: usize) -> Option<StoreChange> {
        None
    }

    fn record(&mut self, result: TaskResult<'_, Self::Task>) -> StoreResult<Recorded>;

    /// The same for as long as the task is pending.
    fn batch_id(&self, task: &Self::Task) -> String;

    /// The models for which requests have gone out as batch files.
    fn batch_models(&mut self) -> &mut Vec<ModelSpec>;
}

pub struct TaskResult<'a, T> {
    pub task: &'a T,
    pub prompt: &'a Prompt,
    pub model: &'a ModelSpec,
    pub is_from_batch: bool,
    /// Or the endpoint's error.
    pub reply: Result<Completion, String>,
}

/// What follows from a result.
pub struct Recorded {
    pub change: StoreChange,
    pub has_new_settings: bool,
    pub pause: Option<PauseReason>,
}
