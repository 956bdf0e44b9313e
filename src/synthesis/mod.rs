//! PTool: from scenario names to a verified dataset. `docs/synthesis.md` has the method.
//!
//! A project is a plan, the user's edits and a log of raw replies. Trees, people, samples and
//! the requests that remain are all derived from those, so resuming is just deriving again, and an
//! edit reaches exactly the units whose inputs it changes.

mod domain;
mod engine;
mod pipeline;
mod project;
mod report;
mod stages;

pub use domain::feature::{FeatureNode, Leaf};
pub use domain::item::{Item, ItemOrigin, Made};
pub use domain::person::{Person, Values, as_text};
pub use domain::sample::{ArgumentSource, SampleDraft};
pub use domain::text::{Digest, Text};
pub use domain::topic::{GivenTools, Topic};
pub use engine::log::{Entry, Exchange, ExchangeLog, Responder};
pub use engine::template::{PROMPT_BUDGET_TOKENS, Request};
pub use engine::unit::{Fault, MAX_ATTEMPTS, Unit, UnitState};
pub use pipeline::change::{Change, ItemKind};
pub use pipeline::job::Goal;
pub use pipeline::recording::{RECORDING_ID, prompt_digest};
pub use pipeline::splits::Split;
pub use pipeline::store::{ProjectFile, ProjectStore};
pub use pipeline::{Pipeline, Task};
pub use project::form::JobForm;
pub use project::plan::{Plan, Preset};
pub use project::stage::{Stage, Step};
pub use project::{Cap, Project, Review};
pub use report::card::Card;
pub use report::editable_tree::{EditableTree, Handle};
pub use report::estimate::ProjectEstimate;
pub use report::stats::{Counts, Coverage, Funnel, UnitCounts};
pub use stages::candidate::{Candidate, CandidateStatus};
pub use stages::person_scenario::PersonScenario;
pub use stages::rules::Rule;
