//! Correcting references, and filling a run's gaps from a copy.

use std::sync::Arc;

use futures::executor::block_on;
use ptool_studio::dataset::Revision;
use ptool_studio::evaluation::{acceptable_values, typed_reference};
use ptool_studio::export::dataset_json;
use ptool_studio::run::{Replies, Reply, RunJob, RunStore, restore_backup};
use ptool_studio::score::Scorer;
use ptool_studio::store::{Backup, MemoryStore};

use crate::support::*;

#[test]
fn accepting_what_a_reply_says_makes_it_right_and_keeps_the_old_answer() {
    let original = dataset([record(0), record(1)]);
    for reply in ["P:[f(a=7)]", "P:[f()]", "P:[f(a=1, b='x')]"] {
        let revision = Revision {
            corrections: acceptable_values(&original, 1, &[reply, reply]),
        };
        assert_eq!(revision.corrections.len(), 1, "{reply}");
        let revised = revision.applied_to(&original);
        let mut sheet = sheet_of(&original, ["P:[f(a=0)]", reply]);
        assert!(
            !sheet
                .outcome(1)
                .verdict(Scorer::Corrected)
                .unwrap()
                .is_right()
        );
        sheet.rescore(&revised, [1]);
        assert!(
            sheet
                .outcome(1)
                .verdict(Scorer::Corrected)
                .unwrap()
                .is_right(),
            "{reply}"
        );
        let exported = dataset_from(&[("revised.json", dataset_json(&revised, None))]);
        for right in [reply, "P:[f(a=1)]"] {
            assert!(
                Scorer::Corrected
                    .judge(&exported, &exported.samples[1], right)
                    .is_right()
            );
        }
        assert_contains(&revised.summary.name, "revision 1 (");
    }
}

#[test]
fn a_typed_reference_must_be_a_new_call_that_is_on_offer() {
    let tools = serde_json::json!([{ "name": "f", "parameters": { "properties": { "a": {} } } }]);
    let data = dataset([record_with(serde_json::json!({ "tools": tools }))]);
    assert_eq!(
        typed_reference(&data, 0, "Q:[f(a=2)]")
            .unwrap()
            .answer
            .platform,
        "Q"
    );
    for (text, cause) in [
        ("order it", "no call"),
        ("R:[f(a=1)]", "no platform “R”"),
        ("P:[g()]", "no function “g”"),
        ("P:[f(aa=1)]", "no parameter “aa”"),
        ("P:[f(a=0)]", "already"),
    ] {
        assert_contains(typed_reference(&data, 0, text).unwrap_err(), cause);
    }
}

#[test]
fn only_a_samples_latest_correction_is_undone() {
    let data = dataset([record(0), record(1)]);
    let corrections = [(0, "P:[f(a=5)]"), (1, "P:[f(a=6)]"), (0, "P:[f(a=7)]")]
        .map(|(sample, it)| typed_reference(&data, sample, it).unwrap());
    let mut revision = Revision {
        corrections: corrections.to_vec(),
    };
    assert_eq!(
        [0, 1, 2].map(|it| revision.can_undo(it)),
        [false, true, true]
    );
    revision.undo(&corrections[0]);
    revision.undo(&corrections[1]);
    assert_eq!(
        revision.corrections,
        [corrections[0].clone(), corrections[2].clone()]
    );

    let store = MemoryStore::default();
    block_on(store.save_revision(&data, &revision)).unwrap();
    assert_eq!(block_on(store.revision(&data.summary.id)), Ok(revision));
    block_on(store.delete_dataset(&data.summary.id)).unwrap();
    assert_eq!(
        block_on(store.revision(&data.summary.id)),
        Ok(Revision::default())
    );
}

/// A character for each sample: `!` is an error, a space is not run, and any other is the reply.
fn replies(pattern: &str) -> Replies {
    let reply = |mark| {
        if mark == '!' {
            Reply::Failed("500".to_owned())
        } else {
            Reply::from_text(mark)
        }
    };
    pattern
        .chars()
        .enumerate()
        .filter(|(_, it)| *it != ' ')
        .map(|(sample, it)| (sample, reply(it)))
        .collect()
}

fn job(pattern: &str) -> RunJob {
    let data = Arc::new(dataset((0..4).map(record)));
    let mut job = RunJob::new(Arc::clone(&data), run_on(&data));
    job.merge(replies(pattern));
    job
}

#[test]
fn a_backup_fills_in_errors_and_gaps_and_spoils_no_answer() {
    let [here, there] = ["a! d", "!bcx"].map(|pattern| {
        let (store, job) = (MemoryStore::default(), job(pattern));
        block_on(store.save_run(&job.dataset, &job.run, &Replies::new())).unwrap();
        block_on(store.update_run(&job.dataset, &job.run, job.sheet.replies())).unwrap();
        store
    });
    let backup = block_on(Backup::of(&there, Default::default())).unwrap();
    assert_eq!(block_on(restore_backup(&backup, &here)).unwrap()[1], 2);
    assert_eq!(block_on(here.replies(&job("").run)), Ok(replies("abcd")));
}

#[test]
fn a_run_file_fills_gaps_unless_its_answers_differ() {
    let mut own = job("a! d");
    let copy = own.run.clone();
    assert_eq!(own.fill_from(&copy, &replies("xbc")), None);
    assert_eq!(own.fill_from(&copy, &replies("abc!")), Some(2));
    assert_eq!(*own.sheet.replies(), replies("abcd"));
}

#[test]
fn imports_of_different_samples_join() {
    assert_eq!(
        job("ab").joined_with(&job("  cd")).unwrap().1,
        replies("abcd")
    );
    assert!(job("ab").joined_with(&job(" bc")).is_err());
}
