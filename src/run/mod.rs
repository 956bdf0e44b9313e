//! Running a model on a dataset, and reporting on its replies.
//!
//! A run is its settings and its raw replies. Scores are derived, never stored.

mod ablation;
mod candidates;
mod counting;
mod description;
mod filling;
mod job;
mod native;
mod outcome_filter;
mod pairing;
mod probing;
mod recorded;
mod reply;
mod reply_file;
mod report;
mod resuming;
mod run_file;
mod settings;
mod source;
mod store;
mod template;

pub use ablation::{Ablation, Condition, MAX_REPEATS};
pub use counting::Counting;
pub use filling::restore_backup;
pub use job::{RunJob, Scope};
pub use outcome_filter::{OutcomeFilter, RatioPart};
pub use pairing::{Pairing, fits, pair};
pub use recorded::{RECORDED_ID, RECORDED_PROBES_ID, RecordedReplies, RecordedRuns};
pub use reply::{Replies, Reply};
pub use reply_file::{ReplyFile, ReplyLine};
pub use report::{Outcome, OutcomeKind, Report, Scoresheet, Totals};
pub use run_file::RunFile;
pub use settings::{BASELINE_ID, Run};
pub use source::RunSource;
pub use store::RunStore;
pub use template::{RunEstimate, Template, TemplateOrigin};
