//! Stage 8: some people are held out whole, and each of the others gives a share to a test set.

use std::collections::{HashMap, HashSet};

use super::Pipeline;
use crate::dataset::official;
use crate::synthesis::domain::Digest;

table! {
    #[derive(PartialOrd, Ord)]
    Split: &'static str {
        Train => "train",
        TrainedUser => official::SPLITS[1].name,
        UntrainedUser => official::SPLITS[0].name,
    }
}

impl Split {
    /// The test splits have the official folder names.
    pub fn name(self) -> &'static str {
        self.row()
    }
}

impl Pipeline {
    pub fn held_out(&self) -> HashSet<Digest> {
        let mut people: Vec<Digest> = self.people().iter().map(|it| it.made.id).collect();
        // Ids are seeded hashes, so their order is a fair draw.
        people.sort_unstable();
        people.truncate(self.project().plan.held_out);
        HashSet::from_iter(people)
    }

    /// The split of each accepted sample.
    pub fn splits(&self) -> HashMap<Digest, Split> {
        let mut samples_of: HashMap<Digest, Vec<Digest>> = HashMap::new();
        for (pair, candidate, _) in self.accepted() {
            let person = pair.role.person.made.id;
            samples_of.entry(person).or_default().push(candidate.id);
        }
        let (held_out, percent) = (self.held_out(), self.project().plan.test_percent);
        let mut splits = HashMap::new();
        for (person, mut samples) in samples_of {
            samples.sort_unstable();
            let tested = (samples.len() * percent + 50) / 100;
            for (rank, sample) in samples.into_iter().enumerate() {
                let split = if held_out.contains(&person) {
                    Split::UntrainedUser
                } else if rank < tested {
                    Split::TrainedUser
                } else {
                    Split::Train
                };
                splits.insert(sample, split);
            }
        }
        splits
    }
}
