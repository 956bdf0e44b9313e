//! Builders that several tests share.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{Pairing, Run, Source, pair};
use ptool_studio::import::{Import, ImportError, Importer, Picked, Wanted};
use serde_json::{Value as Json, json};

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(2505),
        failure_persistence: None,
        ..Config::with_cases(512)
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A record whose answer is `P:[f(a=number)]`.
pub fn record(number: usize) -> Json {
    json!({
        "user_profile": { "basic_features": { "name": "Ada" }, "user_history": {} },
        "platforms": [{ "name": "P" }, { "name": "Q" }],
        "tools": [],
        "query": format!("query {number}"),
        "answer": ["P", [{ "f": { "a": [number] } }]],
        "query_params": ["a"],
        "profile_params": [],
    })
}

/// `record(0)` with some members replaced.
pub fn record_with(members: Json) -> Json {
    let mut record = record(0);
    record
        .as_object_mut()
        .unwrap()
        .extend(members.as_object().unwrap().clone());
    record
}

pub fn array(records: impl IntoIterator<Item = Json>) -> String {
    Json::from_iter(records).to_string()
}

pub fn lines(records: impl IntoIterator<Item = Json>) -> String {
    records
        .into_iter()
        .map(|record| format!("{record}\n"))
        .collect()
}

pub fn import_as(
    wanted: Wanted,
    files: &[(&str, impl AsRef<[u8]>)],
) -> Result<Import, ImportError> {
    let mut importer = Importer::new(wanted, &[]);
    for (path, bytes) in files {
        importer.add(path, Cursor::new(bytes), Picked::ByName)?;
    }
    importer.finish("the files")
}

pub fn dataset_from(files: &[(&str, impl AsRef<[u8]>)]) -> Dataset {
    import_as(Wanted::Anything, files).unwrap().dataset.unwrap()
}

pub fn dataset(records: impl IntoIterator<Item = Json>) -> Dataset {
    dataset_from(&[("data.json", array(records))])
}

pub fn paired(dataset: &Dataset, files: &[(&str, impl AsRef<[u8]>)]) -> Pairing {
    let files = import_as(Wanted::Replies, files).unwrap().replies;
    pair(dataset, &Vec::from_iter(&files))
}

pub fn run_on(dataset: &Dataset) -> Run {
    Run {
        id: "run".to_owned(),
        dataset_id: dataset.summary.id.clone(),
        name: "model".to_owned(),
        created: 0,
        samples: (0..dataset.samples.len()).collect(),
        source: Source::Imported {
            files: Vec::new(),
            warnings: Vec::new(),
        },
        accepts_cut_prompts: false,
    }
}

#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, wanted: &str) {
    let text = text.as_ref();
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
