//! Everything stored, as one file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::record::check;
use super::{Kind, MemoryStore, StoreChange, StoreError, StoreResult, current_data, encode_file};

/// A backup that has been read.
pub struct Backup {
    pub records: MemoryStore,
    /// The text of each setting, by name.
    pub settings: BTreeMap<String, String>,
    /// The keys of the records that were already damaged when the backup was made.
    pub damaged: Vec<String>,
}

/// Each record keeps its own format version.
#[derive(Default, Serialize, Deserialize)]
struct Contents<'a> {
    #[serde(borrow)]
    records: BTreeMap<String, &'a RawValue>,
    settings: BTreeMap<String, String>,
    /// Records that cannot be read, as they were stored. They are kept for repair, and never restored.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    damaged: BTreeMap<String, String>,
}

impl Backup {
    /// The text of the file, and the keys of the records that are damaged.
    pub fn write(
        records: &BTreeMap<String, String>,
        settings: BTreeMap<String, String>,
    ) -> StoreResult<(String, Vec<String>)> {
        let mut contents = Contents {
            settings,
            ..Contents::default()
        };
        for (key, text) in records {
            match (check(text), serde_json::from_str(text)) {
                (Ok(()) | Err(StoreError::Newer(_)), Ok(record)) => {
                    _ = contents.records.insert(key.clone(), record)
                }
                _ => _ = contents.damaged.insert(key.clone(), text.clone()),
            }
        }
        Ok((
            encode_file(Kind::Backup, &contents)?,
            contents.damaged.into_keys().collect(),
        ))
    }

    /// Fails if any record is from a later release.
    pub fn read(text: &str) -> StoreResult<Self> {
        let data = current_data(Kind::Backup, text)?;
        let contents: Contents<'_> = serde_json::from_str(&data)?;
        let records = MemoryStore::default();
        for (key, record) in contents.records {
            check(record.get())?;
            records.apply([StoreChange::Put {
                key,
                text: record.get().to_owned(),
            }]);
        }
        Ok(Self {
            records,
            settings: contents.settings,
            damaged: contents.damaged.into_keys().collect(),
        })
    }
}
