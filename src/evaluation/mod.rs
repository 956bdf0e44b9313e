//! What scores mean: their uncertainty, two runs side by side, and the faults of a dataset.
//! `docs/research.md` has the methods.

mod accuracies;
mod actions;
mod agreement;
mod audit;
mod breakdown;
mod card;
mod cautions;
mod corrections;
mod disagreement;
mod grid;
mod paired;
mod probes;
mod rate;
mod repeats;
mod shortcuts;
mod side_by_side;
mod statistics;
mod study;
mod summary;
mod value_faults;

pub use accuracies::accuracy_table;
pub use actions::ActionReport;
pub use agreement::{answer_groups, suspect_references};
pub use audit::{Audit, Problem};
pub use breakdown::{breakdown, confusion, right_without_profile};
pub use card::{CardLine, CardSection, card_table, dataset_card};
pub use cautions::{OVER_100, ReferenceChecks, over_100, reference_cautions};
pub use corrections::{acceptable_values, typed_reference};
pub use disagreement::{Cause, disagreements};
pub use grid::{Grid, GridRow};
pub use paired::{Effect, Paired, Shift, differing_settings};
pub use probes::{Answered, KindReport, ProbeReport, probe_pairs};
pub use rate::Rate;
pub use repeats::Repeats;
pub(crate) use shortcuts::chance;
pub use side_by_side::{AlignedRow, GivenValue, side_by_side};
pub use statistics::{Interval, Share, few_users_warning, intervals, mcnemar, p_text};
pub use study::{STUDY_METRICS, shared_samples, study_table};
pub use summary::{RunSummary, summary_table};
pub use value_faults::{ValueFault, ValueFaults};
