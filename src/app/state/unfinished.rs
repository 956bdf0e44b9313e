//! Notes, kept across a reload, of the jobs that this tab is working on.

use ptool_studio::id::{DatasetId, ProjectId, RunId};
use ptool_studio::run::Scope;
use ptool_studio::synthesis::Goal;
use serde::{Deserialize, Serialize};

use super::Setting;

pub const UNFINISHED_RUNS: Setting<Vec<UnfinishedRun>> = Setting::of_tab("unfinished");
/// By id.
pub const UNFINISHED_PROJECTS: Setting<Vec<(ProjectId, Goal)>> =
    Setting::of_tab("unfinished-projects");

#[derive(Serialize, Deserialize)]
pub struct UnfinishedRun {
    pub dataset_id: DatasetId,
    pub run_id: RunId,
    pub scope: Scope,
}
