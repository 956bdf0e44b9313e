//! Filling a pair's seats: first in batches, then one by one where a query was rejected.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::json;

use super::candidate::{Candidate, CandidateStatus};
use super::person_scenario::PersonScenario;
use super::queries::{BATCH, Batch};
use super::rules::Shingles;
use crate::synthesis::domain::{Digest, QueryDraft, Text};
use crate::synthesis::engine::{Planner, Unit};
use crate::synthesis::project::{Method, QueryPin};

/// A seat that has lost this many replacements stays empty, so that a job with no cap ends.
const MAX_REPLACEMENTS: usize = 8;

struct Seating<'a, 'p> {
    pair: &'a PersonScenario,
    planner: &'a mut Planner<'p>,
    history: Text,
    /// By round and seat.
    pins: BTreeMap<(usize, usize), (Digest, &'p QueryPin)>,
    candidates: Vec<Candidate>,
    shingles: Vec<Shingles>,
}

/// What a seat needs after a round.
#[derive(Clone, Copy, PartialEq)]
enum Vacancy {
    None,
    Open,
    /// Its rejection is stale. A replacement that it has stays, but no new one is asked for.
    Doubtful,
}

impl PersonScenario {
    pub(super) fn seat_queries(&self, planner: &mut Planner<'_>) -> Vec<Candidate> {
        let pins = planner
            .project
            .edits
            .query_pins
            .get(&self.role.id)
            .into_iter()
            .flatten();
        let held = pins.filter(|(_, it)| it.is_held && it.seat < self.role.queries());
        let history = if self.role.elsewhere.is_some() {
            self.histories()
        } else {
            json!(self.history)
        };
        let mut seating = Seating {
            pair: self,
            history: history.into(),
            pins: held
                .map(|(id, it)| ((it.round, it.seat), (*id, it)))
                .collect(),
            planner,
            candidates: Vec::new(),
            shingles: Vec::new(),
        };
        let mut vacancies = seating.first_round();
        for round in (1..=MAX_REPLACEMENTS).filter(|_| self.role.method == Method::Cued) {
            seating.replace(round, &mut vacancies);
        }
        seating.candidates
    }
}

impl Seating<'_, '_> {
    fn first_round(&mut self) -> Vec<Vacancy> {
        let (role, mut vacancies) = (&self.pair.role, Vec::new());
        let batches = role.seats.iter().flat_map(|all| {
            all.clone()
                .step_by(BATCH)
                .map(|first| first..all.end.min(first + BATCH))
        });
        for (index, seats) in batches.enumerate() {
            let (slot, must_wait) = (
                role.id.child("queries").numbered(index),
                self.planner.is_open_since(0),
            );
            let is_done = self.write(slot, seats.clone(), 0, index, must_wait);
            vacancies.extend(seats.map(|_| {
                if is_done {
                    Vacancy::Open
                } else {
                    Vacancy::None
                }
            }));
        }
        self.follow(&mut vacancies);
        vacancies
    }

    fn replace(&mut self, round: usize, vacancies: &mut [Vacancy]) {
        let mut must_wait = false;
        for (seat, vacancy) in vacancies.iter_mut().enumerate() {
            let is_pinned = self.pins.contains_key(&(round, seat));
            if *vacancy == Vacancy::None && !is_pinned {
                continue;
            }
            let slot = self
                .pair
                .role
                .id
                .child("replacement")
                .numbered(seat)
                .numbered(round);
            let (mark, count) = (self.planner.units.len(), self.candidates.len());
            let is_done = self.write(slot, seat..seat + 1, round, seat + round, must_wait);
            if !is_done && (is_pinned || *vacancy == Vacancy::Doubtful) {
                self.planner.drop_open_since(mark);
                self.candidates.truncate(count + usize::from(is_pinned));
            }
            // Each must see the one before, or two might be alike.
            must_wait |= self.planner.is_open_since(mark);
            *vacancy = Vacancy::None;
        }
        self.follow(vacancies);
    }

    /// Adds a candidate for each seat that has a pin or gets a query. Returns whether the unit is done.
    fn write(
        &mut self,
        slot: Digest,
        seats: Range<usize>,
        round: usize,
        turn: usize,
        must_wait: bool,
    ) -> bool {
        let (role, toolkits) = (&self.pair.role, &self.pair.role.scenario.toolkits);
        let toolkit = (role.id.below(toolkits.len()) + turn) % toolkits.len();
        let batch = Batch {
            slot,
            seats: seats.clone(),
            round,
            toolkit: &toolkits[toolkit],
            history: &self.history,
            cues: seats.clone().map(|it| self.pair.cue(it)).collect(),
            earlier: &Vec::from_iter(
                self.candidates
                    .iter()
                    .map(|it| it.query_draft.query.clone()),
            ),
            must_wait,
        };
        let mut written =
            BTreeMap::from_iter(self.planner.queries(role, &batch).into_iter().flatten());
        let unit = self.planner.units.last();
        for seat in seats {
            let candidate = |id, query_draft: QueryDraft, toolkit, is_stale| Candidate {
                id,
                query_draft,
                written_in: slot,
                seat,
                round,
                cue: self.pair.cue(seat),
                toolkit,
                draft: None,
                model_check: None,
                status: CandidateStatus::Unanswered,
                is_stale,
                is_edited: false,
                has_unseen_history: false,
            };
            let pinned = self.pins.get(&(round, seat)).map(|(id, pin)| {
                candidate(*id, pin.query.clone(), pin.toolkit % toolkits.len(), false)
            });
            let fresh = written.remove(&seat).map(|it| {
                candidate(
                    slot.child(&it.query),
                    it,
                    toolkit,
                    unit.is_some_and(Unit::is_open),
                )
            });
            let fresh = fresh.filter(|it| self.pins.values().all(|(id, _)| *id != it.id));
            self.candidates.extend(pinned.or(fresh));
        }
        unit.is_some_and(Unit::is_done)
    }

    /// Answers and checks the candidates that are new, and notes which seats they leave vacant.
    fn follow(&mut self, vacancies: &mut [Vacancy]) {
        for candidate in &mut self.candidates[self.shingles.len()..] {
            self.pair.follow(self.planner, candidate, &self.shingles);
            self.shingles.push(Shingles::of(candidate.query()));
            vacancies[candidate.seat] = match candidate.status.is_accepted() {
                Some(false) if candidate.is_stale => Vacancy::Doubtful,
                Some(false) => Vacancy::Open,
                _ => Vacancy::None,
            };
        }
    }
}
