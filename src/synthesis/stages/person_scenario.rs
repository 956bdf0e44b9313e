//! One person in one scenario: their history there, and each of their queries on its way to
//! becoming a sample. Pairs do not depend on each other, so a reply changes only its own.

use std::sync::Arc;

use serde_json::json;

use super::answers::View;
use super::candidate::{Candidate, CandidateStatus};
use super::queries::{self, Batch};
use super::role::RoleContext;
use super::rules::{Rule, Shingles, Violation, check_answer, check_query, scalars};
use crate::call::Value;
use crate::dataset::{HistoryItem, Profile};
use crate::synthesis::domain::{SampleDraft, Text, as_text};
use crate::synthesis::engine::{Fault, Planner, Unit};
use crate::synthesis::project::Review;

pub struct PersonScenario {
    pub role: Arc<RoleContext>,
    pub history: Option<Vec<HistoryItem>>,
    /// As a sample has it, with no implicit feature.
    pub profile: Text,
    pub candidates: Vec<Candidate>,
    pub units: Vec<Unit>,
}

impl PersonScenario {
    pub(crate) fn empty(role: Arc<RoleContext>) -> Self {
        Self {
            profile: role.profile(&[]),
            role,
            history: None,
            candidates: Vec::new(),
            units: Vec::new(),
        }
    }

    pub(crate) fn plan(mut planner: Planner<'_>, role: Arc<RoleContext>) -> Self {
        let mut pair = Self::empty(role);
        pair.history = planner.history(&pair.role);
        if let Some(history) = &pair.history {
            pair.profile = pair.role.profile(history);
            let mut candidates = pair.write_queries(&mut planner, &json!(history).into());
            let (facts, mut earlier) = (pair.facts(), Vec::new());
            for candidate in &mut candidates {
                pair.follow(&mut planner, candidate, &earlier, &facts);
                earlier.push(Shingles::of(candidate.query()));
            }
            pair.candidates = candidates;
        }
        Self {
            units: planner.units,
            ..pair
        }
    }

    pub fn readable_profile(&self) -> Option<Profile> {
        Profile::read(&Value::from_json(self.profile.as_str()).ok()?)
    }

    pub fn view(&self, candidate: &Candidate) -> View<'_> {
        let scenario = &self.role.scenario;
        View {
            scenario,
            toolkit: &scenario.toolkits[candidate.toolkit],
            profile: &self.profile,
        }
    }

    /// The rule checks of an edit, as they would run once it is saved.
    pub fn check_edit(&self, candidate: &Candidate, draft: &SampleDraft) -> Result<(), Violation> {
        let others = self
            .candidates
            .iter()
            .take_while(|it| it.id != candidate.id);
        let earlier = Vec::from_iter(others.map(|it| Shingles::of(it.query())));
        self.check(candidate, draft, &earlier, &self.facts())
    }

    fn check(
        &self,
        candidate: &Candidate,
        draft: &SampleDraft,
        earlier: &[Shingles],
        facts: &[String],
    ) -> Result<(), Violation> {
        check_query(&draft.query, earlier, &self.role)?;
        check_answer(draft, self.view(candidate), facts)
    }

    fn facts(&self) -> Vec<String> {
        let features = scalars(&self.role.basic_features).into_iter().map(as_text);
        features
            .chain(self.history.iter().flatten().map(|it| it.action.clone()))
            .collect()
    }

    fn write_queries(&self, planner: &mut Planner<'_>, history: &Text) -> Vec<Candidate> {
        let (role, mut candidates) = (&self.role, Vec::<Candidate>::new());
        let toolkits = &role.scenario.toolkits;
        for (index, first) in (0..role.queries).step_by(queries::BATCH).enumerate() {
            let toolkit = (role.id.below(toolkits.len()) + index) % toolkits.len();
            let batch = Batch {
                slot: role.id.child("queries").numbered(index),
                numbers: first..role.queries.min(first + queries::BATCH),
                toolkit: &toolkits[toolkit],
                history,
                earlier: &Vec::from_iter(candidates.iter().map(|it| it.query_draft.query.clone())),
                must_wait: planner.is_open_since(0),
            };
            let query_drafts = planner.queries(role, &batch).unwrap_or_default();
            let is_stale = planner.units.last().is_some_and(Unit::is_open);
            candidates.extend(query_drafts.into_iter().map(|query_draft| Candidate {
                id: batch.slot.child(&query_draft.query),
                query_draft,
                written_in: batch.slot,
                toolkit,
                draft: None,
                model_check: None,
                status: CandidateStatus::Unanswered,
                is_stale,
                is_edited: false,
            }));
        }
        candidates
    }

    /// Takes a query through the assistant, the checks and the user's review.
    fn follow(
        &self,
        planner: &mut Planner<'_>,
        candidate: &mut Candidate,
        earlier: &[Shingles],
        facts: &[String],
    ) {
        let mark = planner.units.len();
        candidate.status = self
            .verify(planner, candidate, earlier, facts)
            .unwrap_or_else(CandidateStatus::BreaksRule);
        if let Some(review) = planner.project.edits.reviews.get(&candidate.id) {
            // The user's word settles it, so nothing more is asked.
            let units = planner.units.split_off(mark).into_iter();
            planner.units.extend(units.filter(Unit::is_done));
            candidate.status = match review {
                Review::Rejected(reason) => CandidateStatus::RejectedByUser(reason.clone()),
                Review::Accepted(draft) => {
                    candidate.is_edited =
                        candidate.draft.replace(draft.clone()).as_ref() != Some(draft);
                    match self.check(candidate, draft, earlier, facts) {
                        Ok(()) => CandidateStatus::AcceptedByUser,
                        Err(violation) => CandidateStatus::BreaksRule(violation),
                    }
                }
            };
        }
        candidate.is_stale |= planner.units[mark..].iter().any(|it| it.stale.is_some());
    }

    fn verify(
        &self,
        planner: &mut Planner<'_>,
        candidate: &mut Candidate,
        earlier: &[Shingles],
        facts: &[String],
    ) -> Result<CandidateStatus, Violation> {
        let (role, view, query_draft) = (&self.role, self.view(candidate), &candidate.query_draft);
        let fault = |planner: &Planner<'_>| planner.units.last().and_then(Unit::fault).cloned();
        check_query(&query_draft.query, earlier, role)?;
        let (slot, subject) = (candidate.answer_slot(), role.subject.clone());
        let Some(draft) = planner.answer(slot, subject, view, &query_draft.query) else {
            return match fault(planner) {
                Some(fault @ Fault::Unusable(_)) => Err(Rule::Parses.broken(fault.to_string())),
                fault => Ok(fault.map_or(CandidateStatus::Unanswered, CandidateStatus::Failed)),
            };
        };
        let slot = candidate.check_slot();
        let draft = candidate.draft.insert(draft);
        check_answer(draft, view, facts)?;
        if draft.platform != query_draft.platform {
            let detail = format!(
                "The person meant {}, but the assistant chose {}.",
                query_draft.platform, draft.platform
            );
            return Err(Rule::PlatformAsMeant.broken(detail));
        }
        candidate.model_check = planner.model_check(slot, role.subject.clone(), view, draft);
        Ok(match &candidate.model_check {
            Some(check) => check.fault().map_or(
                CandidateStatus::AcceptedByModel,
                CandidateStatus::RejectedByModel,
            ),
            None => fault(planner).map_or(CandidateStatus::Unchecked, CandidateStatus::Failed),
        })
    }
}
