//! Everything stored, as one file.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{Store, StoreChange, StoreError, decode, encode};

/// Each record keeps its own format version.
#[derive(Default, Serialize, Deserialize)]
pub struct Backup {
    pub records: BTreeMap<String, Box<RawValue>>,
    pub settings: BTreeMap<String, String>,
}

impl Backup {
    pub async fn of(
        store: &impl Store,
        settings: BTreeMap<String, String>,
    ) -> Result<Self, StoreError> {
        let entries = store.entries().await?.into_iter();
        let records =
            entries.filter_map(|(key, text)| Some((key, RawValue::from_string(text).ok()?)));
        Ok(Self {
            records: records.collect(),
            settings,
        })
    }

    /// Adds the records that the store lacks, all or none, and returns how many. It replaces
    /// nothing, so an old backup cannot undo newer work.
    pub async fn restore(&self, store: &impl Store) -> Result<usize, StoreError> {
        self.records
            .values()
            .try_for_each(|it| decode::<serde::de::IgnoredAny>(it.get()).map(drop))?;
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
        let count = changes.len();
        store.commit(changes).await.map(|()| count)
    }
}

/// A setting that is here wins, but a list or a map of people gains what only the backup has.
pub fn merged_setting(present: Option<&str>, backed_up: &str) -> String {
    let Some(present) = present else {
        return backed_up.to_owned();
    };
    let merged = match (decode(present), decode(backed_up)) {
        (Ok(Json::Array(mut own)), Ok(Json::Array(mut other))) => {
            other.retain(|it| !own.contains(it));
            own.extend(other);
            Json::Array(own)
        }
        (Ok(Json::Object(mut own)), Ok(Json::Object(mut other))) => {
            other.retain(|name, _| !own.contains_key(name));
            own.extend(other);
            Json::Object(own)
        }
        _ => return present.to_owned(),
    };
    encode(&merged).unwrap_or_else(|_| present.to_owned())
}
