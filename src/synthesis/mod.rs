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

pub use domain::{
    ArgumentSource, Cue, CueMix, Definitions, Digest, DraftArgument, FeatureNode, GivenTools, Item,
    ItemKind, ItemOrigin, Leaf, Made, Person, SampleDraft, Text, Topic, Values, as_text,
};
pub use engine::{
    Entry, Exchange, ExchangeLog, Fault, MAX_ATTEMPTS, PROMPT_BUDGET_TOKENS, Request, Responder,
    Unit, UnitState,
};
pub use pipeline::{
    Change, Goal, PROJECT_KINDS, Pipeline, ProjectFile, ProjectStore, RECORDING_ID, Task,
    prompt_digest,
};
pub use project::{
    Cap, CapKind, Growth, JobForm, Method, Plan, Preset, Project, Review, Split, Stage, Step,
};
pub use report::{
    Card, Counts, Coverage, Difficulty, EditableTree, Forecast, Funnel, Handle, SetAside,
    UnitCounts,
};
pub use stages::{Candidate, CandidateStatus, PersonScenario, ProjectEstimate, Rule};
