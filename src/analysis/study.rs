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
    let columns = STUDY_METRICS.map(|it| {
        [
            vec![it.label().to_owned()],
            bounded_columns(&format!("{} change", it.label())).into(),
        ]
        .concat()
    });
    let row = |(condition, paired): &(Condition, Paired)| {
        let effects = STUDY_METRICS.map(|it| paired.effect(it));
        let figures = effects.map(|it| {
            [
                vec![Cell::percent(it.ratios[1].fraction())],
                with_bounds(it.difference(), it.interval).into(),
            ]
            .concat()
        });
        [
            vec![
                Cell::text(condition.label()),
                Cell::count(paired.shifts.len()),
            ],
            figures.concat(),
        ]
        .concat()
    };
    Table::new(
        ["Condition", "Samples"]
            .map(String::from)
            .into_iter()
            .chain(columns.concat()),
        pairs.iter().map(row),
    )
}
