//! Keeping things between visits: text under ordered keys, with a format version on each record.

mod backup;
mod journal;
mod memory;
mod settings;

use std::any::Any;

pub use backup::{Backup, merged_setting};
pub use journal::Journal;
pub use memory::MemoryStore;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
pub use settings::SettingStore;

/// Raise it, and migrate in `decode`, when a stored type changes in a way that `serde(default)`
/// cannot bridge. `tests/fixtures/store` must keep opening.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StoreError {
    #[error("the browser’s storage is full")]
    Full,
    #[error("the browser denies storage")]
    Denied,
    #[error("storage failed: {0}")]
    Failed(String),
    #[error("it was saved by a newer PTool Studio (format {0}), and is left untouched")]
    Newer(u32),
    #[error("a stored record cannot be read: {0}")]
    Damaged(String),
}

pub type StoreResult<T = ()> = Result<T, StoreError>;

/// Held until it is dropped.
pub type Lock = Box<dyn Any>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoreChange {
    Put {
        key: String,
        text: String,
    },
    /// Deletes every key that starts with this.
    DeletePrefix(String),
}

#[allow(async_fn_in_trait, reason = "futures stay on one thread")]
pub trait Store {
    /// Makes all of the changes or none.
    async fn commit(&self, changes: &[StoreChange]) -> StoreResult;

    /// The texts whose keys start with `prefix`, in key order.
    async fn scan(&self, prefix: &str) -> StoreResult<Vec<String>>;

    /// Every key, with its text.
    async fn entries(&self) -> StoreResult<Vec<(String, String)>>;

    /// `None` if another user of the store holds it. A store with one user needs none.
    async fn lock(&self, _name: &str) -> Option<Lock> {
        Some(Box::new(()))
    }

    async fn read<T: DeserializeOwned>(&self, key: &str) -> StoreResult<Option<T>> {
        self.read_each(key).await?.pop().transpose()
    }

    /// Deletes what each table holds under `path`.
    async fn delete(&self, tables: &[&str], path: &str) -> StoreResult {
        let prefixes = tables.iter().map(|table| format!("{table}/{path}/"));
        self.commit(&Vec::from_iter(prefixes.map(StoreChange::DeletePrefix)))
            .await
    }

    /// A record that cannot be read is an error of its own, and hides no other.
    async fn read_each<T: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> StoreResult<Vec<StoreResult<T>>> {
        Ok(self
            .scan(prefix)
            .await?
            .iter()
            .map(|text| decode(text))
            .collect())
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

impl StoreChange {
    pub fn put(key: String, data: &impl Serialize) -> StoreResult<Self> {
        encode(data).map(|text| Self::Put { key, text })
    }
}

/// The first member of a record that begins like this, which tells one kind of file from another.
pub fn first_member(head: &str) -> Option<String> {
    let head = String::from_iter(head.split_whitespace());
    let (_, data) = head
        .strip_prefix(r#"{"version":"#)?
        .split_once(r#","data":{""#)?;
    Some(data.split('"').next()?.to_owned())
}

pub fn encode(data: &impl Serialize) -> StoreResult<String> {
    let version = FORMAT_VERSION;
    serde_json::to_string(&Versioned { version, data })
        .map_err(|error| StoreError::Failed(error.to_string()))
}

pub fn decode<T: DeserializeOwned>(text: &str) -> StoreResult<T> {
    let damaged = |error: serde_json::Error| StoreError::Damaged(error.to_string());
    let record: Versioned<&RawValue> = serde_json::from_str(text).map_err(damaged)?;
    if record.version > FORMAT_VERSION {
        return Err(StoreError::Newer(record.version));
    }
    serde_json::from_str(record.data.get()).map_err(damaged)
}
