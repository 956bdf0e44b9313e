//! One file for each stage: what it asks, and how it reads the reply.

pub mod answers;
pub mod apis;
pub mod behaviour;
pub mod features;
mod merges;
pub mod people;
pub mod queries;
pub mod rules;
pub mod splits;
pub mod verdicts;
