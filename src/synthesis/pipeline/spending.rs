//! How many requests remain, and the cap that makes room for them.

use std::collections::HashSet;

use super::Pipeline;
use crate::synthesis::domain::{Digest, ItemKind};
use crate::synthesis::engine::{Unit, UnitState};
use crate::synthesis::project::{Cap, CapKind, Project, Stage, Step};
use crate::synthesis::stages::{CandidateStatus, ProjectEstimate, queries};
use crate::tree::Side;

impl Pipeline {
    /// Up to and including a stage, if no reply is asked for again and no sample is rejected.
    pub fn requests_left(&self, through: Stage) -> usize {
        self.requests_left_by_stage()[..=through as usize]
            .iter()
            .sum()
    }

    pub fn requests_left_by_stage(&self) -> [usize; Stage::ALL.len()] {
        let mut left = [0; Stage::ALL.len()];
        for unit in self.units().filter(|it| it.is_open()) {
            left[unit.step.stage() as usize] += 1;
        }
        let (mut histories, mut seats) = self.add_unplanned(&mut left);
        let mut batches = histories * seats.div_ceil(histories.max(1)).div_ceil(queries::BATCH);
        for pair in self.pairs() {
            let is_open = |slot| pair.units.iter().any(|it| it.slot == slot && it.is_open());
            let count = |step| {
                pair.units
                    .iter()
                    .filter(|it| it.step == step && it.is_open())
                    .count()
            };
            let history = self.is_history_open(
                pair.role.history_slot(),
                &pair.units,
                pair.role.elsewhere.is_some(),
            );
            if history || pair.role.awaits(Side::Implicit) {
                histories += usize::from(!history && pair.role.elsewhere.is_none());
                // All that follows from it is written anew, and takes the place of what is open.
                for step in [Step::Queries, Step::Answer, Step::Verdict] {
                    left[step.stage() as usize] -= count(step);
                }
                let reviewed = self
                    .project
                    .edits
                    .query_pins
                    .get(&pair.role.id)
                    .map_or(0, |it| it.values().filter(|it| it.is_held).count());
                batches += pair
                    .role
                    .seats
                    .iter()
                    .map(|it| it.len().div_ceil(queries::BATCH))
                    .sum::<usize>();
                seats += pair.role.queries().saturating_sub(reviewed);
                continue;
            }
            let mut filled = HashSet::new();
            for candidate in &pair.candidates {
                let is_rewritten = is_open(candidate.written_in) && candidate.is_stale;
                let (answer, check) = (
                    is_open(candidate.answer_slot()),
                    is_open(candidate.check_slot()),
                );
                let is_answered_anew = pair.role.awaits(Side::Basic)
                    && !answer
                    && !self.project.edits.reviews.contains_key(&candidate.id);
                if is_rewritten {
                    left[Stage::Answers as usize] -= usize::from(answer);
                    left[Stage::Verification as usize] -= usize::from(check);
                } else if is_answered_anew {
                    filled.insert(candidate.seat);
                    left[Stage::Answers as usize] += 1;
                    left[Stage::Verification as usize] += usize::from(!check);
                } else if answer || candidate.status.is_accepted() != Some(false) {
                    filled.insert(candidate.seat);
                    let is_unchecked =
                        answer && !check && !matches!(candidate.status, CandidateStatus::Failed(_));
                    left[Stage::Verification as usize] += usize::from(is_unchecked);
                }
            }
            if count(Step::Queries) > 0 {
                seats +=
                    (pair.role.queries() - filled.len()).min(count(Step::Queries) * queries::BATCH);
            }
        }
        histories += left[Stage::Behaviour as usize];
        left[Stage::Behaviour as usize] = histories;
        left[Stage::Queries as usize] += batches;
        left[Stage::Answers as usize] += seats;
        left[Stage::Verification as usize] += seats;
        left
    }

    fn is_history_open(&self, slot: Digest, own: &[Unit], is_elsewhere: bool) -> bool {
        let is_it = |unit: &Unit| unit.slot == slot && unit.is_open();
        match is_elsewhere {
            true => self
                .pairs()
                .iter()
                .filter_map(|it| it.units.first())
                .any(is_it),
            false => own.first().is_some_and(is_it),
        }
    }

    /// Adds what stages 1 to 3 have yet to plan. Returns how many pairs and seats that will bring.
    fn add_unplanned(&self, left: &mut [usize]) -> (usize, usize) {
        let (project, plan) = (&self.project, &self.project.plan);
        if !self.shared.units.iter().any(Unit::is_open) {
            return (0, 0);
        }
        let pruned = project.edits.pruned_names(ItemKind::Person).count();
        let people = project
            .planned_people()
            .saturating_sub(pruned)
            .max(self.people().len());
        if self.people().is_empty() {
            let estimate = ProjectEstimate::of(plan);
            let due = Stage::ALL
                .into_iter()
                .skip_while(|it| left[*it as usize] == 0);
            for stage in Vec::from_iter(due.take_while(|it| *it <= Stage::Profiles)) {
                let done = self
                    .shared
                    .units
                    .iter()
                    .filter(|it| it.step.stage() == stage && !it.is_open())
                    .count();
                left[stage as usize] =
                    left[stage as usize].max(estimate.requests_in(stage).saturating_sub(done));
            }
        } else {
            for _ in self.scenarios().iter().filter(|it| it.groups.is_empty()) {
                // Its groups and their APIs, its features with two clusterings, and their values.
                left[Stage::Apis as usize] += 1 + plan.groups;
                left[Stage::Features as usize] += 3;
                left[Stage::Profiles as usize] += people;
            }
        }
        let (planned, scenarios) = (plan.scenarios.len().max(1), self.scenarios().len());
        let queries = project.planned_queries();
        let added = self
            .scenarios()
            .iter()
            .filter(|it| it.place.is_none())
            .count();
        let each = queries * (scenarios - added) / planned + added * queries.div_ceil(planned);
        let seated: usize = self.pairs().iter().map(|it| it.role.queries()).sum();
        (
            (people * scenarios.min(each)).saturating_sub(self.pairs().len()),
            (people * each).saturating_sub(seated),
        )
    }

    /// How many requests the units that the user asked for by themselves need now.
    pub fn wanted_requests(&self) -> usize {
        self.units()
            .filter(|it| it.is_wanted && matches!(it.state, UnitState::Ready(_)))
            .count()
    }

    pub(super) fn outgrow_cap(&self, project: &mut Project) {
        let usual = || Cap::usual(ProjectEstimate::of(&project.plan).requests());
        if project.cap.kind == CapKind::Usual
            || project.cap.kind == CapKind::Unknown && project.cap.requests == usual().requests
        {
            project.cap.kind = CapKind::Outgrown;
        }
    }

    /// The project with room for what the user's changes cost, if its cap is not their own.
    pub fn with_room(&self) -> Option<Project> {
        let cap = self.project.cap;
        (cap.kind == CapKind::Outgrown).then(|| {
            // A few replies asked for again weigh more in a small job.
            const LEEWAY: usize = 10;
            let room = Cap::usual(self.requests_left(Stage::Splits) + LEEWAY);
            let requests = cap
                .requests
                .max(room.requests.map(|it| it + self.log.requests() as u64));
            Project {
                cap: Cap {
                    requests,
                    kind: CapKind::Usual,
                    ..cap
                },
                ..self.project.clone()
            }
        })
    }
}
