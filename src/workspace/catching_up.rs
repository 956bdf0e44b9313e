//! Taking in what other tabs have stored.

use std::collections::HashSet;

use itertools::Itertools;

use super::Workspace;
use crate::id::{DatasetId, RunId};
use crate::job::Job;
use crate::model::Clock;
use crate::run::{RUN_KINDS, RunJob};
use crate::store::{Kind, Store};

/// The datasets and runs whose records have been written elsewhere.
#[derive(Default)]
pub struct Changed {
    datasets: HashSet<DatasetId>,
    runs: HashSet<(DatasetId, RunId)>,
}

impl Changed {
    pub fn is_empty(&self) -> bool {
        self.datasets.is_empty() && self.runs.is_empty()
    }

    /// Takes the key of a record.
    pub fn note(&mut self, key: &str) {
        match Kind::of_key(key) {
            Some((Kind::Summary | Kind::ReferenceEdits, id)) => _ = self.datasets.insert(id.into()),
            Some((kind, path)) if RUN_KINDS.contains(&kind) => {
                self.runs.extend(
                    path.split('/')
                        .next_tuple()
                        .map(|(dataset, run)| (dataset.into(), run.into())),
                );
            }
            _ => {}
        }
    }
}

impl<S: Store, C: Clock> Workspace<S, C> {
    pub async fn catch_up(&self, changed: Changed) {
        for id in &changed.datasets {
            self.list_datasets().await;
            self.refresh_edits(id).await;
        }
        for (dataset_id, id) in &changed.runs {
            match (self.find_run(dataset_id, id), self.opened(dataset_id)) {
                // A run that cannot be read stays as it is in memory.
                (Some(session), _) if !session.is_busy() => {
                    _ = RunJob::catch_up(session.cell(), &self.store).await
                }
                (None, Some(dataset)) => self.load_runs(&dataset).await,
                _ => {}
            }
        }
    }
}
