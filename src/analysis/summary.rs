//! A run's accuracies, each with its interval.

use std::collections::BTreeMap;

use super::{Interval, Share, intervals};
use crate::dataset::Dataset;
use crate::evaluate::{Run, Scoresheet, Totals};
use crate::figure::{Cell, Table};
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

pub(super) fn with_bounds(value: Option<f64>, interval: Option<Interval>) -> [Cell; 3] {
    [value, interval.map(|it| it.low), interval.map(|it| it.high)].map(Cell::percent)
}

pub(super) fn bounded_columns(name: &str) -> [String; 3] {
    ["", " low", " high"].map(|ending| format!("{name}{ending}"))
}

pub fn summary_table(runs: &[(Run, RunSummary)], scorer: Scorer) -> Table {
    let about = ["Run", "Source", "Scorer", "Scored", "Users"].map(String::from);
    let figures = Metric::ALL.map(|it| bounded_columns(it.label()));
    let row = |(run, summary): &(Run, RunSummary)| {
        let about = [&run.title(), run.source_label(), scorer.key()].map(Cell::text);
        let counts = [summary.totals.tally(scorer).scored(), summary.users].map(Cell::count);
        let tally = summary.totals.tally(scorer);
        let figures = Metric::ALL.map(|it| with_bounds(tally.accuracy(it), summary.interval(it)));
        [&about[..], &counts, figures.as_flattened()].concat()
    };
    Table::new(
        [&about, figures.as_flattened()].concat(),
        runs.iter().map(row),
    )
}
