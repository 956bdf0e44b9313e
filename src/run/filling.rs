//! Filling a run's gaps from another copy of it, and joining the parts of one.

use super::store::{put_reply, run_key};
use super::{Replies, Reply, Run, RunJob, RunSource, RunStore};
use crate::dataset::short_id;
use crate::store::{Backup, MemoryStore, Store, StoreChange, StoreResult};

/// Adds the records that the store lacks, and to its runs the replies that are worth more than
/// their own. Returns how many records were new, and how many samples of known runs were filled in.
pub async fn restore_backup(backup: &Backup, store: &impl Store) -> StoreResult<[usize; 2]> {
    let copy = MemoryStore::default();
    backup.restore(&copy).await?;
    let (mut changes, mut filled) = (Vec::new(), 0);
    for theirs in copy.read_each::<Run>("run/").await?.into_iter().flatten() {
        // A damaged run is left as it is.
        let (Ok(Some(mut own)), Ok(replies)) = (
            store.read::<Run>(&run_key(&theirs)).await,
            store.replies(&theirs).await,
        ) else {
            continue;
        };
        for (sample, reply) in copy.replies(&theirs).await.unwrap_or_default() {
            let known = replies.get(&sample);
            let is_better = reply.fills(known);
            filled += usize::from(is_better);
            // Restoring would otherwise lay a lesser reply over one that is stored under another key.
            if let Some(best) = if is_better {
                Some(&reply)
            } else {
                known.filter(|it| **it != reply)
            } {
                changes.push(put_reply(&own, sample, best)?);
            }
        }
        own.cover(&theirs.samples);
        changes.push(StoreChange::put(run_key(&own), &own)?);
    }
    store.commit(&changes).await?;
    Ok([backup.restore(store).await?, filled])
}

impl Reply {
    /// Whether it answers what `own` does not. One error is no better than another.
    fn fills(&self, own: Option<&Self>) -> bool {
        self.outranks(own) && (own.is_none() || self.completion().is_some())
    }
}

impl RunJob {
    /// Takes what another copy of the run has answered, and returns how many samples that fills in.
    /// `None`, with no change, if the two have different answers to a sample, or different models.
    pub fn fill_from(&mut self, copy: &Run, replies: &Replies) -> Option<usize> {
        let own = self.sheet.replies();
        let clashes = |(sample, reply): (&usize, &Reply)| {
            own.get(sample).is_some_and(|it| {
                it != reply && !reply.outranks(Some(it)) && !it.outranks(Some(reply))
            })
        };
        let is_same =
            (&copy.name, copy.source.template()) == (&self.run.name, self.run.source.template());
        if !is_same || replies.iter().any(clashes) {
            return None;
        }
        let better = replies
            .iter()
            .filter(|(sample, it)| it.fills(own.get(sample)));
        let better = Replies::from_iter(better.map(|(sample, it)| (*sample, it.clone())));
        let count = better.len();
        self.run.cover(&copy.samples);
        self.merge(better);
        Some(count)
    }

    /// One run from two imports that answer different samples, such as two splits.
    pub fn joined_with(&self, other: &Self) -> Result<(Run, Replies), &'static str> {
        let files = |job: &Self| match &job.run.source {
            RunSource::Imported { files, .. } => Ok(files.clone()),
            RunSource::Model { .. } => Err("Only imported runs can be joined."),
        };
        let files = [files(self)?, files(other)?].concat();
        let (mut replies, more) = (self.sheet.replies().clone(), other.sheet.replies());
        if more.keys().any(|it| replies.contains_key(it)) {
            return Err("These runs answer some of the same samples, so they cannot be joined.");
        }
        replies.extend(more.clone());
        let run = Run {
            id: short_id(&format!("{} {}", self.run.id, other.run.id)).into(),
            source: RunSource::Imported {
                files,
                warnings: Vec::new(),
            },
            note: [self, other]
                .map(|it| it.run.note.as_str())
                .join(" ")
                .trim()
                .to_owned(),
            ..self.run.clone()
        };
        Ok((run, replies))
    }
}
