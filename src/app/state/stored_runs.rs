//! Opening stored runs and going on with them. A first visit has none, so the code loads on demand.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use ptool_studio::dataset::Dataset;
use ptool_studio::store::StoreError;

use super::Studio;
use super::runs::score;
use super::unfinished::Unfinished;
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
        if self.archive().has_runs(&dataset.summary.id).await != Ok(false)
            && let Some(code) = self.code_for_runs().await
        {
            (code.read)(self, dataset).await;
        }
    }

    pub(super) async fn resume_after_reload(self) {
        if Unfinished::is_any()
            && let Some(code) = self.code_for_runs().await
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
        let archive = self.archive();
        let stored = archive.runs(&dataset.summary.id).await;
        for run in stored.unwrap_or_else(|error| vec![Err(error)]) {
            let whole = async {
                let run = run?;
                run.check(dataset).map_err(StoreError::Damaged)?;
                Ok::<_, StoreError>((archive.replies(&run).await?, run))
            };
            match whole.await {
                Ok((replies, run)) => {
                    let sheet = score(dataset, &run, replies).await;
                    self.add_run(dataset, run, sheet);
                }
                Err(error) => self
                    .notices
                    .warn(format!("A run cannot be opened: {error}.")),
            }
        }
    }

    /// Goes on with what this very tab was running. It happens at start-up only, so that no link
    /// can start a request.
    async fn resume_unfinished(self) {
        for Unfinished {
            dataset_id,
            run_id,
            scope,
        } in Unfinished::take_all()
        {
            if self.open_dataset(&dataset_id).await.is_ok()
                && let Some(open) = untrack(|| self.runs.find(&dataset_id, &run_id))
            {
                open.execute(scope);
            }
        }
    }
}
