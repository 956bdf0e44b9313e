//! Several runs as a table and a figure for a paper.

use std::sync::Arc;

use crate::dataset::Dataset;
use crate::evaluation::{
    RunSummary, few_users_warning, over_100, reference_cautions, summary_table,
};
use crate::language::{unique, with_commas};
use crate::render::{Table, dot_plot};
use crate::run::{Counting, Run, Scoresheet};
use crate::score::{Metric, Scorer};

/// What the page and `ptool report` both export from.
#[derive(Clone)]
pub struct Results {
    pub(super) dataset: Arc<Dataset>,
    /// Each sheet is as the counting has it.
    pub(super) runs: Vec<(Run, Arc<Scoresheet>)>,
    pub(super) scorer: Scorer,
    pub(super) samples: Vec<usize>,
    pub(super) basis: String,
    /// In the order of the runs, each under a name of its own.
    pub(super) summaries: Vec<(String, RunSummary)>,
}

impl Results {
    /// `samples` are those that pass the filter's `conditions`. The best run comes first.
    pub fn new(
        dataset: Arc<Dataset>,
        runs: Vec<(Run, Arc<Scoresheet>)>,
        (scorer, counting): (Scorer, Counting),
        (conditions, samples): (&[String], &[usize]),
    ) -> Self {
        let (basis, samples) = (
            counting.basis(&dataset, conditions, samples),
            counting.samples(&dataset, samples.to_vec()),
        );
        let mut rows: Vec<(_, (String, RunSummary))> = Vec::new();
        for (run, sheet) in runs {
            let title = if run.source.spec().is_some_and(|it| !it.reads_text()) {
                run.label()
            } else {
                run.title()
            };
            let name = unique(&title, |it| rows.iter().any(|(_, (name, _))| name == it));
            let summary = RunSummary::new(&dataset, &sheet, scorer, &samples);
            rows.push(((run, sheet), (name, summary)));
        }
        let overall = |it: &RunSummary| {
            it.estimate(scorer, Metric::Overall)
                .fraction
                .unwrap_or(-1.0)
        };
        rows.sort_by(|(_, a), (_, b)| {
            overall(&b.1)
                .total_cmp(&overall(&a.1))
                .then_with(|| a.0.cmp(&b.0))
        });
        let (runs, summaries) = rows.into_iter().unzip();
        Self {
            dataset,
            runs,
            scorer,
            samples,
            basis,
            summaries,
        }
    }

    /// Few enough for a page, and none that no run has a figure for.
    pub fn usual_metrics(&self) -> Vec<Metric> {
        use Metric::{FunctionNames, Overall, Platform, ProfileParameters, QueryParameters};
        let has_choice = self
            .dataset
            .samples
            .iter()
            .any(|it| self.dataset.part(it.platforms).platform_names().len() != 1);
        let mut metrics = vec![Platform, FunctionNames, QueryParameters, ProfileParameters];
        metrics.retain(|metric| {
            (has_choice || *metric != Platform)
                && self
                    .summaries
                    .iter()
                    .any(|(_, it)| it.estimate(self.scorer, *metric).fraction.is_some())
        });
        metrics.push(Overall);
        metrics
    }

    pub fn table(&self, metrics: &[Metric]) -> Table {
        let table = summary_table(&self.summaries, self.scorer, metrics);
        let cautions = String::from_iter(self.cautions().iter().map(|it| format!(" {it}")));
        Table {
            caption: format!(
                "Accuracy in percent, with 95% intervals by user. {}{cautions}",
                self.caption()
            ),
            ..table
        }
    }

    pub fn figure(&self, metric: Metric) -> String {
        let rows = self
            .summaries
            .iter()
            .map(|(name, it)| (name.clone(), it.estimate(self.scorer, metric)));
        dot_plot(
            &format!("{} (%), with 95% interval", metric.label()),
            &self.caption(),
            &Vec::from_iter(rows),
        )
    }

    /// The scorer, n and the data.
    pub(super) fn caption(&self) -> String {
        let scored = || {
            self.summaries
                .iter()
                .map(|(_, it)| it.totals.tally(self.scorer).scored())
        };
        let n = match [scored().min(), scored().max()].map(|it| with_commas(it.unwrap_or(0))) {
            [least, most] if least == most => most,
            [least, most] => format!("{least} to {most}"),
        };
        format!("{} scorer, n = {n}. {}", self.scorer.label(), self.basis)
    }

    fn cautions(&self) -> Vec<String> {
        let references = reference_cautions(&self.dataset, self.scorer, &self.samples)
            .into_iter()
            .map(|(it, _)| it);
        let excess = over_100(self.summaries.iter().map(|(_, it)| &it.totals), self.scorer)
            .map(str::to_owned);
        references
            .chain(excess)
            .chain(few_users_warning(self.dataset.users_among(&self.samples)))
            .collect()
    }
}
