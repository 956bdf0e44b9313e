//! What each stage asks, and how it reads the reply.

mod answers;
mod apis;
mod behaviour;
mod candidate;
pub mod features;
mod merges;
pub mod people;
mod person_scenario;
pub mod queries;
mod role;
mod rules;
mod verdicts;

pub use candidate::{Candidate, CandidateStatus};
pub use person_scenario::PersonScenario;
pub use role::RoleContext;
pub use rules::Rule;
