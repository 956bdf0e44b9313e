//! Stage 8: some people are held out whole, and each of the others gives a share to a test set.
//! A split belongs to a person's number and a sample's seat, so no other sample can change it.

use std::collections::{HashMap, HashSet};

use super::Pipeline;
use crate::synthesis::domain::Digest;
use crate::synthesis::project::Split;

impl Pipeline {
    pub fn held_out(&self) -> HashSet<Digest> {
        let (project, people) = (self.project(), self.people().iter());
        let (count, fixed) = (project.plan.held_out, &project.edits.splits);
        if project.is_cued() {
            let mut numbers = Vec::from_iter(0..project.plan.people());
            numbers.sort_by_cached_key(|it| project.root().child("held out").numbered(*it));
            numbers.truncate(count);
            return people
                .filter(|it| numbers.contains(&it.number))
                .map(|it| it.made.id)
                .collect();
        }
        let mut ids = Vec::from_iter(people.map(|it| it.made.id));
        if fixed.is_empty() {
            // Ids are seeded hashes, so their order is a fair draw.
            ids.sort_unstable();
            ids.truncate(count);
        } else {
            ids.retain(|it| fixed.get(it) == Some(&Split::UntrainedUser));
        }
        HashSet::from_iter(ids)
    }

    /// The split of each accepted sample.
    pub fn splits(&self) -> HashMap<Digest, Split> {
        let (project, held_out) = (self.project(), self.held_out());
        let fixed = &project.edits.splits;
        let by_rank = (!project.is_cued() && fixed.is_empty()).then(|| self.tested_by_rank());
        let splits = self.accepted().map(|(pair, sample, _)| {
            let is_tested = match &by_rank {
                Some(tested) => tested.contains(&sample.id),
                None => pair.role.is_tested(sample.seat, project.plan.test_percent),
            };
            let split = match fixed.get(&sample.id) {
                Some(split) => *split,
                None if held_out.contains(&pair.role.person.made.id) => Split::UntrainedUser,
                None if is_tested => Split::TrainedUser,
                None => Split::Train,
            };
            (sample.id, split)
        });
        splits.collect()
    }

    /// As the first method drew them, until a change fixes them.
    fn tested_by_rank(&self) -> HashSet<Digest> {
        let mut samples_of: HashMap<Digest, Vec<Digest>> = HashMap::new();
        for (pair, candidate, _) in self.accepted() {
            let person = pair.role.person.made.id;
            samples_of.entry(person).or_default().push(candidate.id);
        }
        let tested = samples_of.into_values().flat_map(|mut samples| {
            samples.sort_unstable();
            samples.truncate((samples.len() * self.project().plan.test_percent + 50) / 100);
            samples
        });
        tested.collect()
    }
}
