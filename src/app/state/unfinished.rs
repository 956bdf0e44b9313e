//! A note, kept across a reload, of the runs that this tab is working on.

use ptool_studio::evaluate::{Run, Scope};
use ptool_studio::host::browser::Settings;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

const UNFINISHED: &str = "unfinished";

#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    pub dataset_id: String,
    pub run_id: String,
    pub scope: Scope,
}

impl Unfinished {
    /// Notes that the run is under way, or with `None` that it has stopped.
    pub fn note(run: &Run, scope: Option<Scope>) {
        let mut all = Self::take_all();
        all.retain(|it| it.run_id != run.id);
        all.extend(scope.filter(|_| !run.is_baseline()).map(|scope| Self {
            dataset_id: run.dataset_id.clone(),
            run_id: run.id.clone(),
            scope,
        }));
        Settings::OfTab.write(UNFINISHED, Some(&all));
    }

    pub fn is_any() -> bool {
        Settings::OfTab
            .read::<Vec<IgnoredAny>>(UNFINISHED)
            .is_some_and(|it| !it.is_empty())
    }

    pub fn take_all() -> Vec<Self> {
        let all = Settings::OfTab.read(UNFINISHED);
        Settings::OfTab.write(UNFINISHED, None::<&Self>);
        all.unwrap_or_default()
    }
}
