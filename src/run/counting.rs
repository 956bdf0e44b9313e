//! Which samples a figure counts.

use itertools::Itertools;

use super::{Report, Scoresheet};
use crate::dataset::Dataset;
use crate::language::pluralized;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counting {
    /// As in the authors' harness. Otherwise they are left out.
    pub unanswered_are_wrong: bool,
    pub pools_training: bool,
}

impl Counting {
    /// Training samples count only if they are all there is.
    pub fn samples(self, dataset: &Dataset, mut samples: Vec<usize>) -> Vec<usize> {
        if !self.pools_training && !samples.iter().all(|it| dataset.is_for_training(*it)) {
            samples.retain(|it| !dataset.is_for_training(*it));
        }
        samples
    }

    /// Every split has its own totals, whether or not the overall ones count it.
    pub fn report(self, dataset: &Dataset, sheet: &Scoresheet, samples: &[usize]) -> Report {
        sheet.report_counting(dataset, samples, &self.samples(dataset, samples.to_vec()))
    }

    /// `None` unless there are training samples beside others.
    pub fn training_note(self, dataset: &Dataset, samples: &[usize]) -> Option<String> {
        let training = samples
            .iter()
            .filter(|it| dataset.is_for_training(**it))
            .count();
        let place = if self.pools_training {
            "Pooled with"
        } else {
            "Without"
        };
        (1..samples.len())
            .contains(&training)
            .then(|| format!("{place} the {}.", pluralized(training, "training sample")))
    }

    pub fn unanswered_note(self) -> &'static str {
        match self.unanswered_are_wrong {
            true => "Unanswered samples count as wrong.",
            false => "Unanswered samples are left out.",
        }
    }

    /// What figures rest on, as sentences. `samples` are those that pass the filter's `conditions`.
    pub fn basis(self, dataset: &Dataset, conditions: &[String], samples: &[usize]) -> String {
        let filter =
            (!conditions.is_empty()).then(|| format!("Filtered by {}.", conditions.join("; ")));
        let data = format!(
            "Data: {}. {}.",
            dataset.summary.name,
            dataset.summary.origin.label()
        );
        let sentences = [
            Some(data),
            filter,
            self.training_note(dataset, samples),
            Some(self.unanswered_note().to_owned()),
        ];
        sentences.into_iter().flatten().join(" ")
    }
}
