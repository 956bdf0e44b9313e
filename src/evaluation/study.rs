//! An ablation's conditions against the full profile.

use super::Paired;
use crate::render::{Cell, Table};
use crate::run::{Condition, Scoresheet};
use crate::score::{Metric, Scorer};

pub const STUDY_METRICS: [Metric; 3] =
    [Metric::Platform, Metric::ProfileParameters, Metric::Overall];

/// Those that every run has answered, leaving aside runs that have answered none yet.
pub fn shared_samples(sheets: &[&Scoresheet], scorer: Scorer, samples: &[usize]) -> Vec<usize> {
    let has = |sheet: &Scoresheet, sample: &usize| sheet.outcome(*sample).verdict(scorer).is_some();
    let begun = Vec::from_iter(
        sheets
            .iter()
            .filter(|sheet| samples.iter().any(|it| has(sheet, it))),
    );
    samples
        .iter()
        .copied()
        .filter(|it| begun.iter().all(|sheet| has(sheet, it)))
        .collect()
}

/// In each pair, A has the full profile and B the condition's.
pub fn study_table(pairs: &[(Condition, Paired)]) -> Table {
    let mut header = vec!["Condition".to_owned(), "Samples".to_owned()];
    for label in STUDY_METRICS.map(Metric::label) {
        header.push(label.to_owned());
        header.push(format!("{label} change"));
    }
    let row = |(condition, paired): &(Condition, Paired)| {
        let mut cells = vec![
            Cell::text(condition.label()),
            Cell::count(paired.shifts.len()),
        ];
        for effect in STUDY_METRICS.map(|it| paired.effect(it)) {
            cells.push(Cell::percent(effect.ratios[1].fraction()));
            cells.push(Cell::Estimate(effect.estimate()));
        }
        cells
    };
    Table::new(header, pairs.iter().map(row))
}
