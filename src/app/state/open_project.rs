//! One synthesis project: its pipeline as a job, and the user's changes.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::{self, Browser};
use ptool_studio::model::ModelAccess;
use ptool_studio::store::Lock;
use ptool_studio::synthesis::{Change, Goal, Pipeline, Project, Stage, UnitCounts};

use super::Studio;
use super::job::{JobHandle, PageJob};
use super::unfinished::UNFINISHED_PROJECTS;

const SLICE_MILLISECONDS: u64 = 30;
/// So that people can watch.
const REPLAY_DELAY: Duration = Duration::from_millis(500);
const MAX_UNDOS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub struct OpenProject {
    pub job: JobHandle<Pipeline>,
    pub project: Memo<Project>,
    pub unit_counts: Memo<[UnitCounts; Stage::ALL.len()]>,
    pub is_finished: Memo<bool>,
    pub goal: RwSignal<Option<Goal>>,
    pub undos: RwSignal<Vec<Project>>,
}

impl PageJob for Pipeline {
    const TICK: Duration = Duration::from_millis(150);

    fn title(&self) -> String {
        self.project().name.clone()
    }

    fn note_unfinished(&self, studio: Studio, goal: Option<Goal>) {
        let id = &self.project().id;
        UNFINISHED_PROJECTS.update(studio.notices, |all| {
            all.retain(|(other, _)| other != id);
            all.extend(goal.map(|it| (id.clone(), it)));
        });
    }

    fn derive_a_little(&mut self) -> bool {
        let start = browser::now();
        while self.is_outdated() && browser::now().saturating_sub(start) < SLICE_MILLISECONDS {
            self.refresh_a_little();
        }
        self.is_outdated()
    }

    async fn equip(handle: JobHandle<Self>, access: &mut ModelAccess<Browser>) {
        if handle.peek(|it| it.project().is_replay) {
            let file = handle.studio.projects.recording().await.ok();
            access.recording = file.map(|it| it.recording(REPLAY_DELAY).into());
        }
    }
}

impl OpenProject {
    pub(super) fn new(studio: Studio, pipeline: Pipeline, lock: Option<Lock>) -> Self {
        let job = JobHandle::new(studio, pipeline, lock);
        Self {
            job,
            project: job.watch(|it| it.project().clone()),
            unit_counts: job.watch(Pipeline::unit_counts),
            is_finished: job.watch(Pipeline::is_finished),
            goal: RwSignal::new(None),
            undos: RwSignal::default(),
        }
    }

    pub fn change(self, change: Change) -> Result<(), String> {
        let project = self.job.peek(|it| it.changed(change))?;
        self.undos.update(|undos| {
            undos.drain(..undos.len().saturating_sub(MAX_UNDOS));
            undos.push(self.project.get_untracked());
        });
        self.set_project(project);
        Ok(())
    }

    /// For a change that has no form to show its error in.
    pub fn change_or_warn(self, change: Change) {
        if let Err(message) = self.change(change) {
            self.job.studio.notices.warn(message);
        }
    }

    pub fn undo(self) {
        if let Some(earlier) = self.undos.write().pop() {
            self.set_project(Project {
                edits: earlier.edits,
                ..self.job.peek(|it| it.project().clone())
            });
        }
    }

    pub fn set_project(self, project: Project) {
        self.job.studio.projects.list(&project);
        self.job.edit(|it| it.set_project(project));
    }

    pub fn execute(self, goal: Goal) {
        if !untrack(|| self.job.is_busy()) {
            self.goal.set(Some(goal));
            spawn_local(async move { _ = self.job.run(goal).await });
        }
    }
}
