//! Where projects and their logs live in a store, and a whole project as a file.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use super::Pipeline;
use crate::id::ProjectId;
use crate::store::{Store, StoreChange, StoreError, StoreResult, decode, encode};
use crate::synthesis::domain::from_json;
use crate::synthesis::engine::{Entry, ExchangeLog};
use crate::synthesis::project::{Edits, Project};

#[derive(Clone, Serialize, Deserialize)]
pub struct ProjectFile {
    pub project: Project,
    pub entries: Vec<Entry>,
    /// Requests that were broken off, and so have no entry.
    #[serde(default)]
    pub lost: usize,
}

#[allow(async_fn_in_trait, reason = "futures stay on one thread")]
pub trait ProjectStore: Store {
    async fn projects(&self) -> StoreResult<Vec<StoreResult<Project>>> {
        self.read_each("project/").await
    }

    async fn open_project(&self, id: &ProjectId) -> StoreResult<Option<Pipeline>> {
        let Some(project) = self.read(&project_key(id)).await? else {
            return Ok(None);
        };
        let entries = self.read_each(&format!("exchange/{id}/")).await?;
        let entries = entries.into_iter().collect::<StoreResult<_>>()?;
        let lost = self.read(&lost_key(id)).await?.unwrap_or(0);
        Ok(Some(
            ProjectFile {
                project,
                entries,
                lost,
            }
            .into(),
        ))
    }

    /// All or nothing.
    async fn save_project(&self, file: &ProjectFile) -> StoreResult {
        let ProjectFile {
            project,
            entries,
            lost,
        } = file;
        let entries = entries.iter().map(|it| put_entry(&project.id, it));
        let changes = entries.chain([
            StoreChange::put(lost_key(&project.id), lost),
            StoreChange::put(project_key(&project.id), project),
        ]);
        self.commit(&changes.collect::<StoreResult<Vec<_>>>()?)
            .await
    }

    async fn delete_project(&self, id: &ProjectId) -> StoreResult {
        self.delete(&["project", "exchange", "lost"], id.as_str())
            .await
    }
}

impl<S: Store> ProjectStore for S {}

pub(super) fn project_key(id: &ProjectId) -> String {
    format!("project/{id}/")
}

/// While a job runs, this counts the requests under way too, as a reload would lose them.
pub(super) fn lost_key(id: &ProjectId) -> String {
    format!("lost/{id}/")
}

pub(super) fn put_entry(id: &ProjectId, entry: &Entry) -> StoreResult<StoreChange> {
    StoreChange::put(format!("exchange/{id}/{:09}/", entry.number), entry)
}

impl ProjectFile {
    pub const ENDING: &str = ".ptool-project.json";

    pub fn read(text: &str) -> Result<Self, String> {
        let mut file: Self = decode(text).map_err(|error| match error {
            StoreError::Damaged(_) => {
                format!("it is no synthesis project, because {}", Self::fault(text))
            }
            other => other.to_string(),
        })?;
        file.project
            .plan
            .check()
            .map_err(|it| format!("its plan is unsound. {}", it.trim_end_matches('.')))?;
        // The numbers become keys in the store.
        for (number, entry) in file.entries.iter_mut().enumerate() {
            entry.number = number;
        }
        Ok(file)
    }

    fn fault(text: &str) -> String {
        match serde_json::from_str::<serde_json::Value>(text) {
            Err(error) => format!(
                "its JSON breaks off at line {}, column {}",
                error.line(),
                error.column()
            ),
            Ok(json) => {
                let data = json.get("data").filter(|it| it.get("project").is_some());
                let fault = data.and_then(|it| from_json::<Self>(it).err());
                fault.unwrap_or("“Export project” did not write it".to_owned())
            }
        }
    }
}

impl From<ProjectFile> for Pipeline {
    fn from(file: ProjectFile) -> Self {
        let mut log = ExchangeLog::default();
        log.extend(file.entries);
        log.lost = file.lost;
        Self::new(file.project, log)
    }
}

impl Pipeline {
    /// Whether the file is this project at an earlier moment, and so holds nothing that it lacks.
    pub fn continues(&self, file: &ProjectFile) -> bool {
        let (own, entries) = (self.project(), self.log().entries());
        let edits = Edits {
            retried: own.edits.retried.clone(),
            passed_over: own.edits.passed_over.clone(),
            accepts_cut_prompts: own.edits.accepts_cut_prompts,
            ..file.project.edits.clone()
        };
        own.plan == file.project.plan
            && own.edits == edits
            && file.entries.len() <= entries.len()
            && zip(&file.entries, entries).all(|(a, b)| a.exchange.key == b.exchange.key)
    }

    pub fn to_file(&self) -> StoreResult<String> {
        encode(&self.contents())
    }

    pub(super) fn contents(&self) -> ProjectFile {
        ProjectFile {
            project: self.project().clone(),
            entries: self.log().entries().to_vec(),
            lost: self.log().lost,
        }
    }
}
