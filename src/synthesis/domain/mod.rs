//! What synthesis makes: platforms and APIs, features, people and samples.

mod api;
mod cue;
mod definitions;
mod feature;
mod form_error;
mod item;
mod person;
mod sample;
mod scenario;
pub mod schema;
mod text;
mod topic;

pub use api::{Function, Heading, MAX_NAME, MAX_SENTENCE};
pub use cue::{Cue, CueMix, commonest_platforms};
pub use definitions::Definitions;
pub use feature::{FeatureDefinition, FeatureNode, Leaf, NAME_FEATURE, TIME_FEATURE, is_name};
pub use form_error::from_json;
pub use item::{Item, ItemKind, ItemOrigin, Made, check_text, made, names, plain};
pub use person::{Person, Persona, Values, all_values, as_text, identity};
pub use sample::{
    ArgumentSource, DraftArgument, DraftCall, QueryDraft, SampleDraft, answer_schema, python_value,
    scalars,
};
pub use scenario::{ApiGroup, Scenario, Toolkit, in_batches, json_list};
pub use text::{Digest, Text};
pub use topic::{GivenTools, Topic};
