//! Running a model on a dataset, and reporting on its replies.
//!
//! A run is its settings and its raw replies. Scores are derived, never stored.

mod ablation;
mod archive;
mod baseline;
mod batch;
mod description;
mod execution;
mod focus;
mod native;
mod pairing;
mod reply_file;
mod report;
mod run;
mod run_file;
mod template;

pub use ablation::{Ablation, Condition};
pub use archive::Archive;
pub use baseline::Baseline;
pub use execution::{Event, Execution};
pub use focus::{Focus, Share};
pub use pairing::{Pairing, pair};
pub use reply_file::{ReplyFile, ReplyLine};
pub use report::{Outcome, OutcomeKind, Report, Scoresheet, Totals};
pub use run::{BASELINE_ID, Replies, Reply, Run, Scope, Source};
pub use run_file::RunFile;
pub use template::{Estimate, Template, TemplateOrigin};
