//! A store that lasts as long as the page, for browsers that deny storage.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Store, StoreChange, StoreError};

#[derive(Default)]
pub struct MemoryStore(RefCell<BTreeMap<String, String>>);

impl Store for MemoryStore {
    async fn commit(&self, changes: Vec<StoreChange>) -> Result<(), StoreError> {
        let mut entries = self.0.borrow_mut();
        for change in changes {
            match change {
                StoreChange::Put { key, text } => _ = entries.insert(key, text),
                StoreChange::DeletePrefix(prefix) => {
                    entries.retain(|key, _| !key.starts_with(&prefix))
                }
            }
        }
        Ok(())
    }

    async fn entries(&self) -> Result<Vec<(String, String)>, StoreError> {
        Ok(self.0.borrow().clone().into_iter().collect())
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        let entries = self.0.borrow();
        let from_prefix = entries.range(prefix.to_owned()..);
        let matching = from_prefix.take_while(|(key, _)| key.starts_with(prefix));
        Ok(matching.map(|(_, text)| text.clone()).collect())
    }
}
