//! Running a model on a dataset, and reporting on its replies.
//!
//! A run is its settings and its raw replies. Scores are derived, never stored.

mod ablation;
mod baseline;
mod batch;
mod description;
mod execution;
mod native;
mod outcome_filter;
mod pairing;
mod reply_file;
mod report;
mod run;
mod run_file;
mod store;
mod template;

pub use ablation::{Ablation, Condition};
pub use baseline::Baseline;
pub use execution::{Event, Execution};
pub use outcome_filter::{OutcomeFilter, RatioPart};
pub use pairing::{Pairing, pair};
pub use reply_file::{ReplyFile, ReplyLine};
pub use report::{Outcome, OutcomeKind, Report, Scoresheet, Totals};
pub use run::{BASELINE_ID, Replies, Reply, Run, RunSource, Scope};
pub use run_file::RunFile;
pub use store::RunStore;
pub use template::{RunEstimate, Template, TemplateOrigin};
