//! A run as a job: which samples are pending, and what to keep of each result.

use std::cell::RefCell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::native::Toolbox;
use super::settings::RefusedTemperature;
use super::store::{put_reply, run_key};
use super::{Replies, Reply, Run, RunSource, RunStore, Scoresheet};
use crate::call::Action;
use crate::dataset::Dataset;
use crate::job::{Job, PauseReason, Recorded, TaskResult};
use crate::language::percentage;
use crate::model::{Clock, Completion, ModelSpec, Prompt, Role};
use crate::score::{Metric, Scorer};
use crate::store::{Store, StoreError, StoreResult, encode};

pub struct RunJob {
    pub dataset: Arc<Dataset>,
    pub run: Run,
    /// Shared with whoever shows it, and copied when it changes.
    pub sheet: Arc<Scoresheet>,
    /// Whether another run of its ablation has settled the model.
    is_bound: bool,
}

/// Which samples to ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Those with no reply, or with a reply to a cut prompt.
    Remaining,
    Errors,
    Both,
}

impl RunJob {
    pub fn new(dataset: Arc<Dataset>, run: Run) -> Self {
        let sheet = Arc::new(Scoresheet::new(
            &dataset,
            Replies::new(),
            run.accepts_cut_prompts,
        ));
        Self {
            dataset,
            run,
            sheet,
            is_bound: false,
        }
    }

    /// Scores the replies, and lets a page paint now and then.
    pub async fn with_replies(mut self, replies: Replies, clock: &impl Clock) -> Self {
        self.run.observe_all(&replies);
        for (sample, reply) in replies {
            self.put(sample, reply);
            clock.yield_if_due().await;
        }
        self
    }

    /// None for an imported run, which has no model.
    pub fn pending(&self, scope: Scope) -> Vec<usize> {
        let is_pending = |sample: &usize| match self.sheet.replies().get(sample).map(Reply::latest)
        {
            None => scope != Scope::Errors,
            Some(Reply::Failed(_)) => scope != Scope::Remaining,
            Some(Reply::ToCutPrompt(_)) => scope != Scope::Errors && !self.run.accepts_cut_prompts,
            Some(_) => scope != Scope::Errors && self.awaits_values(*sample),
        };
        let samples = self
            .run
            .source
            .spec()
            .into_iter()
            .flat_map(|_| &self.run.samples);
        samples.copied().filter(is_pending).collect()
    }

    /// The right questions that have not been given their values, whether or not the run does so.
    pub fn open_questions(&self) -> Vec<usize> {
        let is_open = |sample: &usize| {
            self.question(*sample).is_some() && self.sheet.replies()[sample].follow_up().is_none()
        };
        self.run.samples.iter().copied().filter(is_open).collect()
    }

    fn awaits_values(&self, sample: usize) -> bool {
        self.turn_before(sample).is_some() && self.sheet.replies()[&sample].follow_up().is_none()
    }

    /// The question and its answer, if the sample's next request follows one up.
    fn turn_before(&self, sample: usize) -> Option<(&Completion, String)> {
        self.run.follows_up.then(|| self.question(sample))?
    }

    /// A right question to a model that reads text, and what the user would answer.
    fn question(&self, index: usize) -> Option<(&Completion, String)> {
        let sample = &self.dataset.samples[index];
        let verdict = self.sheet.outcome(index).verdict(Scorer::Corrected)?;
        let can_follow = sample.expected_action == Action::Ask
            && verdict.is_right()
            && self.run.source.template().is_some();
        let values = can_follow.then(|| sample.missing_values())??;
        Some((self.sheet.replies().get(&index)?.completion()?, values))
    }

    /// Such as "75.00% right so far".
    pub fn accuracy_so_far(&self) -> Option<String> {
        let totals = self.sheet.full_report(&self.dataset).overall;
        let accuracy = totals
            .tally(Scorer::suited_to(&self.dataset))
            .accuracy(Metric::Overall)?;
        Some(format!("{} right so far", percentage(accuracy)))
    }

    pub fn accept_cut_prompts(&mut self) {
        self.set_run(Run {
            accepts_cut_prompts: true,
            ..self.run.clone()
        });
    }

    /// The conditions of an ablation must share their model. `settled` is one that cannot change.
    pub fn share_model_of(&mut self, settled: &Run) {
        if !self.is_settled() {
            self.run.name.clone_from(&settled.name);
            self.run.source.clone_from(&settled.source);
            self.run.refused_temperature =
                settled.refused_temperature.map(|it| RefusedTemperature {
                    replies_with: 0,
                    ..it
                });
            self.is_bound = true;
        }
    }

    /// Whether a model has answered, or may yet answer requests that have gone out in a batch.
    pub fn is_settled(&self) -> bool {
        !self.run.batch_models.is_empty() || self.were_answered().any(|it| it)
    }

    /// Takes the replies of another copy of the run where they are worth more than its own.
    pub fn merge(&mut self, replies: Replies) {
        self.run.observe_all(&replies);
        for (sample, reply) in replies {
            if reply.outranks(self.sheet.replies().get(&sample)) {
                self.put(sample, reply);
            }
        }
    }

    fn set_run(&mut self, run: Run) {
        if run.accepts_cut_prompts != self.run.accepts_cut_prompts {
            let replies = self.sheet.replies().clone();
            self.sheet = Arc::new(Scoresheet::new(
                &self.dataset,
                replies,
                run.accepts_cut_prompts,
            ));
        }
        self.run = run;
    }

    fn put(&mut self, sample: usize, reply: Reply) {
        Arc::make_mut(&mut self.sheet).record(&self.dataset, sample, reply);
    }

    /// What to store of a completion, and whether it is a reason to pause.
    fn reply(
        &self,
        index: usize,
        prompt: &Prompt,
        mut completion: Completion,
    ) -> (Reply, Option<PauseReason>) {
        if !completion.native_calls.is_empty() || completion.malformed_call.is_some() {
            let sample = &self.dataset.samples[index];
            let [platforms, tools] =
                [sample.platforms, sample.tools].map(|it| self.dataset.part(it).value());
            Toolbox::new(&platforms, &tools).translate(&mut completion);
        }
        match PauseReason::if_prompt_cut(prompt, &completion) {
            Some(reason) if !self.run.accepts_cut_prompts => {
                (Reply::ToCutPrompt(completion), Some(reason))
            }
            _ => (Reply::Received(completion), None),
        }
    }
}

impl Job for RunJob {
    /// A sample's index.
    type Task = usize;
    type Goal = Scope;

    const EVERYTHING: Scope = Scope::Both;

    fn id(&self) -> &str {
        self.run.id.as_str()
    }

    fn key(&self) -> Option<String> {
        (!self.run.is_built_in()).then(|| run_key(&self.run))
    }

    fn settings_record(&self) -> StoreResult<String> {
        encode(&self.run)
    }

    async fn save_whole(job: &RefCell<Self>, store: &impl Store) -> StoreResult {
        let (dataset, run, sheet) = {
            let job = job.borrow();
            (
                Arc::clone(&job.dataset),
                job.run.clone(),
                Arc::clone(&job.sheet),
            )
        };
        store.save_run(&dataset, &run, sheet.replies()).await
    }

    async fn catch_up(job: &RefCell<Self>, store: &impl Store) -> StoreResult {
        let key = run_key(&job.borrow().run);
        if let Some(run) = store.read::<Run>(&key).await? {
            let replies = store.replies(&run).await?;
            let mut job = job.borrow_mut();
            run.check(&job.dataset).map_err(StoreError::Damaged)?;
            job.set_run(run);
            job.merge(replies);
        }
        Ok(())
    }

    fn model(&self) -> Option<ModelSpec> {
        self.run.source.spec().cloned()
    }

    fn set_model(&mut self, model: ModelSpec) {
        if let RunSource::Model { spec, .. } = &mut self.run.source {
            model.name().clone_into(&mut self.run.name);
            *spec = model;
        }
    }

    fn can_change_model(&self) -> bool {
        !self.is_bound && !self.is_settled()
    }

    fn were_answered(&self) -> impl Iterator<Item = bool> {
        self.sheet
            .replies()
            .values()
            .map(|it| it.completion().is_some())
    }

    fn tasks(&mut self, scope: Scope, round: usize) -> Vec<usize> {
        match round {
            0 => self.pending(scope),
            1 if self.run.follows_up => self.open_questions(),
            _ => Vec::new(),
        }
    }

    fn done_before(&self, scope: Scope) -> usize {
        match scope {
            Scope::Errors => 0,
            _ => self.run.samples.len() - self.pending(scope).len(),
        }
    }

    fn prompt(&self, sample: &usize) -> Prompt {
        let prompt = self.run.prompt(&self.dataset, *sample);
        match self.turn_before(*sample) {
            Some((question, values)) => prompt
                .then(Role::Assistant, &question.text)
                .then(Role::User, values),
            None => prompt,
        }
    }

    fn record(&mut self, result: TaskResult<'_, usize>) -> StoreResult<Recorded> {
        let (reply, pause) = match result.reply {
            Ok(completion) => self.reply(*result.task, result.prompt, completion),
            Err(message) => (Reply::Failed(message), None),
        };
        let mut has_new_settings = false;
        if let Some(completion) = reply.completion() {
            has_new_settings = self.run.observe(completion, self.sheet.replies())
                || result.is_from_batch && !self.run.has_batch_replies;
            self.run.has_batch_replies |= result.is_from_batch;
        }
        let reply = match self.turn_before(*result.task) {
            Some((question, _)) => Reply::FollowedUp {
                question: question.clone(),
                then: Box::new(reply),
            },
            None => reply,
        };
        let change = put_reply(&self.run, *result.task, &reply)?;
        self.put(*result.task, reply);
        Ok(Recorded {
            change,
            has_new_settings,
            pause,
        })
    }

    fn batch_id(&self, sample: &usize) -> String {
        let turn = self.turn_before(*sample).map_or("", |_| "-then");
        format!("{}-{}{turn}", self.run.id, sample + 1)
    }

    fn batch_models(&mut self) -> &mut Vec<ModelSpec> {
        &mut self.run.batch_models
    }
}
