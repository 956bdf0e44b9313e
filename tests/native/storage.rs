//! What is stored, and that every released format still opens.

use std::collections::BTreeMap;

use futures::executor::block_on;
use ptool_studio::dataset::Origin;
use ptool_studio::run::{OutcomeKind, Reply, RunFile, RunStore, Scoresheet};
use ptool_studio::score::{Metric, Ratio, Scorer};
use ptool_studio::store::{
    Backup, MemoryStore, SettingStore, Store, StoreChange, StoreError, StoreResult, decode, encode,
    first_member, merged_setting,
};

use crate::support::{assert_contains, dataset, record, run_on};

fn store_of(entries: impl IntoIterator<Item = (String, String)>) -> MemoryStore {
    let store = MemoryStore::default();
    let changes = entries
        .into_iter()
        .map(|(key, text)| StoreChange::Put { key, text });
    block_on(store.commit(&Vec::from_iter(changes))).unwrap();
    store
}

#[test]
fn format_1_opens_whole() {
    let entries: BTreeMap<String, serde_json::Value> =
        serde_json::from_str(include_str!("../fixtures/store/format-1.json")).unwrap();
    let store = store_of(
        entries
            .into_iter()
            .map(|(key, json)| (key, json.to_string())),
    );
    block_on(async {
        let summary = store.datasets().await.unwrap().remove(0).unwrap();
        let dataset = store.dataset(&summary.id).await.unwrap().unwrap();
        assert_eq!((dataset.samples.len(), dataset.bad_records.len()), (5, 1));
        assert_eq!(
            dataset.profile(&dataset.samples[0]).unwrap().name(),
            Some("Ada")
        );

        let runs: Vec<_> = store
            .runs(&summary.id)
            .await
            .unwrap()
            .into_iter()
            .flatten()
            .collect();
        assert_eq!(
            Vec::from_iter(runs.iter().map(|run| run.description())),
            [
                "Imported from generation.jsonl",
                "http://localhost:11434/v1 with an edited prompt, temperature 0.5, at most 64 tokens a reply",
            ]
        );
        let replies = store.replies(&runs[1]).await.unwrap();
        let totals = Scoresheet::new(&dataset, replies, false)
            .full_report(&dataset)
            .overall;
        assert_eq!(
            OutcomeKind::ALL.map(|kind| totals.count(kind)),
            [2, 1, 2, 0]
        );
        assert_eq!(
            totals.tally(Scorer::Official).ratio(Metric::Overall),
            Ratio::new(1, 2)
        );
    });
}

#[test]
fn a_newer_format_is_refused_and_hides_nothing_else() {
    let store = store_of([(
        "summary/zz/".to_owned(),
        r#"{"version":99,"data":0}"#.to_owned(),
    )]);
    let dataset = dataset([record(0)]);
    block_on(store.save_dataset(&dataset)).unwrap();
    let listed = block_on(store.datasets()).unwrap();
    assert_eq!(listed, [Ok(dataset.summary), Err(StoreError::Newer(99))]);
}

#[test]
fn deleting_a_dataset_takes_its_runs_and_nothing_else() {
    let store = store_of([]);
    let [doomed, kept] = [0, 1].map(|number| dataset([record(number)]));
    block_on(async {
        for dataset in [&doomed, &kept] {
            store
                .save_run(
                    dataset,
                    &run_on(dataset),
                    &[(0, Reply::from_text("x"))].into(),
                )
                .await
                .unwrap();
        }
        store.delete_dataset(&doomed.summary.id).await.unwrap();
        assert_eq!(store.scan("").await.unwrap().len(), 4);
        assert_eq!(store.replies(&run_on(&kept)).await.unwrap().len(), 1);
    });
}

#[test]
fn a_run_file_of_format_1_opens_whole() {
    let file = RunFile::read(include_str!("../fixtures/run-files/format-1.json")).unwrap();
    let report = Scoresheet::new(&file.dataset, file.replies, false).full_report(&file.dataset);
    assert_eq!(
        OutcomeKind::ALL.map(|kind| report.overall.count(kind)),
        [2, 1, 2, 0]
    );
    assert_contains(file.run.description(), "an edited prompt, temperature 0.5");
}

#[test]
fn a_run_file_is_recognised_and_checked() {
    let dataset = dataset([record(0), record(1)]);
    let text = RunFile::write(
        &dataset,
        &run_on(&dataset),
        &[(1, Reply::from_text("x"))].into(),
    )
    .unwrap();
    assert_eq!(
        [&text[..100], r#"{"version": 1, "query": "Hi"}"#].map(first_member),
        [Some("run".to_owned()), None]
    );
    assert_eq!(
        RunFile::read(&text).unwrap().replies[&1],
        Reply::from_text("x")
    );
    for (sound, spoiled, cause) in [
        (r#""tools":2"#, r#""tools":9"#, "incomplete"),
        ("[0,1]", "[0,7]", "does not belong"),
        (r#""version":1"#, r#""version":2"#, "newer"),
    ] {
        assert_contains(
            RunFile::read(&text.replacen(sound, spoiled, 1))
                .err()
                .unwrap()
                .to_string(),
            cause,
        );
    }
}

#[test]
fn a_backup_of_format_1_adds_what_is_missing_and_replaces_nothing() {
    let backup: Backup = decode(include_str!("../fixtures/backups/format-1.json")).unwrap();
    let key = backup.records.keys().next().unwrap();
    let store = store_of([(key.clone(), "newer work".to_owned())]);
    assert_eq!(
        block_on(backup.restore(&store)),
        Ok(backup.records.len() - 1)
    );
    assert_eq!(block_on(store.scan(key)).unwrap(), ["newer work"]);
    assert_eq!(block_on(store.datasets()).unwrap().len(), 1);

    let people = |names: &str| format!(r#"{{"version":1,"data":{{{names}}}}}"#);
    assert_eq!(
        merged_setting(Some(&people(r#""Ada":1"#)), &people(r#""Ada":2,"Bo":3"#)).unwrap(),
        people(r#""Ada":1,"Bo":3"#)
    );
}

#[test]
fn a_backup_names_a_damaged_record_and_restores_the_rest() {
    let sound = encode(&1).unwrap();
    let store = store_of(
        [
            ("a/", sound.as_str()),
            ("b/", "{\"version\":1,\"da"),
            ("c/", "[]"),
        ]
        .map(|(key, text)| (key.to_owned(), text.to_owned())),
    );
    let file = encode(&block_on(Backup::of(&store, Default::default())).unwrap()).unwrap();
    let backup: Backup = decode(&file).unwrap();
    assert_eq!(backup.damage().unwrap(), "2 damaged records (b/, c/)");
    assert_eq!(backup.damaged["b/"], "{\"version\":1,\"da");
    assert_eq!(block_on(backup.restore(&store_of([]))), Ok(1));
}

struct OneSetting(std::cell::RefCell<Option<String>>);

impl SettingStore for OneSetting {
    fn text(&self, _: &str) -> StoreResult<Option<String>> {
        Ok(self.0.borrow().clone())
    }

    fn set_text(&self, _: &str, text: Option<&str>) -> StoreResult {
        self.0.replace(text.map(str::to_owned));
        Ok(())
    }
}

#[test]
fn a_setting_that_cannot_be_read_is_never_written_over() {
    for text in [
        r#"{"version":1,"data":[1,"#,
        r#"{"version":1,"data":"Ada"}"#,
        r#"{"version":2,"data":[1]}"#,
    ] {
        let setting = OneSetting(Some(text.to_owned()).into());
        assert!(setting.read::<Vec<u8>>("people").is_err());
        assert!(setting.write("people", Some(&vec![2_u8])).is_err());
        assert!(setting.write::<Vec<u8>>("people", None).is_err());
        _ = setting.restore("people", &encode(&[3]).unwrap());
        assert_eq!(setting.0.take().unwrap(), text);
    }
    let setting = OneSetting(Some(encode(&[1]).unwrap()).into());
    setting.write("people", Some(&vec![2_u8])).unwrap();
    assert_eq!(setting.read("people"), Ok(Some(vec![2_u8])));
}

#[test]
fn the_origins_of_format_1_keep_their_meaning() {
    let read = |text: &str| serde_json::from_str::<Origin>(text).unwrap();
    let (acebench, toolspectrum) = (read("\"ace_bench\""), read("\"tool_spectrum\""));
    assert_eq!(
        (acebench.has_platforms(), toolspectrum.has_platforms()),
        (false, true)
    );
    assert_contains(toolspectrum.label(), "not ToolSpectrum’s own");
    assert_eq!(read(&serde_json::to_string(&acebench).unwrap()), acebench);
    assert_eq!(read("\"official\""), Origin::Official);
}
