//! A query on its way to becoming a sample.

use super::rules::Violation;
use super::verdicts::ModelCheck;
use crate::synthesis::domain::{Cue, Digest, QueryDraft, SampleDraft};
use crate::synthesis::engine::Fault;

/// A query, and how far it has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub id: Digest,
    pub query_draft: QueryDraft,
    /// The slot of the user agent's unit.
    pub written_in: Digest,
    pub seat: usize,
    /// How many rejected queries it comes after in its seat.
    pub round: usize,
    pub cue: Option<Cue>,
    pub toolkit: usize,
    pub draft: Option<SampleDraft>,
    pub model_check: Option<ModelCheck>,
    pub status: CandidateStatus,
    pub is_stale: bool,
    pub is_edited: bool,
    /// Whether the history was written anew after the user accepted it.
    pub has_unseen_history: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CandidateStatus {
    Unanswered,
    Unchecked,
    /// A request for it failed, which says nothing about the sample.
    Failed(Fault),
    BreaksRule(Violation),
    RejectedByModel(&'static str),
    RejectedByUser(String),
    AcceptedByModel,
    AcceptedByUser,
}

impl Candidate {
    /// Whether it is accepted, although the user has not seen it as it is.
    pub fn awaits_review(&self) -> bool {
        match self.status {
            CandidateStatus::AcceptedByUser => self.has_unseen_history,
            _ => self.status == CandidateStatus::AcceptedByModel,
        }
    }

    pub fn query(&self) -> &str {
        self.draft
            .as_ref()
            .map_or(&self.query_draft.query, |it| &it.query)
    }

    pub fn answer_slot(&self) -> Digest {
        self.id.child("answer")
    }

    pub fn check_slot(&self) -> Digest {
        self.id.child("check")
    }
}

impl CandidateStatus {
    /// `None` while it is undecided.
    pub fn is_accepted(&self) -> Option<bool> {
        match self {
            Self::Unanswered | Self::Unchecked | Self::Failed(_) => None,
            Self::BreaksRule(_) | Self::RejectedByModel(_) | Self::RejectedByUser(_) => Some(false),
            Self::AcceptedByModel | Self::AcceptedByUser => Some(true),
        }
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Unanswered => "Not answered yet",
            Self::Unchecked => "Not checked yet",
            Self::Failed(_) => "Request failed",
            Self::BreaksRule(_) => "Rejected by rule",
            Self::RejectedByModel(_) => "Rejected by the model",
            Self::RejectedByUser(_) => "Rejected by you",
            Self::AcceptedByModel => "Accepted",
            Self::AcceptedByUser => "Accepted by you",
        }
    }

    /// Why it is no sample, in words that all such candidates share.
    pub fn loss(&self) -> &'static str {
        match self {
            Self::BreaksRule(violation) => violation.rule.fault(),
            Self::RejectedByModel(fault) => fault,
            _ => self.label(),
        }
    }
}
