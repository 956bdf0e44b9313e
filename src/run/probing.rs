//! Probing the model of a run.

use super::{Condition, Replies, Reply, Run, RunSource, Scoresheet};
use crate::dataset::Dataset;
use crate::id::RunId;
use crate::model::{Completion, ModelSpec, Usage};
use crate::probe::ProbeSet;
use crate::score::{Scorer, Verdict};

impl Run {
    /// Why its model cannot be probed from here, if it cannot.
    pub fn obstacle_to_probing(&self, dataset: &Dataset) -> Option<&'static str> {
        if dataset.has_probes() {
            Some("This run is on probes already.")
        } else if self
            .source
            .spec()
            .is_none_or(|it| *it == ModelSpec::Recording)
        {
            Some(
                "These replies were imported or recorded, so their model cannot be asked from here. Start a new run with that model, and probe that.",
            )
        } else if !matches!(self.condition(), Condition::Full | Condition::Repeat) {
            Some("This run did not see the whole profile. Probe the run with the full profile.")
        } else {
            None
        }
    }

    /// A run of the same model, with the same prompt, on a set of probes with their originals.
    pub fn on_probes(&self, id: RunId, probes: &Dataset, created: u64) -> Self {
        let mut source = self.source.clone();
        if let RunSource::Model { template, .. } = &mut source {
            *template = template.take().map(|it| it.fitted_to(probes));
        }
        Self {
            accepts: self.accepts,
            keeps_model: true,
            ..Self::new(id, probes, self.name.clone(), created, source)
        }
    }

    /// The replies that a run on probes need not ask for again: those to originals whose prompt is
    /// identical in both runs. They are numbered as in `ProbeSet::dataset_with_originals`, and carry
    /// no tokens, because this run has paid for them already.
    pub fn reusable_replies(&self, sheet: &Scoresheet, set: &ProbeSet, probing: &Self) -> Replies {
        // Both runs fill their templates from the same sample, so only the templates can differ.
        if self.source.template().is_none() || self.source.template() != probing.source.template() {
            return Replies::new();
        }
        let originals = set.originals().iter().enumerate();
        let reused = originals.filter_map(|(index, sample)| {
            let completion = sheet.replies().get(sample)?.completion()?.clone();
            Some((
                index,
                Reply::Received(Completion {
                    usage: Some(Usage::default()),
                    ..completion
                }),
            ))
        });
        reused.collect()
    }
}

impl Scoresheet {
    /// The samples that are worth probing, since a probe counts only if its original was right.
    pub fn right_calls(&self) -> Vec<usize> {
        let is_right_call =
            |verdict: &Verdict| verdict.action.expected.is_call() && verdict.is_right();
        let answered = self.replies().keys().copied();
        answered
            .filter(|sample| {
                self.outcome(*sample)
                    .verdict(Scorer::Corrected)
                    .is_some_and(is_right_call)
            })
            .collect()
    }
}
