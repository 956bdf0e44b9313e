//! One run: its replies so far, and the job that is fetching the rest.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::export::{file_name, run_file_name, run_zip};
use ptool_studio::run::{Condition, Run, RunFile, RunJob, Scope, Scoresheet};

use super::job::{JobHandle, PageJob};
use super::unfinished::{UNFINISHED_RUNS, UnfinishedRun};
use super::{Data, Studio};

#[derive(Clone, Copy)]
pub struct OpenRun {
    pub job: JobHandle<RunJob>,
    /// A page of figures puts a revision, and its sheet, in place of the job's own.
    pub data: Data,
    pub run: Memo<Run>,
    pub sheet: Memo<Arc<Scoresheet>>,
}

impl PartialEq for OpenRun {
    fn eq(&self, other: &Self) -> bool {
        self.job == other.job
    }
}

impl PageJob for RunJob {
    const TICK: Duration = Duration::from_millis(500);

    fn title(&self) -> String {
        self.run.title()
    }

    fn note_unfinished(&self, studio: Studio, scope: Option<Scope>) {
        let Run { id, dataset_id, .. } = &self.run;
        if !self.run.is_built_in() {
            UNFINISHED_RUNS.update(studio.notices, |all| {
                all.retain(|it| it.run_id != *id);
                all.extend(scope.map(|scope| UnfinishedRun {
                    dataset_id: dataset_id.clone(),
                    run_id: id.clone(),
                    scope,
                }));
            });
        }
    }
}

impl OpenRun {
    pub(super) fn new(studio: Studio, job: RunJob) -> Self {
        let (data, job) = (
            StoredValue::new(Arc::clone(&job.dataset)),
            JobHandle::new(studio, job, None),
        );
        Self {
            job,
            data,
            run: job.watch(|it| it.run.clone()),
            sheet: Memo::new_with_compare(
                move |_| job.read(|it| Arc::clone(&it.sheet)),
                |a, b| a.map(Arc::as_ptr) != b.map(Arc::as_ptr),
            ),
        }
    }

    /// How many requests `scope` would make.
    pub fn pending(self, scope: Scope) -> usize {
        self.job.read(|it| it.pending(scope).len())
    }

    pub fn condition(self) -> Condition {
        self.job.peek(|it| it.run.condition())
    }

    /// In an ablation, each run starts the next when it finishes.
    pub fn execute(self, scope: Scope) {
        let mut runs = vec![(self, scope)];
        runs.extend(self.siblings().into_iter().map(|it| (it, Scope::Remaining)));
        spawn_local(Self::execute_in_turn(runs));
    }

    /// Stops at the first that does not finish. All but the first are skipped if they have nothing to ask.
    pub async fn execute_in_turn(runs: Vec<(Self, Scope)>) {
        for (place, (open, scope)) in runs.into_iter().enumerate() {
            if place > 0 && untrack(|| open.pending(scope)) == 0 {
                continue;
            }
            if let Some(settled) = open
                .siblings()
                .iter()
                .find(|it| it.job.peek(RunJob::is_settled))
            {
                let settled = settled.job.peek(|it| it.run.clone());
                open.job.edit(|it| it.share_model_of(&settled));
            }
            if !open.job.run(scope).await {
                return;
            }
        }
    }

    fn siblings(self) -> Vec<Self> {
        let (run, runs) = (self.run.get_untracked(), self.job.studio.runs);
        let of_ablation = run
            .ablation
            .map(|it| untrack(|| runs.of_ablation(&run.dataset_id, &it.id)));
        of_ablation
            .into_iter()
            .flatten()
            .filter(|it| *it != self)
            .collect()
    }

    pub fn export_zip(self) {
        let (name, zip) = self.job.peek(|it| {
            (
                file_name(&it.title()),
                run_zip(&it.dataset, &it.run, &it.sheet),
            )
        });
        self.job
            .studio
            .notices
            .save(&(name + ".zip"), zip.map_err(|it| it.to_string()));
    }

    pub fn export_file(self) {
        let file = self
            .job
            .peek(|it| RunFile::write(&it.dataset, &it.run, it.sheet.replies()));
        let bytes = file.map(Vec::from).map_err(|it| it.to_string());
        self.job
            .studio
            .notices
            .save(&run_file_name(&self.run.read_untracked()), bytes);
    }
}
