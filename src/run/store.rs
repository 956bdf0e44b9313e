//! Where datasets, runs and replies live in a store.
//!
//! Every key ends in a slash, so that no key is a prefix of another's.

use super::{Replies, Reply, Run};
use crate::dataset::{Dataset, Revision, Summary};
use crate::id::DatasetId;
use crate::store::{Store, StoreChange, StoreError, StoreResult};

#[allow(async_fn_in_trait, reason = "futures stay on one thread")]
pub trait RunStore: Store {
    async fn datasets(&self) -> StoreResult<Vec<StoreResult<Summary>>> {
        self.read_each("summary/").await
    }

    async fn dataset(&self, id: &DatasetId) -> StoreResult<Option<Dataset>> {
        let mut stored: Option<Dataset> = self.read(&format!("dataset/{id}/")).await?;
        // Renaming rewrites only the summary.
        if let (Some(dataset), Ok(Some(summary))) =
            (&mut stored, self.read(&format!("summary/{id}/")).await)
        {
            dataset.summary = summary;
        }
        stored
            .map(|it| it.check().map(|()| it).map_err(StoreError::Damaged))
            .transpose()
    }

    async fn has_dataset(&self, id: &DatasetId) -> StoreResult<bool> {
        Ok(!self.scan(&format!("summary/{id}/")).await?.is_empty())
    }

    /// Leaves a stored dataset of the same id alone, since runs point into it.
    async fn save_dataset(&self, dataset: &Dataset) -> StoreResult {
        let id = &dataset.summary.id;
        if self.has_dataset(id).await? {
            return Ok(());
        }
        let content = StoreChange::put(format!("dataset/{id}/"), dataset)?;
        self.commit(&[
            content,
            StoreChange::put(format!("summary/{id}/"), &dataset.summary)?,
        ])
        .await
    }

    async fn save_summary(&self, summary: &Summary) -> StoreResult {
        self.commit(&[StoreChange::put(
            format!("summary/{}/", summary.id),
            summary,
        )?])
        .await
    }

    async fn revision(&self, id: &DatasetId) -> StoreResult<Revision> {
        Ok(self
            .read(&format!("revision/{id}/"))
            .await?
            .unwrap_or_default())
    }

    async fn save_revision(&self, original: &Dataset, revision: &Revision) -> StoreResult {
        self.save_dataset(original).await?;
        self.commit(&[StoreChange::put(
            format!("revision/{}/", original.summary.id),
            revision,
        )?])
        .await
    }

    /// Deletes its runs and its revision too.
    async fn delete_dataset(&self, id: &DatasetId) -> StoreResult {
        self.delete(
            &["summary", "dataset", "revision", "run", "reply", "replies"],
            id.as_str(),
        )
        .await
    }

    async fn has_runs(&self, dataset_id: &DatasetId) -> StoreResult<bool> {
        Ok(!self.scan(&format!("run/{dataset_id}/")).await?.is_empty())
    }

    async fn runs(&self, dataset_id: &DatasetId) -> StoreResult<Vec<StoreResult<Run>>> {
        self.read_each(&format!("run/{dataset_id}/")).await
    }

    /// Saves a run with all of its replies in one record, which is far quicker than one each, and
    /// its dataset if need be.
    async fn save_run(&self, dataset: &Dataset, run: &Run, replies: &Replies) -> StoreResult {
        self.save_dataset(dataset).await?;
        self.commit(&[
            StoreChange::DeletePrefix(format!("reply/{}/", path(run))),
            StoreChange::put(run_key(run), run)?,
            StoreChange::put(format!("replies/{}/", path(run)), replies)?,
        ])
        .await
    }

    /// Saves only what differs from the stored run, if there is one.
    async fn update_run(&self, dataset: &Dataset, run: &Run, replies: &Replies) -> StoreResult {
        let Some(stored) = self.read::<Run>(&run_key(run)).await? else {
            return self.save_run(dataset, run, replies).await;
        };
        let known = self.replies(run).await?;
        let new = replies
            .iter()
            .filter(|(sample, reply)| known.get(sample) != Some(reply));
        let settings = (stored != *run).then(|| StoreChange::put(run_key(run), run));
        let changes = new
            .map(|(sample, reply)| put_reply(run, *sample, reply))
            .chain(settings);
        match changes.collect::<StoreResult<Vec<_>>>()?.as_slice() {
            [] => Ok(()),
            changes => self.commit(changes).await,
        }
    }

    async fn delete_run(&self, run: &Run) -> StoreResult {
        self.delete(&["run", "reply", "replies"], &path(run)).await
    }

    /// Those that it came with, and over them those saved since.
    async fn replies(&self, run: &Run) -> StoreResult<Replies> {
        let first = self.read(&format!("replies/{}/", path(run))).await?;
        let mut replies: Replies = first.unwrap_or_default();
        for later in self.read_each(&format!("reply/{}/", path(run))).await? {
            let (sample, reply) = later?;
            replies.insert(sample, reply);
        }
        Ok(replies)
    }
}

impl<S: Store> RunStore for S {}

fn path(run: &Run) -> String {
    format!("{}/{}", run.dataset_id, run.id)
}

pub(super) fn run_key(run: &Run) -> String {
    format!("run/{}/", path(run))
}

pub(super) fn put_reply(run: &Run, sample: usize, reply: &Reply) -> StoreResult<StoreChange> {
    StoreChange::put(format!("reply/{}/{sample}/", path(run)), &(sample, reply))
}
