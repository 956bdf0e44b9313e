//! Judging one reply against its reference answer, and adding verdicts up.
//!
//! The official scorer keeps the faults of the authors' code, because published numbers rest on
//! it. The corrected one mends them. `docs/scoring.md` lists the differences.

mod comparison;
mod conduct;
mod corrected;
mod explanation;
mod official;
mod reach;
mod tally;
mod verdict;

pub use comparison::{ArgumentComparison, CallComparison, Comparison, Difference};
pub use conduct::Conduct;
pub use reach::scorer_warning;
pub use tally::{Ratio, Tally};
pub use verdict::{ErrorKind, Metric, Verdict};

use crate::call::{Action, SyntaxError, read_offered, read_strictly};
use crate::dataset::{Dataset, Sample};

/// Raise it when either scorer changes its verdict on any reply.
pub const SCORER_VERSION: u32 = 3;

table! {
    #[derive(Default)]
    Scorer: (&'static str, &'static str) {
        #[default]
        Official => ("official", "Official"),
        Corrected => ("corrected", "Corrected"),
    }
}

impl Scorer {
    pub fn key(self) -> &'static str {
        self.row().0
    }

    pub fn label(self) -> &'static str {
        self.row().1
    }

    /// The official one, unless it cannot judge all of the samples.
    pub fn suited_to(dataset: &Dataset) -> Self {
        if dataset.expects_only_calls() {
            Self::Official
        } else {
            Self::Corrected
        }
    }

    pub fn judge(self, dataset: &Dataset, sample: &Sample, reply: &str) -> Verdict {
        let verdict = match self {
            Self::Official if !sample.expected_action.is_call() => Verdict::not_applicable(),
            Self::Official => official::judge(sample, read_strictly(reply)),
            Self::Corrected => corrected::judge(dataset, sample, reply),
        };
        if dataset.summary.origin.has_platforms() {
            verdict
        } else {
            verdict.without_platforms()
        }
    }
}

/// The corrected verdict on what a model replies once it has the values that it asked for.
pub fn judge_final_call(dataset: &Dataset, sample: &Sample, reply: &str) -> Verdict {
    let answered = Sample {
        expected_action: Action::Call,
        ask_for: Vec::new(),
        ..sample.clone()
    };
    Scorer::Corrected.judge(dataset, &answered, reply)
}

/// Aligns a reply with the reference answer, under the corrected scorer's rules.
pub fn compare(dataset: &Dataset, sample: &Sample, reply: &str) -> Result<Comparison, SyntaxError> {
    let offered = dataset.part(sample.platforms).platform_names().iter();
    let names = Vec::from_iter(offered.chain([&sample.answer.platform]).map(String::as_str));
    let callable = || dataset.part(sample.tools).awkward_names().to_vec();
    read_offered(reply, &names, callable).map(|reading| Comparison::new(&sample.answer, reading))
}
