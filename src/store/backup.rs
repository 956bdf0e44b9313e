//! Everything stored, as one file.

use std::collections::{BTreeMap, HashSet};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{Store, StoreChange, StoreError, StoreResult, decode, encode};
use crate::language::{pluralized, shortened};

/// Each record keeps its own format version.
#[derive(Default, Serialize, Deserialize)]
pub struct Backup {
    pub records: BTreeMap<String, Box<RawValue>>,
    pub settings: BTreeMap<String, String>,
    /// Records that cannot be read, as they were stored. They are kept for repair, and never restored.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub damaged: BTreeMap<String, String>,
}

impl Backup {
    pub async fn of(store: &impl Store, settings: BTreeMap<String, String>) -> StoreResult<Self> {
        let mut backup = Self {
            settings,
            ..Self::default()
        };
        for (key, text) in store.entries().await? {
            let is_record = !matches!(decode::<IgnoredAny>(&text), Err(StoreError::Damaged(_)));
            match serde_json::from_str(&text) {
                Ok(record) if is_record => _ = backup.records.insert(key, record),
                _ => _ = backup.damaged.insert(key, text),
            }
        }
        Ok(backup)
    }

    /// Such as "1 damaged record (run/a/b/)".
    pub fn damage(&self) -> Option<String> {
        let keys = Vec::from_iter(self.damaged.keys().map(String::as_str));
        (!keys.is_empty()).then(|| {
            format!(
                "{} ({})",
                pluralized(keys.len(), "damaged record"),
                shortened(&keys.join(", "), 200)
            )
        })
    }

    /// Adds the records that the store lacks, all or none, and returns how many. It replaces
    /// nothing, so an old backup cannot undo newer work.
    pub async fn restore(&self, store: &impl Store) -> StoreResult<usize> {
        self.records
            .values()
            .try_for_each(|it| decode::<IgnoredAny>(it.get()).map(drop))?;
        let present: HashSet<String> = store
            .entries()
            .await?
            .into_iter()
            .map(|(key, _)| key)
            .collect();
        let missing = self
            .records
            .iter()
            .filter(|(key, _)| !present.contains(*key));
        let changes = Vec::from_iter(missing.map(|(key, it)| StoreChange::Put {
            key: key.clone(),
            text: it.get().to_owned(),
        }));
        store.commit(&changes).await.map(|()| changes.len())
    }
}

/// A setting that is here wins, but a list or a map of people gains what only the backup has.
/// Fails if either cannot be read.
pub fn merged_setting(present: Option<&str>, backed_up: &str) -> StoreResult<String> {
    let (other, Some(present)) = (decode(backed_up)?, present) else {
        return Ok(backed_up.to_owned());
    };
    match (decode(present)?, other) {
        (Json::Array(mut own), Json::Array(mut other)) => {
            other.retain(|it| !own.contains(it));
            own.extend(other);
            encode(&own)
        }
        (Json::Object(mut own), Json::Object(mut other)) => {
            other.retain(|name, _| !own.contains_key(name));
            own.extend(other);
            encode(&own)
        }
        _ => Ok(present.to_owned()),
    }
}
