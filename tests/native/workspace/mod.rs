//! The workflows of a workspace, as the page and `ptool` use them.

mod backups;
mod deleting;
mod groups;
mod importing;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use futures::executor::block_on;
use ptool_studio::dataset::Dataset;
use ptool_studio::run::{Replies, Reply};
use ptool_studio::store::{Lock, MemoryStore, Store, StoreChange, StoreError, StoreResult};
use ptool_studio::workspace::{RunSession, Workspace};

use crate::runs::healthy;
use crate::scripted::Server;
use crate::support::*;

pub type Tab = Workspace<Shared, Server>;

/// A store that several tabs use, and that a test can fill up.
#[derive(Clone, Default)]
pub struct Shared {
    records: Rc<MemoryStore>,
    locks: Rc<RefCell<BTreeSet<String>>>,
    is_full: Rc<Cell<bool>>,
    commits: Rc<Cell<usize>>,
}

struct Held(Shared, String);

impl Shared {
    pub fn new(records: MemoryStore) -> Self {
        Self {
            records: Rc::new(records),
            ..Self::default()
        }
    }

    fn contents(&self) -> Vec<(String, String)> {
        block_on(self.entries("")).unwrap()
    }
}

impl Store for Shared {
    async fn commit(&self, changes: &[StoreChange]) -> StoreResult {
        if self.is_full.get() {
            return Err(StoreError::Full);
        }
        self.commits.update(|count| count + 1);
        self.records.commit(changes).await
    }

    async fn scan(&self, prefix: &str) -> StoreResult<Vec<String>> {
        self.records.scan(prefix).await
    }

    async fn entries(&self, prefix: &str) -> StoreResult<Vec<(String, String)>> {
        self.records.entries(prefix).await
    }

    async fn lock(&self, name: &str) -> Option<Lock> {
        let is_free = self.locks.borrow_mut().insert(name.to_owned());
        is_free.then(|| Box::new(Held(self.clone(), name.to_owned())) as Lock)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.locks.borrow_mut().remove(&self.1);
    }
}

pub fn tab(store: &Shared) -> Tab {
    Workspace::new(store.clone(), healthy())
}

pub fn workspace() -> Tab {
    tab(&Shared::default())
}

/// A new tab on the same store, with every dataset and run open.
pub fn reloaded(old: &Tab) -> Tab {
    let tab = tab(old.store());
    block_on(async {
        tab.list_datasets().await;
        for summary in tab.datasets() {
            tab.load_runs(&tab.open_dataset(&summary.id).await.unwrap())
                .await;
        }
    });
    tab
}

fn four_samples() -> Arc<Dataset> {
    Arc::new(dataset((0..4).map(record)))
}

/// A character for each sample: `!` is an error, a space is not run, and any other is the reply.
fn replies(pattern: &str) -> Replies {
    let reply = |mark| match mark {
        '!' => Reply::Failed("500".to_owned()),
        text => Reply::from_text(text),
    };
    let marks = pattern.chars().enumerate().filter(|(_, it)| *it != ' ');
    marks.map(|(sample, it)| (sample, reply(it))).collect()
}

/// Adds `four_samples` and a run on them.
fn add_run(tab: &Tab, pattern: &str) -> RunSession {
    let data = block_on(tab.add_dataset(four_samples()));
    block_on(tab.add_runs(&data, vec![(run_on(&data), replies(pattern))])).remove(0)
}

fn with_run(pattern: &str) -> Tab {
    let tab = workspace();
    add_run(&tab, pattern);
    tab
}

/// The replies of each stored run, in the order of `replies`' patterns.
#[track_caller]
fn assert_stored(tab: &Tab, patterns: &[&str]) {
    let mut stored = Vec::from_iter(
        reloaded(tab)
            .runs()
            .iter()
            .map(|it| it.job().sheet.replies().clone()),
    );
    stored.sort_by_key(|it| format!("{it:?}"));
    assert_eq!(
        stored,
        Vec::from_iter(patterns.iter().map(|it| replies(it)))
    );
}
