//! The synthesis projects that this browser has.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use ptool_studio::host::browser::{self, PickedFile, fetch_own_file};
use ptool_studio::id::ProjectId;
use ptool_studio::route::{Page, Route};
use ptool_studio::store::{Lock, Store};
use ptool_studio::synthesis::{
    ExchangeLog, Goal, Method, Pipeline, Project, ProjectFile, ProjectStore, RECORDING_ID, Stage,
};

use super::unfinished::UNFINISHED_PROJECTS;
use super::{OpenProject, Studio};

const IN_ANOTHER_TAB: &str = "This project is open in another tab. Close that tab, then try again.";
const MAX_PROJECT_MEGABYTES: u32 = 400;

#[derive(Clone, Copy, Default)]
pub struct Projects {
    pub projects: RwSignal<Vec<Project>>,
    /// Each stays open, and locked against other tabs, until the page closes.
    opened: StoredValue<Vec<OpenProject>>,
    recordings: StoredValue<HashMap<&'static str, Arc<ProjectFile>>>,
}

/// For what starts a project from outside the synthesis page, whose code loads on demand.
pub struct ProjectJobs {
    pub(super) resume: fn(Studio) -> LocalBoxFuture<'static, ()>,
    /// Runs it through the stage, and shows that.
    pub start: fn(Studio, Project, Stage) -> LocalBoxFuture<'static, ()>,
}

impl ProjectJobs {
    pub const CODE: Self = Self {
        resume: |studio| Box::pin(studio.resume_projects()),
        start: |studio, project, stage| {
            Box::pin(studio.start_project(project, Some(stage), Some(Goal::Through(stage))))
        },
    };
}

impl Projects {
    pub(super) async fn recording(self, name: &'static str) -> Result<Arc<ProjectFile>, String> {
        if let Some(recording) = self.recordings.read_value().get(name) {
            return Ok(Arc::clone(recording));
        }
        let text = fetch_own_file(name).await.map_err(|it| it.to_string());
        let recording = text
            .and_then(|it| ProjectFile::read(&it))
            .map_err(|it| format!("The recording did not load: {it}."))?;
        let recording = Arc::new(recording);
        self.recordings
            .write_value()
            .insert(name, Arc::clone(&recording));
        Ok(recording)
    }

    pub(super) fn is_any_busy(self) -> bool {
        self.opened.read_value().iter().any(|it| it.job.is_busy())
    }

    fn find(self, id: &ProjectId) -> Option<OpenProject> {
        self.opened
            .read_value()
            .iter()
            .copied()
            .find(|it| it.project.read_untracked().id == *id)
    }

    pub(super) fn list(self, project: &Project) {
        let mut projects = self.projects.write();
        projects.retain(|it| it.id != project.id);
        projects.push(project.clone());
        projects.sort_by_key(|it| std::cmp::Reverse(it.created));
    }
}

impl Studio {
    pub async fn list_projects(self) {
        let listed = self.store().projects().await;
        for project in listed.unwrap_or_else(|error| vec![Err(error)]) {
            match project {
                Ok(project) => self.projects.list(&project),
                Err(error) => self
                    .notices
                    .warn(format!("A project cannot be listed: {error}.")),
            }
        }
    }

    pub async fn open_project(self, id: &ProjectId) -> Result<OpenProject, String> {
        if let Some(open) = self.projects.find(id) {
            return Ok(open);
        }
        let is_recording = id.as_str() == RECORDING_ID;
        if is_recording {
            self.remove_untouched_replays().await;
        }
        let Some(lock) = self.store().lock(id.as_str()).await else {
            return match self.projects.find(id) {
                None if is_recording => self.copy_of_recording().await,
                found => found.ok_or(IN_ANOTHER_TAB.to_owned()),
            };
        };
        let stored = self
            .store()
            .open_project(id)
            .await
            .map_err(|it| format!("This project cannot be opened: {it}."))?;
        match stored {
            Some(stored) => Ok(self.adopt(stored, Some(lock))),
            // It is stored under the link's id, so that the link leads back to the user's reviews.
            None if is_recording => Ok(self
                .keep_project(self.finished_replay(id.clone()).await?, Some(lock))
                .await),
            None => Err("This link is for a project that is not in this browser.".to_owned()),
        }
    }

    async fn finished_replay(self, id: ProjectId) -> Result<Pipeline, String> {
        let recording = self
            .projects
            .recording(Method::Cued.recording_name())
            .await?;
        let project = recording.replay(id, browser::now());
        Ok(ProjectFile {
            project,
            entries: recording.entries.clone(),
            lost: 0,
        }
        .into())
    }

    /// For a second tab, which leaves the first one its own.
    async fn copy_of_recording(self) -> Result<OpenProject, String> {
        let id: ProjectId = browser::unique_id().into();
        let lock = self.store().lock(id.as_str()).await;
        let open = self
            .keep_project(self.finished_replay(id.clone()).await?, lock)
            .await;
        self.navigation
            .adjust(|route| route.project = route.project.take().map(|_| id));
        Ok(open)
    }

    async fn resume_projects(self) {
        for (id, goal) in UNFINISHED_PROJECTS.update(self.notices, std::mem::take) {
            if let Ok(open) = self.open_project(&id).await {
                open.execute(goal);
            }
        }
    }

    /// Stores a project and shows it, at `stage` or else wherever the job has come to.
    pub async fn add_project(self, pipeline: Pipeline, stage: Option<Stage>) -> OpenProject {
        let id = pipeline.project().id.clone();
        let lock = self.store().lock(id.as_str()).await;
        let open = self.keep_project(pipeline, lock).await;
        self.navigation.go(|route| {
            *route = Route {
                project: Some(id),
                stage,
                ..route.to_page(Page::Synthesis)
            }
        });
        open
    }

    async fn keep_project(self, pipeline: Pipeline, lock: Option<Lock>) -> OpenProject {
        let open = self.adopt(pipeline, lock);
        if let Err(error) = open.job.session().save(&*self.store()).await {
            let name = open.project.get_untracked().name;
            self.notices.warn(format!(
                "{name} lasts only until the page closes, because {error}."
            ));
        }
        open
    }

    pub async fn start_project(self, project: Project, stage: Option<Stage>, goal: Option<Goal>) {
        let open = self
            .add_project(Pipeline::new(project, ExchangeLog::default()), stage)
            .await;
        if let Some(goal) = goal {
            open.execute(goal);
        }
    }

    /// Replays all of the recording, or its first stage.
    pub async fn replay(self, is_stepwise: bool) {
        let recording = match self.projects.recording(Method::Cued.recording_name()).await {
            Ok(recording) => recording,
            Err(message) => return self.notices.warn(message),
        };
        self.remove_untouched_replays().await;
        let project = recording.replay(browser::unique_id().into(), browser::now());
        let stage = is_stepwise.then_some(Stage::Apis);
        self.start_project(
            project,
            stage,
            Some(Goal::Through(stage.unwrap_or(Stage::Splits))),
        )
        .await;
    }

    /// They hold nothing to lose, and would pile up.
    async fn remove_untouched_replays(self) {
        self.list_projects().await;
        let earlier = self.projects.projects.get_untracked().into_iter();
        for project in earlier.filter(Project::is_untouched_replay) {
            _ = self.remove_project(&project.id).await;
        }
    }

    pub async fn import_project(self, file: PickedFile) {
        let text = file
            .text(MAX_PROJECT_MEGABYTES)
            .await
            .map_err(|it| it.to_string());
        match text.and_then(|it| ProjectFile::read(&it)) {
            Ok(mut file) => {
                file.project.id = browser::unique_id().into();
                self.add_project(file.into(), None).await;
            }
            Err(cause) => self
                .notices
                .warn(format!("The file was not imported: {cause}.")),
        }
    }

    pub async fn delete_project(self, id: ProjectId) {
        if let Err(message) = self.remove_project(&id).await {
            self.notices.warn(message);
        }
    }

    async fn remove_project(self, id: &ProjectId) -> Result<(), String> {
        let open = self.projects.find(id);
        let _lock = match open {
            Some(open) => open.job.session().close(),
            None => Some(self.store().lock(id.as_str()).await.ok_or(IN_ANOTHER_TAB)?),
        };
        self.projects
            .opened
            .write_value()
            .retain(|it| Some(*it) != open);
        self.store()
            .delete_project(id)
            .await
            .map_err(|it| format!("The project was not deleted, because {it}."))?;
        self.projects.projects.write().retain(|it| it.id != *id);
        Ok(())
    }

    fn adopt(self, pipeline: Pipeline, lock: Option<Lock>) -> OpenProject {
        self.projects.list(pipeline.project());
        let open = self.in_root(|| OpenProject::new(self, pipeline, lock));
        self.projects.opened.write_value().push(open);
        open
    }
}
