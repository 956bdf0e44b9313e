//! The core of PTool Studio, shared by the app, its worker and the `ptool` command.
//!
//! The modules are `pub` only so that those binaries and the tests can reach them. They are not
//! an interface for other crates, and may change in any release. `docs/architecture.md` is the map.

#![doc(hidden)]

#[macro_use]
mod table;

pub mod analysis;
pub mod call;
pub mod dataset;
pub mod evaluate;
pub mod export;
pub mod figure;
pub mod host;
pub mod id;
pub mod import;
pub mod job;
pub mod lesson;
pub mod model;
pub mod playground;
pub mod probe;
pub mod reader;
pub mod resolve;
pub mod route;
pub mod score;
pub mod store;
pub mod synthesis;
pub mod text;
pub mod tree;

pub mod wording;
