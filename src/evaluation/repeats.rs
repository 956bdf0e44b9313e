//! How steady a model is over several runs of the same samples.

use super::shared_samples;
use crate::language::{percentage, pluralized};
use crate::render::{Cell, Table};
use crate::run::Scoresheet;
use crate::score::{Scorer, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repeats {
    /// Those that every repeat has answered.
    pub samples: Vec<usize>,
    /// Overall, for each repeat that has begun.
    pub accuracies: Vec<f64>,
    /// For k from 1: the chance that k tries at a sample are all right.
    pub pass_k: Vec<f64>,
    /// Right in some repeats, and wrong in others.
    pub flips: Vec<usize>,
}

impl Repeats {
    /// `None` with nothing to compare.
    pub fn new(sheets: &[&Scoresheet], scorer: Scorer, samples: &[usize]) -> Option<Self> {
        let samples = shared_samples(sheets, scorer, samples);
        let first = *samples.first()?;
        let begun = Vec::from_iter(
            sheets
                .iter()
                .filter(|it| it.outcome(first).verdict(scorer).is_some()),
        );
        let is_right = |sheet: &Scoresheet, sample: usize| {
            sheet
                .outcome(sample)
                .verdict(scorer)
                .is_some_and(Verdict::is_right)
        };
        let rights = Vec::from_iter(
            samples
                .iter()
                .map(|it| begun.iter().filter(|sheet| is_right(sheet, *it)).count()),
        );
        let (n, count) = (begun.len(), samples.len() as f64);
        // C(c, k) / C(n, k), which is the unbiased estimator.
        let chance = |c: usize, k: usize| {
            (0..k)
                .map(|it| c.saturating_sub(it) as f64 / (n - it) as f64)
                .product::<f64>()
        };
        (n > 1).then(|| Self {
            accuracies: begun
                .iter()
                .map(|sheet| {
                    samples.iter().filter(|it| is_right(sheet, **it)).count() as f64 / count
                })
                .collect(),
            pass_k: (1..=n)
                .map(|k| rights.iter().map(|c| chance(*c, k)).sum::<f64>() / count)
                .collect(),
            flips: samples
                .iter()
                .zip(&rights)
                .filter(|(_, c)| (1..n).contains(c))
                .map(|(it, _)| *it)
                .collect(),
            samples,
        })
    }

    pub fn mean(&self) -> f64 {
        self.accuracies.iter().sum::<f64>() / self.accuracies.len() as f64
    }

    /// The sample standard deviation of the accuracies.
    pub fn deviation(&self) -> f64 {
        let squares: f64 = self
            .accuracies
            .iter()
            .map(|it| (it - self.mean()).powi(2))
            .sum();
        (squares / (self.accuracies.len() - 1) as f64).sqrt()
    }

    pub fn sentence(&self) -> String {
        let [least, most] = [f64::min, f64::max]
            .map(|it| percentage(self.accuracies.iter().copied().reduce(it).unwrap_or(0.0)));
        format!(
            "Over {} of {}, the mean accuracy is {}, with a standard deviation of {:.2} points and a range from {least} to {most}. The verdict flips on {}.",
            pluralized(self.accuracies.len(), "repeat"),
            pluralized(self.samples.len(), "sample"),
            percentage(self.mean()),
            100.0 * self.deviation(),
            pluralized(self.flips.len(), "sample"),
        )
    }

    pub fn table(&self) -> Table {
        let spread = [
            ("Mean".to_owned(), self.mean()),
            ("Standard deviation".to_owned(), self.deviation()),
        ];
        let passes = (1..)
            .zip(&self.pass_k)
            .map(|(k, it): (usize, _)| (format!("pass^{k}"), *it));
        Table::new(
            ["Figure", "Percent"],
            spread
                .into_iter()
                .chain(passes)
                .map(|(name, it)| vec![Cell::text(name), Cell::percent(Some(it))]),
        )
    }
}
