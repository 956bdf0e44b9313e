//! One person in one scenario: their history there, and each of their queries on its way to
//! becoming a sample. A reply changes only its own pair, or for a history that person's pairs.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::alternatives;
use super::answers::View;
use super::candidate::{Candidate, CandidateStatus};
use super::grounding::Facts;
use super::role::RoleContext;
use super::rules::{Checked, Rule, Shingles, Violation, check_answer, check_cue, check_query};
use crate::call::Value;
use crate::dataset::{HistoryItem, Profile};
use crate::synthesis::domain::{Cue, Digest, SampleDraft, Text};
use crate::synthesis::engine::{Fault, Planner, Unit};
use crate::synthesis::project::Review;

pub struct PersonScenario {
    pub role: Arc<RoleContext>,
    /// In this scenario. It is empty where a trait decides the platform.
    pub history: Option<Vec<HistoryItem>>,
    /// The history of the other scenario, which then shows that trait.
    pub history_elsewhere: Vec<HistoryItem>,
    /// Of the reply that wrote whichever of the two it has.
    pub(crate) history_key: Option<Digest>,
    /// As a sample has it, with no implicit feature.
    pub profile: Text,
    pub candidates: Vec<Candidate>,
    pub units: Vec<Unit>,
}

impl PersonScenario {
    pub(crate) fn empty(role: Arc<RoleContext>) -> Self {
        Self {
            profile: "{}".into(),
            role,
            history: None,
            history_elsewhere: Vec::new(),
            history_key: None,
            candidates: Vec::new(),
            units: Vec::new(),
        }
    }

    pub(crate) fn plan(mut planner: Planner<'_>, role: Arc<RoleContext>) -> Self {
        let mut pair = Self::empty(role);
        if let Some(elsewhere) = &pair.role.elsewhere {
            let history = planner.history(elsewhere);
            // That unit is the other pair's.
            pair.history_key = planner.units.pop().as_ref().map(Unit::key_in_use);
            pair.history = history.is_some().then(Vec::new);
            pair.history_elsewhere = history.unwrap_or_default();
        } else {
            pair.history = planner.history(&pair.role);
            pair.history_key = planner.units.last().map(Unit::key_in_use);
        }
        planner.scenario = Some(pair.role.scenario.topic.id);
        pair.profile =
            json!({ "basic_features": pair.role.basic_features, "user_history": pair.histories() })
                .into();
        if pair.history.is_some() {
            pair.candidates = pair.seat_queries(&mut planner);
        }
        Self {
            units: planner.units,
            ..pair
        }
    }

    /// By scenario.
    pub(super) fn histories(&self) -> Json {
        let own = (self.role.scenario.name(), json!(self.own_history()));
        let other = self
            .role
            .elsewhere
            .as_ref()
            .map(|it| (it.scenario.name(), json!(self.history_elsewhere)));
        [own].into_iter().chain(other).collect()
    }

    pub fn own_history(&self) -> &[HistoryItem] {
        self.history.as_deref().unwrap_or_default()
    }

    /// A history that does not tell its story leaves only habit to go by.
    pub(super) fn cue(&self, seat: usize) -> Option<Cue> {
        match self.role.cue? {
            _ if self.role.has_need(seat) => Some(Cue::Need),
            cue if cue.shapes(self.own_history()) => Some(cue),
            _ => Some(Cue::Habit),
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
    pub fn check_edit(&self, candidate: &Candidate, draft: &SampleDraft) -> Checked {
        let others = self
            .candidates
            .iter()
            .take_while(|it| it.id != candidate.id);
        let earlier = Vec::from_iter(others.map(|it| Shingles::of(it.query())));
        self.check(candidate, draft, &earlier)
    }

    fn check(&self, candidate: &Candidate, draft: &SampleDraft, earlier: &[Shingles]) -> Checked {
        check_query(&draft.query, earlier, &self.role)?;
        self.check_answer(self.view(candidate), draft)
    }

    fn check_answer(&self, view: View<'_>, draft: &SampleDraft) -> Checked {
        let items = self.own_history().iter().chain(&self.history_elsewhere);
        let actions = &Vec::from_iter(items.map(|it| it.action.as_str()));
        check_answer(
            draft,
            view,
            Facts {
                role: &self.role,
                actions,
                query: &draft.query,
            },
        )
    }

    /// Takes a query through the assistant, the checks and the user's review.
    pub(super) fn follow(
        &self,
        planner: &mut Planner<'_>,
        candidate: &mut Candidate,
        earlier: &[Shingles],
    ) {
        let mark = planner.units.len();
        candidate.status = self
            .verify(planner, candidate, earlier)
            .unwrap_or_else(CandidateStatus::BreaksRule);
        if let Some(review) = planner.project.edits.reviews.get(&candidate.id) {
            // The user's word settles it, so nothing more is asked.
            planner.drop_open_since(mark);
            candidate.status = match review {
                Review::Rejected(reason) => CandidateStatus::RejectedByUser(reason.clone()),
                Review::Accepted(draft) => {
                    candidate.is_edited =
                        candidate.draft.replace(draft.clone()).as_ref() != Some(draft);
                    let pins = planner.project.edits.query_pins.get(&self.role.id);
                    candidate.has_unseen_history = pins
                        .and_then(|it| it.get(&candidate.id))
                        .is_some_and(|it| it.history != self.history_key);
                    // The user may know better than the plan, but the tag must then go.
                    let cue = candidate.cue;
                    candidate.cue =
                        cue.filter(|_| check_cue(&draft.platform, cue, self.own_history()).is_ok());
                    match self.check(candidate, draft, earlier) {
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
        alternatives::keep_sound(draft, view);
        self.check_answer(view, draft)?;
        if draft.platform != query_draft.platform {
            let detail = format!(
                "The person meant {}, but the assistant chose {}.",
                query_draft.platform, draft.platform
            );
            return Err(Rule::PlatformAsMeant.broken(detail));
        }
        check_cue(&draft.platform, candidate.cue, self.own_history())?;
        candidate.model_check = planner.model_check(slot, role.subject.clone(), view, draft);
        Ok(match &candidate.model_check {
            Some(check) => {
                alternatives::keep_fair(draft, &check.fair_alternatives);
                check.fault.map_or(
                    CandidateStatus::AcceptedByModel,
                    CandidateStatus::RejectedByModel,
                )
            }
            None => fault(planner).map_or(CandidateStatus::Unchecked, CandidateStatus::Failed),
        })
    }
}
