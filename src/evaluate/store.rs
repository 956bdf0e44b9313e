//! Where datasets, runs and replies live in a store.
//!
//! Every key ends in a slash, so that no key is a prefix of another's.

use super::{Replies, Reply, Run};
use crate::dataset::{Dataset, Summary};
use crate::store::{Store, StoreChange, StoreError};

type Stored<T = ()> = Result<T, StoreError>;

pub struct RunStore<S>(pub S);

impl<S: Store> RunStore<S> {
    pub async fn datasets(&self) -> Stored<Vec<Stored<Summary>>> {
        self.0.read_each("summary/").await
    }

    pub async fn dataset(&self, id: &str) -> Stored<Option<Dataset>> {
        let stored: Option<Dataset> = self
            .0
            .read_each(&format!("dataset/{id}/"))
            .await?
            .pop()
            .transpose()?;
        stored
            .map(|it| it.check().map(|()| it).map_err(StoreError::Damaged))
            .transpose()
    }

    /// Leaves a stored dataset of the same id alone, since runs point into it.
    pub async fn save_dataset(&self, dataset: &Dataset) -> Stored {
        let id = &dataset.summary.id;
        let summary_key = format!("summary/{id}/");
        if !self.0.scan(&summary_key).await?.is_empty() {
            return Ok(());
        }
        let content = StoreChange::put(format!("dataset/{id}/"), dataset)?;
        self.0
            .commit(vec![
                content,
                StoreChange::put(summary_key, &dataset.summary)?,
            ])
            .await
    }

    /// Deletes its runs too.
    pub async fn delete_dataset(&self, id: &str) -> Stored {
        self.delete(&["summary", "dataset", "run", "reply", "replies"], id)
            .await
    }

    pub async fn has_runs(&self, dataset_id: &str) -> Stored<bool> {
        Ok(!self.0.scan(&format!("run/{dataset_id}/")).await?.is_empty())
    }

    pub async fn runs(&self, dataset_id: &str) -> Stored<Vec<Stored<Run>>> {
        self.0.read_each(&format!("run/{dataset_id}/")).await
    }

    /// Saves the run's settings and any replies, all or nothing, and its dataset if need be.
    pub async fn save_run(&self, dataset: &Dataset, run: &Run, replies: &Replies) -> Stored {
        self.save_dataset(dataset).await?;
        let settings = StoreChange::put(format!("run/{}/", path(run)), run);
        let replies = replies
            .iter()
            .map(|(sample, reply)| put_reply(run, *sample, reply));
        self.0
            .commit(replies.chain([settings]).collect::<Stored<_>>()?)
            .await
    }

    pub async fn delete_run(&self, run: &Run) -> Stored {
        self.delete(&["run", "reply", "replies"], &path(run)).await
    }

    /// Saves a new run with all of its replies in one record, which is far quicker than one each.
    /// Its dataset must be saved first.
    pub async fn save_new_run(&self, run: &Run, replies: &Replies) -> Stored {
        let changes = [
            StoreChange::put(format!("run/{}/", path(run)), run)?,
            StoreChange::put(format!("replies/{}/", path(run)), replies)?,
        ];
        self.0.commit(changes.into()).await
    }

    /// Those that it came with, and over them those saved since.
    pub async fn replies(&self, run: &Run) -> Stored<Replies> {
        let first = self
            .0
            .read_each(&format!("replies/{}/", path(run)))
            .await?
            .pop()
            .transpose()?;
        let mut replies: Replies = first.unwrap_or_default();
        for later in self.0.read_each(&format!("reply/{}/", path(run))).await? {
            let (sample, reply) = later?;
            replies.insert(sample, reply);
        }
        Ok(replies)
    }

    pub async fn save_reply(&self, run: &Run, sample: usize, reply: &Reply) -> Stored {
        self.0.commit(vec![put_reply(run, sample, reply)?]).await
    }

    async fn delete(&self, tables: &[&str], path: &str) -> Stored {
        let prefixes = tables.iter().map(|table| format!("{table}/{path}/"));
        self.0
            .commit(prefixes.map(StoreChange::DeletePrefix).collect())
            .await
    }
}

fn path(run: &Run) -> String {
    format!("{}/{}", run.dataset_id, run.id)
}

fn put_reply(run: &Run, sample: usize, reply: &Reply) -> Stored<StoreChange> {
    StoreChange::put(format!("reply/{}/{sample}/", path(run)), &(sample, reply))
}
