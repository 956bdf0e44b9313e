//! The store in IndexedDB, or in memory where the browser denies that.

use futures::future::try_join;
use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, KeyRange, ObjectStore, Query, Transaction, TransactionMode};
use wasm_bindgen::JsValue;
use web_sys::IdbTransaction;

use super::lock::TabLock;
use super::{called_back, describe, let_page_paint};
use crate::store::{Lock, MemoryStore, Store, StoreChange, StoreError};

const DATABASE: &str = "ptool-studio";
const TABLE: &str = "records";
const LONG_TEXT_BYTES: usize = 4 << 20;

pub enum BrowserStore {
    Lasting(Database),
    Temporary(MemoryStore),
}

impl BrowserStore {
    pub async fn open() -> Self {
        let builder = DatabaseBuilder::new(DATABASE).version(1);
        match builder
            .add_object_store(ObjectStoreBuilder::new(TABLE))
            .build()
            .await
        {
            Ok(database) => Self::Lasting(database),
            Err(_) => Self::Temporary(MemoryStore::default()),
        }
    }
}

impl Store for BrowserStore {
    async fn commit(&self, changes: &[StoreChange]) -> Result<(), StoreError> {
        let database = match self {
            Self::Lasting(database) => database,
            Self::Temporary(memory) => return memory.commit(changes).await,
        };
        // A transaction does not outlast its task, so any pause must come first.
        let mut writes = Vec::new();
        for change in changes {
            writes.push(match change {
                StoreChange::Put { key, text } => (key, Some(hand_over(text).await)),
                StoreChange::DeletePrefix(prefix) => (prefix, None),
            });
        }
        let (transaction, table) = begin(database, TransactionMode::ReadWrite)?;
        let queued = writes.into_iter().try_for_each(|(key, text)| match text {
            Some(text) => table.put(&text, Some(&key.into())).map(drop),
            None => table.delete(starting_with(key)?).map(drop),
        });
        if let Err(error) = queued {
            _ = transaction.abort();
            return Err(error.into());
        }
        // The crate's own future loses the cause of an abort.
        let transaction = IdbTransaction::from(transaction);
        let ended = called_back(|done, failed| {
            transaction.set_oncomplete(Some(done));
            transaction.set_onabort(Some(failed));
        });
        let aborted = || StoreError::Failed("the browser aborted the write".to_owned());
        ended
            .await
            .map(drop)
            .map_err(|_| transaction.error().map_or_else(aborted, |it| cause_of(&it)))
    }

    async fn lock(&self, name: &str) -> Option<Lock> {
        Some(Box::new(TabLock::acquire(name).await?))
    }

    async fn scan(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        let database = match self {
            Self::Lasting(database) => database,
            Self::Temporary(memory) => return memory.scan(prefix).await,
        };
        let (_, table) = begin(database, TransactionMode::ReadOnly)?;
        let values = table.get_all(Some(starting_with(prefix)?), None)?.await?;
        Ok(texts(&values).collect())
    }

    async fn entries(&self) -> Result<Vec<(String, String)>, StoreError> {
        let database = match self {
            Self::Lasting(database) => database,
            Self::Temporary(memory) => return memory.entries().await,
        };
        let (_, table) = begin(database, TransactionMode::ReadOnly)?;
        // Both requests are made and listened to before either can finish.
        let (keys, values) = (table.get_all_keys(None, None)?, table.get_all(None, None)?);
        let (keys, values) = try_join(keys.into_future(), values.into_future()).await?;
        Ok(texts(&keys).zip(texts(&values)).collect())
    }
}

/// Writing a long text, copying it to JavaScript and storing it each block the page, so they get
/// a task each.
async fn hand_over(text: &str) -> JsValue {
    if text.len() < LONG_TEXT_BYTES {
        return text.into();
    }
    let_page_paint().await;
    let text = text.into();
    let_page_paint().await;
    text
}

fn texts(values: &[JsValue]) -> impl Iterator<Item = String> {
    values.iter().map(|it| it.as_string().unwrap_or_default())
}

fn begin(
    database: &Database,
    mode: TransactionMode,
) -> Result<(Transaction, ObjectStore), idb::Error> {
    let transaction = database.transaction(&[TABLE], mode)?;
    let table = transaction.object_store(TABLE)?;
    Ok((transaction, table))
}

fn starting_with(prefix: &str) -> Result<Query, idb::Error> {
    let last = format!("{prefix}\u{ffff}");
    KeyRange::bound(&prefix.into(), &last.into(), None, None).map(Query::KeyRange)
}

impl From<idb::Error> for StoreError {
    fn from(error: idb::Error) -> Self {
        // The exception can sit inside any of some thirty variants.
        if format!("{error:?}").contains("QuotaExceeded") {
            Self::Full
        } else if let idb::Error::DomException(cause) = &error {
            cause_of(cause)
        } else {
            Self::Failed(error.to_string())
        }
    }
}

pub(super) fn cause_of(exception: &JsValue) -> StoreError {
    match describe(exception) {
        text if text.starts_with("QuotaExceeded") => StoreError::Full,
        text => StoreError::Failed(text.trim_end_matches('.').to_owned()),
    }
}
