//! A report's accuracies as a table.

use crate::dataset::Dataset;
use crate::evaluate::Report;
use crate::figure::{Cell, Table};
use crate::score::{Metric, Scorer};

pub fn accuracy_table(dataset: &Dataset, report: &Report) -> Table {
    let splits = dataset
        .splits
        .iter()
        .map(String::as_str)
        .zip(&report.splits)
        .filter(|_| dataset.splits.len() > 1);
    let groups = [("all", &report.overall)].into_iter().chain(splits);
    let rows = groups.flat_map(|(name, totals)| {
        Scorer::ALL.map(|scorer| {
            let (tally, about) = (totals.tally(scorer), [name, scorer.key()].map(Cell::text));
            let accuracies = Metric::ALL.map(|it| Cell::percent(tally.accuracy(it)));
            about
                .into_iter()
                .chain([Cell::count(tally.scored())])
                .chain(accuracies)
                .collect()
        })
    });
    Table::new(
        ["Split", "Scorer", "Scored"]
            .into_iter()
            .chain(Metric::ALL.map(Metric::label)),
        rows,
    )
}
