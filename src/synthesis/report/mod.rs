//! What a pipeline shows and exports.

pub mod card;
pub mod editable_tree;
pub mod estimate;
pub mod output;
pub mod stats;
