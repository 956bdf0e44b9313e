//! What scores mean: their uncertainty, two runs side by side, and the faults of a dataset.
//! `docs/research.md` has the methods.

mod accuracies;
mod actions;
mod audit;
mod breakdown;
mod card;
mod disagreement;
mod paired;
mod probes;
mod rate;
mod shortcuts;
mod side_by_side;
mod statistics;
mod study;
mod summary;

pub use accuracies::accuracy_table;
pub use actions::ActionReport;
pub use audit::{Audit, Problem};
pub use breakdown::{breakdown, confusion, right_without_profile};
pub use card::{CardLine, CardSection, card_table, dataset_card};
pub use disagreement::{Cause, disagreements};
pub use paired::{Effect, Paired, Shift, differing_settings};
pub use probes::{Answered, KindReport, ProbeReport, probe_pairs};
pub use rate::Rate;
pub(crate) use shortcuts::chance;
pub use side_by_side::{AlignedRow, GivenValue, side_by_side};
pub use statistics::{Interval, Share, few_users_warning, intervals, mcnemar, p_text};
pub use study::{STUDY_METRICS, study_table};
pub use summary::{RunSummary, summary_table};
