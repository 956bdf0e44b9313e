//! Samples by runs, one cell for each verdict.

use std::cmp::Reverse;

use crate::dataset::{Dataset, Facet};
use crate::run::Scoresheet;
use crate::score::{Scorer, Verdict};

/// A strip has no more, and one band then stands for several samples.
const MAX_BANDS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// The places of the runs, the one with most right first.
    pub columns: Vec<usize>,
    /// By group, then the hardest first, with like patterns together.
    pub rows: Vec<GridRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GridRow {
    pub sample: usize,
    pub group: String,
    /// In the order of the columns. `None` where a run has no verdict.
    pub verdicts: Vec<Option<bool>>,
}

impl Grid {
    /// A sample that no run has a verdict on is left out.
    pub fn new(
        dataset: &Dataset,
        sheets: &[&Scoresheet],
        scorer: Scorer,
        samples: &[usize],
        grouping: Option<Facet>,
    ) -> Self {
        let verdict = |run: usize, sample: usize| {
            sheets[run]
                .outcome(sample)
                .verdict(scorer)
                .map(Verdict::is_right)
        };
        let mut columns = Vec::from_iter(0..sheets.len());
        columns.sort_by_cached_key(|run| {
            Reverse(
                samples
                    .iter()
                    .filter(|it| verdict(*run, **it) == Some(true))
                    .count(),
            )
        });
        let rows = samples.iter().map(|&sample| GridRow {
            sample,
            group: grouping
                .map(|it| it.groups(dataset, &dataset.samples[sample]).join(", "))
                .unwrap_or_default(),
            verdicts: columns.iter().map(|run| verdict(*run, sample)).collect(),
        });
        let mut rows = Vec::from_iter(rows.filter(|it| it.verdicts.iter().any(Option::is_some)));
        rows.sort_by_cached_key(|it| {
            let right = it.verdicts.iter().filter(|it| **it == Some(true)).count();
            (it.group.clone(), right, it.verdicts.clone())
        });
        Self { columns, rows }
    }

    /// Those of the rows from one to the other, in the dataset's order.
    pub fn samples_between(&self, a: usize, b: usize) -> Vec<usize> {
        sorted_samples(self.rows.iter().skip(a.min(b)).take(a.abs_diff(b) + 1))
    }

    /// The samples that no run, some runs and all runs have right.
    pub fn patterns(&self) -> [(&'static str, Vec<usize>); 3] {
        let kinds = [
            ("None right", [false, true]),
            ("Runs differ", [true, true]),
            ("All right", [true, false]),
        ];
        kinds.map(|(name, has)| {
            let is_such =
                |row: &&GridRow| [true, false].map(|it| row.verdicts.contains(&Some(it))) == has;
            (name, sorted_samples(self.rows.iter().filter(is_such)))
        })
    }

    /// A whole column on its side, as SVG that stretches: dark for wrong, light for right, and
    /// nothing for no verdict.
    pub fn strip(&self, column: usize) -> String {
        let size = self.rows.len().div_ceil(MAX_BANDS).max(1);
        let shades = Vec::from_iter(self.rows.chunks(size).map(|band| {
            let verdicts = || band.iter().filter_map(|it| it.verdicts[column]);
            Some(12 + (88 * verdicts().filter(|it| !it).count()).checked_div(verdicts().count())?)
        }));
        let (mut body, mut left) = (String::new(), 0);
        for run in shades.chunk_by(PartialEq::eq) {
            let width = run.len() * size;
            body.extend(run[0].map(|it| {
                format!(r#"<rect x="{left}" width="{width}" height="1" opacity="{it}%"/>"#)
            }));
            left += width;
        }
        format!(
            r#"<svg viewBox="0 0 {} 1" preserveAspectRatio="none" fill="currentColor" shape-rendering="crispEdges" aria-hidden="true">{body}</svg>"#,
            self.rows.len().max(1)
        )
    }
}

fn sorted_samples<'a>(rows: impl Iterator<Item = &'a GridRow>) -> Vec<usize> {
    let mut samples = Vec::from_iter(rows.map(|it| it.sample));
    samples.sort_unstable();
    samples
}
