//! A store that lasts as long as the page, for browsers that deny storage.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Store, StoreChange, StoreResult};

#[derive(Default)]
pub struct MemoryStore(RefCell<BTreeMap<String, String>>);

impl MemoryStore {
    pub fn apply(&self, changes: impl IntoIterator<Item = StoreChange>) {
        let mut entries = self.0.borrow_mut();
        for change in changes {
            match change {
                StoreChange::Put { key, text } => _ = entries.insert(key, text),
                StoreChange::DeletePrefix(prefix) => {
                    entries.retain(|key, _| !key.starts_with(&prefix))
                }
            }
        }
    }
}

impl Store for MemoryStore {
    async fn commit(&self, changes: &[StoreChange]) -> StoreResult {
        self.apply(changes.iter().cloned());
        Ok(())
    }

    async fn entries(&self) -> StoreResult<Vec<(String, String)>> {
        Ok(self.0.borrow().clone().into_iter().collect())
    }

    async fn scan(&self, prefix: &str) -> StoreResult<Vec<String>> {
        let entries = self.0.borrow();
        let from_prefix = entries.range(prefix.to_owned()..);
        let matching = from_prefix.take_while(|(key, _)| key.starts_with(prefix));
        Ok(matching.map(|(_, text)| text.clone()).collect())
    }
}
