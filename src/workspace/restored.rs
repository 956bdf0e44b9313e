//! What a restore did, and that in words.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::dataset::MergedEdits;
use crate::language::{pluralized, shortened};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Restored {
    pub datasets: usize,
    pub runs: usize,
    pub projects: usize,
    pub people: usize,
    pub endpoints: usize,
    /// Samples of known runs that only the backup had answered.
    pub filled_samples: usize,
    pub runs_kept_apart: usize,
    pub updated_projects: usize,
    /// The names of the copies of projects that differ from the stored ones.
    pub copied_projects: Vec<String>,
    pub edits: MergedEdits,
    /// The people whom the backup and this browser have edited differently.
    pub differing_people: Vec<String>,
    /// The datasets and runs that have another name or note in the backup.
    pub named_otherwise: BTreeSet<String>,
    /// Whether the backup has another edited prompt than the one here.
    pub has_other_prompt: bool,
    /// The keys of the records that were damaged when the backup was made.
    pub damaged: Vec<String>,
    /// A sentence for each part that could not be restored.
    pub failures: Vec<String>,
}

impl Restored {
    /// `owner` has this name or note here, and that one in the backup.
    pub(super) fn note_other_text(&mut self, owner: &str, [own, theirs]: [&String; 2]) {
        if own != theirs && !own.is_empty() && !theirs.is_empty() {
            self.named_otherwise.insert(owner.to_owned());
        }
    }

    pub(super) fn note_failure(&mut self, what: &str, outcome: Result<(), impl Display>) {
        self.failures.extend(
            outcome
                .err()
                .map(|error| format!("{what} could not be restored. {error}")),
        );
    }
}

impl Display for Restored {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.datasets, "dataset"),
            (self.runs, "run"),
            (self.projects, "project"),
            (self.people, "person"),
            (self.endpoints, "endpoint"),
        ];
        let added = counts
            .into_iter()
            .filter_map(|(count, noun)| some(count, noun))
            .collect_vec();
        match added.as_slice() {
            [] => write!(
                out,
                "Restored. The backup had no new dataset, run or project."
            )?,
            [only] => write!(out, "Restored {only}.")?,
            [others @ .., last] => write!(out, "Restored {} and {last}.", others.join(", "))?,
        }
        let names =
            |names: &[String]| (!names.is_empty()).then(|| shortened(&names.join(", "), 200));
        let sentences = [
            some(self.filled_samples, "sample")
                .map(|samples| format!("Filled in {samples} of runs that were already here.")),
            some(self.runs_kept_apart, "run").map(|runs| {
                format!("{runs} had other answers in the backup, so both versions are kept.")
            }),
            some(self.updated_projects, "project")
                .map(|projects| format!("Updated {projects} with newer work.")),
            names(&self.copied_projects).map(|copies| {
                format!("A project that differs from the one here was added as a copy: {copies}.")
            }),
            names(&self.differing_people).map(|people| {
                format!(
                    "The backup’s version of these people was added to your own people: {people}."
                )
            }),
            names(&self.named_otherwise.iter().cloned().collect_vec()).map(|names| {
                format!("These keep their names and notes, which differ in the backup: {names}.")
            }),
            self.has_other_prompt
                .then(|| "Your edited prompt was kept. The backup has a different one.".to_owned()),
            names(&self.damaged).map(|keys| {
                format!(
                    "Left out: {} ({keys}).",
                    pluralized(self.damaged.len(), "damaged record")
                )
            }),
        ];
        out.write_str(&edits_sentences(self.edits))?;
        sentences
            .iter()
            .flatten()
            .chain(&self.failures)
            .try_for_each(|sentence| write!(out, " {sentence}"))
    }
}

/// Each sentence has a space before it.
pub(super) fn edits_sentences(edits: MergedEdits) -> String {
    let added = some(edits.added, "reference answer")
        .map(|answers| format!(" Added the edits to {answers}."));
    let conflicts = some(edits.conflicts, "reference answer").map(|answers| {
        format!(" Your own edits to {answers} stay in effect. The other edits are in the list of changes, and apply if you undo yours.")
    });
    added.into_iter().chain(conflicts).collect()
}

fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| pluralized(count, noun))
}
