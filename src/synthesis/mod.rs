//! PTool: from scenario names to a verified dataset. `docs/synthesis.md` has the method.
//!
//! A project is a plan, the user's edits and a ledger of raw replies. Trees, people, samples and
//! the requests that remain are all derived from those, so resuming is just deriving again, and an
//! edit reaches exactly the units whose inputs it changes.

mod api;
mod batch;
mod candidate;
mod card;
mod census;
mod change;
mod estimate;
mod feature;
mod form;
mod given;
mod item;
mod ledger;
mod outline;
mod output;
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
mod template;
mod text;
mod unit;
mod visit;

pub use candidate::{Candidate, Status};
pub use card::Card;
pub use census::{Counts, Coverage, Funnel, Tally};
pub use change::{Change, Kind};
pub use estimate::Estimate;
pub use feature::{FeatureNode, Leaf};
pub use form::JobForm;
pub use item::{Item, Made, Origin};
pub use ledger::{Entry, Exchange, Ledger, Responder};
pub use outline::{Handle, Outline};
pub use pipeline::{Pipeline, Task};
pub use plan::{Given, Plan, Preset, Topic};
pub use project::{Cap, Project, Review};
pub use recording::{Playback, RECORDING_ID, Recording, prompt_digest};
pub use runner::{Agent, Event, Goal, Runner};
pub use shelf::{ProjectFile, Shelf};
pub use stage::{Stage, Step};
pub use stages::answers::{Draft, Source};
pub use stages::people::{Person, Values, as_text};
pub use stages::rules::Rule;
pub use stages::splits::Split;
pub use template::{PROMPT_BUDGET_TOKENS, Request};
pub use text::{Digest, Text};
pub use unit::{Fault, MAX_ATTEMPTS, State, Unit};
pub use visit::Visit;
