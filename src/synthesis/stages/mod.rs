//! What each stage asks, and how it reads the reply.

pub mod answers;
pub mod apis;
pub mod behaviour;
pub mod candidate;
pub mod features;
pub mod merges;
pub mod people;
pub mod person_scenario;
pub mod queries;
pub mod role;
pub mod rules;
pub mod verdicts;
