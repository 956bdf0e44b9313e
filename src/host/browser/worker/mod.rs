//! The worker that reads files. Each load has a worker of its own, so cancelling is terminating
//! it, and its memory goes back to the browser afterwards.

mod content_reader;
mod digest;
mod reader;
mod server;

use serde::{Deserialize, Serialize};

pub use reader::FileWorker;
pub use server::serve;

use crate::dataset::Sample;
use crate::evaluate::ReplyLine;
use crate::import::{Import, ImportError, Picked, Wanted};

const SOURCE: &str = "The chosen files";

#[derive(Serialize, Deserialize)]
struct ReadRequest {
    wanted: Wanted,
    files: Vec<RequestedFile>,
}

#[derive(Serialize, Deserialize)]
struct RequestedFile {
    path: String,
    picked: Picked,
    /// Its blob id then follows the request, in a message of its own.
    is_hashed_by_page: bool,
}

#[derive(Serialize, Deserialize)]
enum WorkerMessage {
    Ready,
    Read(usize),
    Samples(Vec<Sample>),
    /// Of the file with this index.
    Lines(usize, Vec<ReplyLine>),
    /// Without the samples and lines, which went before.
    Done(Box<Result<Import, ImportError>>),
}
