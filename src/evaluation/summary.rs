//! A run's accuracies, each with its interval.

use std::collections::BTreeMap;

use super::statistics::estimate;
use super::{Interval, Share, intervals};
use crate::dataset::Dataset;
use crate::render::{Cell, Estimate, Table};
use crate::run::{Scoresheet, Totals};
use crate::score::{Metric, Scorer};

const METRICS: usize = Metric::ALL.len();

#[derive(Clone, Debug, PartialEq)]
pub struct RunSummary {
    pub totals: Totals,
    pub users: usize,
    intervals: [Option<Interval>; METRICS],
}

impl RunSummary {
    pub fn new(dataset: &Dataset, sheet: &Scoresheet, scorer: Scorer, samples: &[usize]) -> Self {
        let users = by_user(dataset, samples, |sample, metric| {
            let ratio = sheet.outcome(sample).verdict(scorer)?.ratio(metric);
            Some(Share {
                amount: ratio.hits as f64,
                total: ratio.total as f64,
            })
        });
        Self {
            totals: sheet.report(dataset, samples.iter().copied()).overall,
            users: users.len(),
            intervals: intervals(&users),
        }
    }

    /// For a run that is still changing.
    pub fn without_intervals(totals: Totals) -> Self {
        Self {
            totals,
            users: 0,
            intervals: [None; METRICS],
        }
    }

    pub fn estimate(&self, scorer: Scorer, metric: Metric) -> Estimate {
        estimate(
            self.totals.tally(scorer).accuracy(metric),
            self.interval(metric),
        )
    }

    pub fn interval(&self, metric: Metric) -> Option<Interval> {
        self.intervals[metric as usize]
    }
}

/// Each user's share of each metric.
pub(super) fn by_user(
    dataset: &Dataset,
    samples: &[usize],
    share: impl Fn(usize, Metric) -> Option<Share>,
) -> Vec<[Share; METRICS]> {
    let mut users: BTreeMap<usize, [Share; METRICS]> = BTreeMap::new();
    for &sample in samples {
        for metric in Metric::ALL {
            if let Some(share) = share(sample, metric) {
                users.entry(dataset.samples[sample].user).or_default()[metric as usize].add(share);
            }
        }
    }
    users.into_values().collect()
}

/// A row for each named run, with the best of each column marked.
pub fn summary_table(runs: &[(String, RunSummary)], scorer: Scorer, metrics: &[Metric]) -> Table {
    let row = |(name, summary): &(String, RunSummary)| {
        let figure = |metric: &Metric| {
            let own = summary.estimate(scorer, *metric);
            let is_best = runs
                .iter()
                .all(|(_, it)| it.estimate(scorer, *metric).fraction <= own.fraction);
            Cell::Estimate(Estimate {
                is_best: is_best && runs.len() > 1 && own.fraction.is_some(),
                ..own
            })
        };
        let about = [
            Cell::text(name),
            Cell::count(summary.totals.tally(scorer).scored()),
        ];
        about
            .into_iter()
            .chain(metrics.iter().map(figure))
            .collect()
    };
    Table::new(
        ["Run", "n"]
            .into_iter()
            .chain(metrics.iter().map(|it| it.label())),
        runs.iter().map(row),
    )
}
