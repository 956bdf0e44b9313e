//! What each stage asks, and how it reads the reply.

mod alternatives;
mod answers;
mod apis;
mod behaviour;
mod candidate;
mod estimate;
mod features;
mod first_grounding;
mod grounding;
mod later_features;
mod mentions;
mod merges;
mod people;
mod person_scenario;
pub mod queries;
mod role;
mod rules;
mod seating;
mod verdicts;

pub use candidate::{Candidate, CandidateStatus};
pub use estimate::ProjectEstimate;
pub use person_scenario::PersonScenario;
pub use role::{RoleContext, Setting};
pub use rules::Rule;
