//! Bringing a record of an earlier format version into today's shape, with one file per step.
//!
//! A step works on JSON and names no type of the library, so that it stays right as they change.

mod v1_to_v2;

use std::borrow::Cow;

pub use v1_to_v2::kind_of_file;

use super::Kind;

/// Returns `None` where a kind of record kept its shape.
type Step = fn(Kind, &str) -> serde_json::Result<Option<String>>;

/// Each step, with the version that it starts from.
const STEPS: [(u32, Step); 1] = [(1, v1_to_v2::migrate)];

pub fn to_current(kind: Kind, version: u32, data: &str) -> serde_json::Result<Cow<'_, str>> {
    let mut data = Cow::Borrowed(data);
    for (_, step) in STEPS.iter().filter(|(from, _)| *from >= version) {
        if let Some(migrated) = step(kind, &data)? {
            data = migrated.into();
        }
    }
    Ok(data)
}
