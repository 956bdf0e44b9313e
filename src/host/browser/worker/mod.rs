//! The worker that reads files. Each load has a worker of its own, so cancelling is terminating
//! it, and its memory goes back to the browser afterwards.

mod blob_reader;
mod reader;
mod server;

use std::sync::Arc;

pub use reader::FileWorker;
use serde::{Deserialize, Serialize};
pub use server::serve;

use crate::dataset::{Part, Sample};
use crate::import::{Import, ImportError, Picked, Wanted};
use crate::run::ReplyLine;

const SOURCE: &str = "The chosen files";

#[derive(Serialize, Deserialize)]
struct ReadRequest {
    wanted: Wanted,
    files: Vec<(String, Picked)>,
}

#[derive(Serialize, Deserialize)]
enum WorkerMessage {
    Ready,
    Read(usize),
    Samples(Vec<Sample>),
    Parts(Vec<Arc<Part>>),
    /// Of the file with this index.
    Lines(usize, Vec<ReplyLine>),
    /// Without the samples, parts and lines, which went before.
    Done(Box<Result<Import, ImportError>>),
}
