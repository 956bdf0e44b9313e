//! Deleting, and undoing it.

use std::sync::Arc;

use futures::executor::block_on;
use ptool_studio::store::Store;
use ptool_studio::workspace::WorkspaceError;

use super::{add_run, assert_stored, four_samples, replies, with_run, workspace};
use crate::support::*;

#[test]
fn deleting_a_dataset_takes_its_runs_and_nothing_else_and_can_be_undone() {
    let tab = with_run("ab");
    let other = block_on(tab.add_dataset(Arc::new(dataset([record(9)]))));
    block_on(tab.add_runs(&other, vec![(run_on(&other), replies("x"))]));
    let before = tab.store().contents();

    let deleted = block_on(tab.delete_dataset(&four_samples().summary.id)).unwrap();
    assert_eq!(deleted.description, "the dataset “data” and its 1 run");
    assert_stored(&tab, &["x"]);
    assert_eq!((tab.datasets().len(), tab.runs().len()), (1, 1));

    block_on(tab.undo_delete(&deleted)).unwrap();
    assert_eq!(tab.store().contents(), before);
    assert_eq!((tab.datasets().len(), tab.runs().len()), (2, 2));
}

#[test]
fn a_run_comes_back_even_after_its_dataset_has_gone() {
    let tab = workspace();
    let run = add_run(&tab, "ab");
    let deleted = block_on(tab.delete_run(&run)).unwrap();
    block_on(tab.delete_dataset(&four_samples().summary.id)).unwrap();
    assert_eq!(tab.store().contents(), []);
    block_on(tab.undo_delete(&deleted)).unwrap();
    assert_stored(&tab, &["ab"]);
}

#[test]
fn a_run_that_another_tab_is_working_on_is_not_deleted() {
    let tab = workspace();
    let run = add_run(&tab, "ab");
    let _held = block_on(tab.store().lock("run"));
    assert_eq!(
        block_on(tab.delete_run(&run)).err(),
        Some(WorkspaceError::InUse)
    );
    assert_eq!(
        block_on(tab.delete_dataset(&four_samples().summary.id)).err(),
        Some(WorkspaceError::InUse)
    );
    assert_stored(&tab, &["ab"]);
}
