//! A run's pending requests as a batch file, and its results back as replies.

use super::{Replies, Reply, Run, RunSource, Scope};
use crate::dataset::Dataset;
use crate::model::batch::{Receipt, Results, request_line};

impl Run {
    /// Samples with an endpoint error are pending too.
    pub fn batch_requests(&self, dataset: &Dataset, replies: &Replies) -> String {
        let RunSource::Live {
            endpoint, template, ..
        } = &self.source
        else {
            return String::new();
        };
        let line = |sample| {
            request_line(
                &self.batch_id(sample),
                endpoint,
                &self.prompt(template, dataset, sample),
            )
        };
        self.open_samples(replies).into_iter().map(line).collect()
    }

    /// Returns the new replies. One that the run has already is never replaced.
    pub fn take_batch(
        &self,
        dataset: &Dataset,
        replies: &Replies,
        mut results: Results,
    ) -> (Replies, Receipt) {
        let mut taken = Replies::new();
        if let RunSource::Live { template, .. } = &self.source {
            for sample in self.open_samples(replies) {
                let reply = |completion| {
                    self.reply(
                        dataset,
                        sample,
                        &self.prompt(template, dataset, sample),
                        completion,
                    )
                    .0
                };
                taken.extend(
                    results
                        .take(&self.batch_id(sample))
                        .map(|it| (sample, it.map_or_else(Reply::Failed, reply))),
                );
            }
        }
        (taken, results.receipt())
    }

    fn open_samples(&self, replies: &Replies) -> Vec<usize> {
        [Scope::Remaining, Scope::Errors]
            .map(|scope| self.pending(replies, scope))
            .concat()
    }

    fn batch_id(&self, sample: usize) -> String {
        format!("{}-{}", self.id, sample + 1)
    }
}
