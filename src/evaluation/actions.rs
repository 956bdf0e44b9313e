//! Expected against actual action, by the corrected scorer.

use super::Rate;
use crate::call::Action;
use crate::dataset::Dataset;
use crate::render::Matrix;
use crate::run::Scoresheet;
use crate::score::{Scorer, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct ActionReport {
    /// A row for each expected action, and a column for each actual one and for none.
    pub matrix: Matrix,
    /// Those that have something to count, each with its name and its meaning.
    pub rates: Vec<(&'static str, &'static str, Rate)>,
}

impl ActionReport {
    pub fn new(dataset: &Dataset, sheet: &Scoresheet, samples: &[usize]) -> Self {
        let verdict =
            |sample: usize| Some(&sheet.outcome(sample).verdict(Scorer::Corrected)?.action);
        let expecting = |action: Action| {
            samples
                .iter()
                .copied()
                .filter(move |it| verdict(*it).is_some_and(|it| it.expected == action))
        };
        let takes = |sample, action| verdict(sample).is_some_and(|it| it.taken == action);
        let columns = Vec::from_iter(Action::ALL.map(Some).into_iter().chain([None]));
        let rows = Action::ALL.map(|expected| {
            let cells = columns.iter().map(|taken| {
                expecting(expected)
                    .filter(|it| takes(*it, *taken))
                    .collect()
            });
            (expected.label().to_owned(), cells.collect())
        });
        let followed_up = samples
            .iter()
            .copied()
            .filter(|it| sheet.final_call(*it).is_some());
        let rates = [
            (
                "Right questions",
                "A value is missing, and the reply asks for it by name",
                Rate::new(dataset, expecting(Action::Ask), |it| {
                    verdict(it).is_some_and(|it| it.is_as_expected())
                }),
            ),
            (
                "Invented values",
                "A value is missing, and the reply makes one up",
                Rate::new(dataset, expecting(Action::Ask), |it| {
                    verdict(it).is_some_and(|it| !it.invented.is_empty())
                }),
            ),
            (
                "Needless questions",
                "Nothing is missing, and the reply asks",
                Rate::new(dataset, expecting(Action::Call), |it| {
                    takes(it, Some(Action::Ask))
                }),
            ),
            (
                "Right final calls",
                "After a right question and its answer, the call is right",
                Rate::new(dataset, followed_up, |it| {
                    sheet.final_call(it).is_some_and(Verdict::is_right)
                }),
            ),
        ];
        Self {
            matrix: Matrix {
                columns: columns
                    .iter()
                    .map(|it| it.map_or("None", Action::label).to_owned())
                    .collect(),
                rows: rows.into(),
            },
            rates: rates
                .into_iter()
                .filter(|(.., it)| !it.counted.is_empty())
                .collect(),
        }
    }
}
