//! The playground's rules: who is on stage, how a profile is edited, and how that travels.
//!
//! Nothing here alters a dataset. An edit works on a copy of a profile.

mod editing;
mod portable;
mod question;
mod scenarios;
mod timeline;

pub use editing::{Edit, EditError, NewFeature, editable_text};
pub use portable::{PortableError, pack, profile_from_text, profile_to_text, unpack};
pub use question::{Question, original_profile};
pub use scenarios::{ScenarioGuide, sample_for};
pub use timeline::Timeline;
