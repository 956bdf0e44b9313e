//! A job's pending requests as batch files, and their results back.

use super::{Activity, Ending, Job, PauseReason, Session, TaskResult};
use crate::model::batch::{BatchFiles, BatchResults};
use crate::model::{ConnectError, ModelAccess};
use crate::store::Store;

impl<J: Job> Session<J> {
    /// Adds all that can be sent now to `files`, and remembers for which model.
    pub async fn export_batch<H>(
        &self,
        store: &impl Store,
        access: &ModelAccess<H>,
        files: &mut BatchFiles,
    ) -> Result<(), PauseReason> {
        let _lock = self.begin(store, access, false).await?;
        let model = self
            .job()
            .model()
            .filter(|it| it.endpoint().is_some())
            .ok_or(ConnectError::NoModel)?;
        let (known, count) = {
            let mut job = self.job_mut();
            let models = job.batch_models();
            (models.iter().position(|it| *it == model), models.len())
        };
        if known.is_none() {
            self.edit(|job| job.batch_models().push(model.clone()))?;
            self.flush(store).await?;
        }
        let mut job = self.job_mut();
        for task in job.tasks(J::EVERYTHING, 0) {
            if let Some(endpoint) = job.model_for(&task, &model).endpoint() {
                files.add(
                    &custom_id(&*job, &task, known.unwrap_or(count)),
                    endpoint,
                    &job.prompt(&task),
                );
            }
        }
        Ok(())
    }

    /// Credits each result to the model that its request was written for. A reply that the job
    /// has already is never replaced.
    pub async fn import_batch<H>(
        &self,
        store: &impl Store,
        access: &ModelAccess<H>,
        results: &mut BatchResults,
    ) -> Result<(), PauseReason> {
        let _lock = self.lock(store).await?;
        self.synchronise(store).await?;
        let mut models = self.job_mut().batch_models().clone();
        if models.is_empty() {
            // The requests may have been exported from another copy of the job.
            models.push(
                self.job()
                    .model()
                    .or(access.chosen_spec(None))
                    .ok_or(ConnectError::NoModel)?,
            );
        }
        // Some of a round's results may make other tasks ready, but never a sent one unready.
        let tasks = self.job_mut().tasks(J::EVERYTHING, 0);
        for task in &tasks {
            let found = {
                let job = self.job();
                let mut ids = (0..)
                    .zip(&models)
                    .map(|(index, it)| (custom_id(&*job, task, index), it));
                ids.find(|(id, _)| results.has(id))
                    .map(|(id, model)| (id, job.model_for(task, model), job.prompt(task)))
            };
            if let Some((id, model, prompt)) = &found
                && let Some(outcome) = model.endpoint().and_then(|it| results.take(id, it, prompt))
            {
                let reply = outcome.map_err(|it| it.message);
                let pause = self.record(TaskResult {
                    task,
                    prompt,
                    model,
                    is_from_batch: true,
                    reply,
                })?;
                if let Some(reason) = pause {
                    self.set_activity(Activity::Stopped(Ending::Halted(reason)));
                }
            } else {
                results.note_missing();
            }
        }
        Ok(self.flush(store).await?)
    }
}

fn custom_id<J: Job>(job: &J, task: &J::Task, model_index: usize) -> String {
    match model_index {
        0 => job.batch_id(task),
        _ => format!("{}-m{model_index}", job.batch_id(task)),
    }
}
