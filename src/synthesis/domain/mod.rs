//! What synthesis makes: platforms and APIs, features, people and samples.

pub mod api;
pub mod feature;
pub mod item;
pub mod person;
pub mod sample;
pub mod scenario;
pub mod schema;
pub mod text;
pub mod topic;
