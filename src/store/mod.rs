//! Keeping things between visits: text under ordered keys, with a format version on each record.

mod backup;
mod memory;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use backup::{Backup, merged_setting};
pub use memory::MemoryStore;

/// Raise it, and migrate in `decode`, when a stored type changes in a way that `serde(default)`
/// cannot bridge. `tests/fixtures/store` must keep opening.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StoreError {
    #[error("the browser’s storage is full")]
    Full,
    #[error("the browser’s storage failed: {0}")]
    Failed(String),
    #[error("it was saved by a newer PTool Studio (format {0}), and is left untouched")]
    Newer(u32),
    #[error("a stored record cannot be read: {0}")]
    Damaged(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum StoreChange {
    Put {
        key: String,
        text: String,
    },
    /// Deletes every key that starts with this.
    DeletePrefix(String),
}

#[allow(async_fn_in_trait, reason = "futures stay on the browser's one thread")]
pub trait Store {
    /// Makes all of the changes or none.
    async fn commit(&self, changes: Vec<StoreChange>) -> Result<(), StoreError>;

    /// The texts whose keys start with `prefix`, in key order.
    async fn scan(&self, prefix: &str) -> Result<Vec<String>, StoreError>;

    /// Every key, with its text.
    async fn entries(&self) -> Result<Vec<(String, String)>, StoreError>;

    /// A record that cannot be read is an error of its own, and hides no other.
    async fn read_each<T: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<Vec<Result<T, StoreError>>, StoreError> {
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
    pub fn put(key: String, data: &impl Serialize) -> Result<Self, StoreError> {
        encode(data).map(|text| Self::Put { key, text })
    }
}

pub fn encode(data: &impl Serialize) -> Result<String, StoreError> {
    let version = FORMAT_VERSION;
    serde_json::to_string(&Versioned { version, data })
        .map_err(|error| StoreError::Failed(error.to_string()))
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, StoreError> {
    let damaged = |error: serde_json::Error| StoreError::Damaged(error.to_string());
    let record: Versioned<&RawValue> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
    if record.version > FORMAT_VERSION {
        return Err(StoreError::Newer(record.version));
    }
    serde_json::from_str(record.data.get()).map_err(damaged)
}
