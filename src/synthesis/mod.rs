//! PTool: from scenario names to a verified dataset. `docs/synthesis.md` has the method.
//!
//! A project is a plan, the user's edits and a ledger of raw replies. Trees, people, samples and
//! the requests that remain are all derived from those, so resuming is just deriving again, and an
//! edit reaches exactly the units whose inputs it changes.

mod api;
mod batch;
mod candidate;
mod card;
mod change;
mod estimate;
mod feature;
mod form;
mod given;
mod item;
mod log;
mod outline;
mod output;
mod pair;
mod pipeline;
mod plan;
mod project;
mod recording;
mod reply;
mod runner;
mod scenario;
mod schema;
mod setting;
mod shelf;
mod stage;
mod stages;
mod stats;
mod template;
mod text;
mod unit;

pub use candidate::{Candidate, CandidateStatus};
pub use card::Card;
pub use change::{Change, ItemKind};
pub use estimate::ProjectEstimate;
pub use feature::{FeatureNode, Leaf};
pub use form::JobForm;
pub use item::{Item, ItemOrigin, Made};
pub use log::{Entry, Exchange, ExchangeLog, Responder};
pub use outline::{EditableTree, Handle};
pub use pair::PersonScenario;
pub use pipeline::{Pipeline, Task};
pub use plan::{GivenTools, Plan, Preset, Topic};
pub use project::{Cap, Project, Review};
pub use recording::{Playback, RECORDING_ID, Recording, prompt_digest};
pub use runner::{Agent, Event, Goal, Runner};
pub use shelf::{ProjectFile, ProjectStore};
pub use stage::{Stage, Step};
pub use stages::answers::{ArgumentSource, SampleDraft};
pub use stages::people::{Person, Values, as_text};
pub use stages::rules::Rule;
pub use stages::splits::Split;
pub use stats::{Counts, Coverage, Funnel, UnitCounts};
pub use template::{PROMPT_BUDGET_TOKENS, Request};
pub use text::{Digest, Text};
pub use unit::{Fault, MAX_ATTEMPTS, Unit, UnitState};
