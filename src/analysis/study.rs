//! An ablation's conditions against the full profile.

use super::Paired;
use super::summary::{bounded_columns, with_bounds};
use crate::evaluate::Condition;
use crate::figure::{Cell, Table};
use crate::score::Metric;

pub const STUDY_METRICS: [Metric; 3] =
    [Metric::Platform, Metric::ProfileParameters, Metric::Overall];

/// In each pair, A has the full profile and B the condition's.
pub fn study_table(pairs: &[(Condition, Paired)]) -> Table {
    let mut header = vec!["Condition".to_owned(), "Samples".to_owned()];
    for label in STUDY_METRICS.map(Metric::label) {
        header.push(label.to_owned());
        header.extend(bounded_columns(&format!("{label} change")));
    }
    let row = |(condition, paired): &(Condition, Paired)| {
        let mut cells = vec![
            Cell::text(condition.label()),
            Cell::count(paired.shifts.len()),
        ];
        for effect in STUDY_METRICS.map(|it| paired.effect(it)) {
            cells.push(Cell::percent(effect.ratios[1].fraction()));
            cells.extend(with_bounds(effect.difference(), effect.interval));
        }
        cells
    };
    Table::new(header, pairs.iter().map(row))
}
