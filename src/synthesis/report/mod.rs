//! What a pipeline shows and exports.

mod card;
mod editable_tree;
mod estimate;
mod output;
mod stats;

pub use card::Card;
pub use editable_tree::{EditableTree, Handle};
pub use estimate::ProjectEstimate;
pub use stats::{Counts, Coverage, Funnel, UnitCounts};
