//! Stage 8: some people are held out whole, and each of the others gives a share to a test set.

use std::collections::{HashMap, HashSet};

use super::Pipeline;
use crate::dataset::official;
use crate::synthesis::domain::text::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Split {
    Train,
    TrainedUser,
    UntrainedUser,
}

impl Split {
    pub const ALL: [Self; 3] = [Self::Train, Self::TrainedUser, Self::UntrainedUser];

    /// The test splits have the official folder names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::TrainedUser => official::SPLITS[1].name,
            Self::UntrainedUser => official::SPLITS[0].name,
        }
    }
}

impl Pipeline {
    pub fn held_out(&self) -> HashSet<Digest> {
        let mut people: Vec<Digest> = self.people().iter().map(|it| it.made.id).collect();
        // Ids are seeded hashes, so their order is a fair draw.
        people.sort_unstable();
        people
            .into_iter()
            .take(self.project().plan.held_out)
            .collect()
    }

    /// The split of each accepted sample.
    pub fn splits(&self) -> HashMap<Digest, Split> {
        let mut samples_of: HashMap<Digest, Vec<Digest>> = HashMap::new();
        for (pair, candidate, _) in self.accepted() {
            samples_of
                .entry(pair.role.person.made.id)
                .or_default()
                .push(candidate.id);
        }
        let (held_out, percent) = (self.held_out(), self.project().plan.test_percent);
        let mut splits = HashMap::new();
        for (person, mut samples) in samples_of {
            samples.sort_unstable();
            let tested = (samples.len() * percent + 50) / 100;
            splits.extend(
                samples
                    .into_iter()
                    .enumerate()
                    .map(|(rank, sample)| match rank {
                        _ if held_out.contains(&person) => (sample, Split::UntrainedUser),
                        _ if rank < tested => (sample, Split::TrainedUser),
                        _ => (sample, Split::Train),
                    }),
            );
        }
        splits
    }
}
