//! The flags that choose how to score, and one run's results as text.

use clap::{Args, ValueEnum};
use itertools::Itertools;
use ptool_studio::evaluation::{Evaluation, Scoring};
use ptool_studio::render::{printable, terminal};
use ptool_studio::score::Scorer;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Scoring")]
pub struct ScoringFlags {
    /// The corrected scorer is the default.
    #[arg(long, value_enum)]
    scorer: Option<ScorerName>,
    /// Leave out samples that were cut off, failed or were not run.
    #[arg(long, overrides_with_all = ["unanswered_wrong", "answered_only"])]
    answered_only: bool,
    /// Count those samples as wrong. This is the default.
    #[arg(long, overrides_with_all = ["unanswered_wrong", "answered_only"])]
    unanswered_wrong: bool,
    /// Include a training split in the overall figures.
    #[arg(long)]
    with_training: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScorerName {
    /// PTBench's metrics, with the faults of the authors' code fixed.
    Corrected,
    /// Exactly what the authors' code gives, to compare with the PTBench paper.
    Official,
}

impl ScoringFlags {
    pub fn scoring(self) -> Scoring {
        self.scoring_or(Scorer::default())
    }

    /// `default` is the scorer to use if the flags name none.
    pub fn scoring_or(self, default: Scorer) -> Scoring {
        let scorer = match self.scorer {
            Some(ScorerName::Corrected) => Scorer::Corrected,
            Some(ScorerName::Official) => Scorer::Official,
            None => default,
        };
        Scoring {
            scorer,
            answered_only: self.answered_only,
            with_training: self.with_training,
        }
    }
}

/// All that is printed of an evaluation's first run. The originals of its probes may be in another.
pub fn results_text(evaluation: &Evaluation, originals: Option<&Evaluation>) -> String {
    let dataset = evaluation.dataset();
    let mut sections = vec![terminal(&evaluation.scores_figure(0))];
    if !dataset.expects_only_calls() {
        let figures = evaluation.action_figures(0, &evaluation.actions(0));
        sections.push(format!(
            "Expected against actual action\n{}",
            figures.iter().map(terminal).join("\n")
        ));
    }
    if dataset.has_probes() {
        let originals = originals.unwrap_or(evaluation);
        let report = evaluation.probes_against(0, originals, 0);
        sections.extend((!report.kinds.is_empty()).then(|| {
            report
                .kinds
                .iter()
                .map(|kind| printable(kind.sentence()) + "\n")
                .collect()
        }));
        sections.push(terminal(&evaluation.probes_figure(0, &report)));
        if originals
            .dataset()
            .samples
            .iter()
            .all(|sample| sample.probe.is_some())
        {
            sections.push("For the report, give `ptool score` the originals and a run on them: --originals DATA PREDICTIONS.\n".to_owned());
        }
    }
    sections.join("\n")
}
