//! Opening stored runs, and going on with jobs. A first visit has none, so the code loads on demand.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use ptool_studio::dataset::Dataset;
use ptool_studio::host::browser::Browser;
use ptool_studio::run::{RunJob, RunStore};
use ptool_studio::store::StoreError;

use super::Studio;
use super::unfinished::{UNFINISHED_PROJECTS, UNFINISHED_RUNS, UnfinishedRun};
use crate::parts;

pub struct StoredRuns {
    read: fn(Studio, &Arc<Dataset>) -> LocalBoxFuture<'_, ()>,
    resume: fn(Studio) -> LocalBoxFuture<'static, ()>,
}

impl StoredRuns {
    pub const CODE: Self = Self {
        read: |studio, dataset| Box::pin(studio.read_runs(dataset)),
        resume: |studio| Box::pin(studio.resume_unfinished()),
    };
}

impl Studio {
    pub(super) async fn open_runs(self, dataset: &Arc<Dataset>) {
        if self.store().has_runs(&dataset.summary.id).await != Ok(false)
            && let Some(code) = self.code_for_runs().await
        {
            (code.read)(self, dataset).await;
        }
    }

    /// Goes on with what this very tab was running. It happens at start-up only, so that no link
    /// can start a request.
    pub(super) async fn resume_after_reload(self) {
        if UNFINISHED_RUNS
            .get(self.notices)
            .is_some_and(|it| !it.is_empty())
            && let Some(code) = self.code_for_runs().await
        {
            (code.resume)(self).await;
        }
        if UNFINISHED_PROJECTS
            .get(self.notices)
            .is_some_and(|it| !it.is_empty())
            && let Ok(code) = parts::project_jobs().await
        {
            (code.resume)(self).await;
        }
    }

    async fn code_for_runs(self) -> Option<StoredRuns> {
        let warning = "Your runs are safe, but the part of the app that opens them did not load. Reload the page.";
        parts::stored_runs()
            .await
            .inspect_err(|_| self.notices.warn(warning))
            .ok()
    }

    async fn read_runs(self, dataset: &Arc<Dataset>) {
        let store = self.store();
        let stored = store.runs(&dataset.summary.id).await;
        for run in stored.unwrap_or_else(|error| vec![Err(error)]) {
            let whole = async {
                let run = run?;
                run.check(dataset).map_err(StoreError::Damaged)?;
                Ok::<_, StoreError>((store.replies(&run).await?, run))
            };
            match whole.await {
                Ok((replies, run)) => {
                    let job = RunJob::new(Arc::clone(dataset), run);
                    self.add_run(job.with_replies(replies, &Browser).await);
                }
                Err(error) => self
                    .notices
                    .warn(format!("A run cannot be opened: {error}.")),
            }
        }
    }

    async fn resume_unfinished(self) {
        for UnfinishedRun {
            dataset_id,
            run_id,
            scope,
        } in UNFINISHED_RUNS.update(self.notices, std::mem::take)
        {
            if self.open_dataset(&dataset_id).await.is_ok()
                && let Some(open) = untrack(|| self.runs.find(&dataset_id, &run_id))
            {
                open.execute(scope);
            }
        }
    }
}
