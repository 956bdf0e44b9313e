//! Where projects and their logs live in a store, and a whole project as a file.

use serde::{Deserialize, Serialize};

use super::Pipeline;
use crate::store::{Store, StoreChange, StoreError, decode, encode};
use crate::synthesis::engine::log::{Entry, ExchangeLog};
use crate::synthesis::project::Project;

type Stored<T = ()> = Result<T, StoreError>;

pub struct ProjectStore<'a, S>(pub &'a S);

#[derive(Serialize, Deserialize)]
pub struct ProjectFile {
    pub project: Project,
    pub entries: Vec<Entry>,
}

impl<S: Store> ProjectStore<'_, S> {
    pub async fn projects(&self) -> Stored<Vec<Stored<Project>>> {
        self.0.read_each("project/").await
    }

    pub async fn open(&self, id: &str) -> Stored<Option<Pipeline>> {
        let Some(project) = self
            .0
            .read_each(&format!("project/{id}/"))
            .await?
            .pop()
            .transpose()?
        else {
            return Ok(None);
        };
        let entries = self
            .0
            .read_each(&format!("exchange/{id}/"))
            .await?
            .into_iter()
            .collect::<Stored<_>>()?;
        Ok(Some(ProjectFile { project, entries }.into()))
    }

    /// All or nothing.
    pub async fn save(&self, project: &Project, entries: &[Entry]) -> Stored {
        let entries = entries.iter().map(|it| put_entry(&project.id, it));
        let changes = entries.chain([StoreChange::put(
            format!("project/{}/", project.id),
            project,
        )]);
        self.0.commit(changes.collect::<Stored<_>>()?).await
    }

    pub async fn save_entry(&self, id: &str, entry: &Entry) -> Stored {
        self.0.commit(vec![put_entry(id, entry)?]).await
    }

    pub async fn delete(&self, id: &str) -> Stored {
        let prefixes = ["project", "exchange"]
            .map(|table| StoreChange::DeletePrefix(format!("{table}/{id}/")));
        self.0.commit(prefixes.into()).await
    }
}

fn put_entry(id: &str, entry: &Entry) -> Stored<StoreChange> {
    StoreChange::put(format!("exchange/{id}/{:09}/", entry.number), entry)
}

impl ProjectFile {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut file: Self = decode(text).map_err(|error| match error {
            StoreError::Damaged(cause) => format!("it is no synthesis project ({cause})"),
            other => other.to_string(),
        })?;
        file.project
            .plan
            .check()
            .map_err(|it| format!("its plan is unsound. {}", it.trim_end_matches('.')))?;
        // The numbers become keys in the store.
        (0..)
            .zip(&mut file.entries)
            .for_each(|(number, entry)| entry.number = number);
        Ok(file)
    }
}

impl From<ProjectFile> for Pipeline {
    fn from(file: ProjectFile) -> Self {
        let mut log = ExchangeLog::default();
        log.extend(file.entries);
        Self::new(file.project, log)
    }
}

impl Pipeline {
    pub fn to_file(&self) -> Stored<String> {
        encode(&ProjectFile {
            project: self.project().clone(),
            entries: self.log().entries().to_vec(),
        })
    }
}
