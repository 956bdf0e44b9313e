//! A report's accuracies as a table.

use std::iter::{chain, zip};

use crate::dataset::Dataset;
use crate::render::{Cell, Table};
use crate::run::Report;
use crate::score::{Metric, Scorer};

/// `whole` names the samples of the first rows.
pub fn accuracy_table(dataset: &Dataset, report: &Report, whole: &str) -> Table {
    let mut groups = vec![(whole, &report.overall)];
    if dataset.splits.len() > 1 {
        groups.extend(zip(
            dataset.splits.iter().map(String::as_str),
            &report.splits,
        ));
    }
    let rows = groups.into_iter().flat_map(|(name, totals)| {
        Scorer::ALL.map(|scorer| {
            let (tally, about) = (totals.tally(scorer), [name, scorer.key()].map(Cell::text));
            let accuracies = Metric::ALL.map(|it| Cell::percent(tally.accuracy(it)));
            [&about[..], &[Cell::count(tally.scored())], &accuracies].concat()
        })
    });
    let header = chain(
        ["Split", "Scorer", "Scored"],
        Metric::ALL.map(Metric::label),
    );
    Table::new(header, rows)
}
