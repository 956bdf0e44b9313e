//! A terminal's side of the core's traits.

mod folder;
mod http;

pub use folder::FolderStore;
pub use http::Native;
