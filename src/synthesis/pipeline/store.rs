//! Where projects and their logs live in a store, and a whole project as a file.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use super::Pipeline;
use crate::id::ProjectId;
use crate::store::{Kind, Store, StoreChange, StoreError, StoreResult, decode, encode_file};
use crate::synthesis::domain::from_json;
use crate::synthesis::engine::{Entry, ExchangeLog};
use crate::synthesis::project::{Edits, Project};

#[derive(Clone, Serialize, Deserialize)]
pub struct ProjectFile {
    pub project: Project,
    pub entries: Vec<Entry>,
    /// Requests that were interrupted, and so have no entry.
    #[serde(default)]
    pub lost: usize,
}

#[allow(async_fn_in_trait, reason = "futures stay on one thread")]
pub trait ProjectStore: Store {
    async fn projects(&self) -> StoreResult<Vec<StoreResult<Project>>> {
        self.read_each(Kind::Project, "").await
    }

    async fn open_project(&self, id: &ProjectId) -> StoreResult<Option<Pipeline>> {
        Ok(self.project_file(id).await?.map(Pipeline::from))
    }

    async fn project_file(&self, id: &ProjectId) -> StoreResult<Option<ProjectFile>> {
        let id = id.as_str();
        let Some(project) = self.read(Kind::Project, id).await? else {
            return Ok(None);
        };
        let entries = self.read_each(Kind::Exchange, id).await?;
        Ok(Some(ProjectFile {
            project,
            entries: entries.into_iter().collect::<StoreResult<_>>()?,
            lost: self.read(Kind::InterruptedRequests, id).await?.unwrap_or(0),
        }))
    }

    /// All or nothing.
    async fn save_project(&self, file: &ProjectFile) -> StoreResult {
        self.commit(&file.changes()?).await
    }
}

impl<S: Store> ProjectStore for S {}

/// The records under a project's id.
pub const PROJECT_KINDS: [Kind; 3] = [Kind::Project, Kind::Exchange, Kind::InterruptedRequests];

/// While a job runs, the count includes the requests under way, as a reload would lose them.
pub(super) fn put_lost(id: &ProjectId, count: usize) -> StoreResult<StoreChange> {
    StoreChange::put(Kind::InterruptedRequests, id.as_str(), &count)
}

pub(super) fn put_entry(id: &ProjectId, entry: &Entry) -> StoreResult<StoreChange> {
    StoreChange::put(Kind::Exchange, &format!("{id}/{:09}", entry.number), entry)
}

impl ProjectFile {
    pub const ENDING: &str = ".ptool-project.json";

    pub fn read(text: &str) -> Result<Self, String> {
        let mut file: Self = decode(Kind::ProjectFile, text).map_err(|error| match error {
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

    /// The changes that store the whole project.
    pub fn changes(&self) -> StoreResult<Vec<StoreChange>> {
        let id = &self.project.id;
        let entries = self.entries.iter().map(|entry| put_entry(id, entry));
        entries
            .chain([
                put_lost(id, self.lost),
                StoreChange::put(Kind::Project, id.as_str(), &self.project),
            ])
            .collect()
    }

    /// Whether the other file is this project at an earlier moment.
    pub fn continues(&self, other: &Self) -> bool {
        continues(&self.project, &self.entries, other)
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
        continues(self.project(), self.log().entries(), file)
    }

    pub fn to_file(&self) -> StoreResult<String> {
        encode_file(Kind::ProjectFile, &self.contents())
    }

    pub fn contents(&self) -> ProjectFile {
        ProjectFile {
            project: self.project().clone(),
            entries: self.log().entries().to_vec(),
            lost: self.log().lost,
        }
    }
}

fn continues(project: &Project, entries: &[Entry], earlier: &ProjectFile) -> bool {
    let edits = Edits {
        retried: project.edits.retried.clone(),
        passed_over: project.edits.passed_over.clone(),
        accepts_cut_prompts: project.edits.accepts_cut_prompts,
        ..earlier.project.edits.clone()
    };
    project.plan == earlier.project.plan
        && project.edits == edits
        && earlier.entries.len() <= entries.len()
        && zip(&earlier.entries, entries).all(|(old, new)| old.exchange.key == new.exchange.key)
}
