//! Probing the model of a run.

use super::{Condition, Replies, Run, RunSource, Scoresheet};
use crate::dataset::Dataset;
use crate::id::RunId;
use crate::model::ModelSpec;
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
            accepts_cut_prompts: self.accepts_cut_prompts,
            ..Self::new(id, probes, self.name.clone(), created, source)
        }
    }
}

impl Scoresheet {
    /// The samples that are worth probing, since a probe counts only if its original was right.
    pub fn right_calls(&self) -> Vec<usize> {
        let is_right_call = |it: &Verdict| it.action.expected.is_call() && it.is_right();
        let answered = self.replies().keys().copied();
        answered
            .filter(|it| {
                self.outcome(*it)
                    .verdict(Scorer::Corrected)
                    .is_some_and(is_right_call)
            })
            .collect()
    }

    /// Its replies to the set's originals, numbered as in `ProbeSet::dataset_with_originals`.
    pub fn replies_to_originals(&self, set: &ProbeSet) -> Replies {
        let originals = set.originals().iter().enumerate();
        originals
            .filter_map(|(place, it)| Some((place, self.replies().get(it)?.clone())))
            .collect()
    }
}
