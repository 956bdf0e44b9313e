//! What a file's path suggests.

use indexmap::IndexMap;

use crate::dataset::{Origin, official};
use crate::language::unique;
use crate::run::{ReplyFile, RunFile};
use crate::store::Journal;

const EXTENSIONS: [&str; 8] = [
    ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", ".gz", ".zip",
];
/// File names that say nothing, so that the folder's name serves instead.
const GENERIC_STEMS: [&str; 6] = [
    "data",
    "generation",
    "predict",
    "data_normal_preference_result",
    "data_special_incomplete_result",
    "data_special_irrelevant_result",
];

/// Those that tools give to whatever any model wrote.
const GENERIC_OUTPUTS: &str = "generated_predictions predictions prediction preds output outputs out result results replies responses eval";

/// Whether a file found in a folder or zip is worth opening.
pub fn may_be_wanted(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = parts(&path).next_back().unwrap_or_default();
    let is_data = EXTENSIONS
        .iter()
        .any(|it| *it != ".zip" && name.ends_with(it));
    let is_prompt = parts(official::PROMPT_PATH).next_back() == Some(name);
    // macOS puts a hidden twin of every file into its zips.
    (is_data || is_prompt) && !name.starts_with('.')
}

pub fn is_csv(path: &str) -> bool {
    path.ends_with(".csv") || path.ends_with(".tsv")
}

pub fn is_run_file(path: &str) -> bool {
    path.ends_with(RunFile::ENDING)
}

pub fn is_journal(path: &str) -> bool {
    path.ends_with(Journal::FILE_NAME)
}

pub fn is_python(path: &str) -> bool {
    path.ends_with(".py")
}

/// Whether the path is where the official layout keeps a split.
pub fn is_split(path: &str) -> bool {
    official::SPLITS.iter().any(|it| path.ends_with(&it.path()))
}

pub fn split_name(path: &str) -> String {
    let official = parts(path).find(|part| is_split_name(part));
    official.unwrap_or_else(|| telling_part(path)).to_owned()
}

/// For files that are not the official ones. If their paths say that they are, the name says otherwise.
pub fn dataset_name(paths: &[&str]) -> (String, Origin) {
    let name = match paths {
        [only] => telling_part(only).to_owned(),
        _ => match common_folder(paths) {
            Some(folder) => folder.to_owned(),
            None => paths
                .iter()
                .map(|it| split_name(it))
                .collect::<Vec<_>>()
                .join(" + "),
        },
    };
    let claims_ptbench = |path: &&str| is_split(path) && path.to_lowercase().contains("ptbench");
    if paths.iter().any(claims_ptbench) || name.eq_ignore_ascii_case("ptbench") {
        (
            format!("Unrecognised files from {name}"),
            Origin::Unofficial,
        )
    } else {
        (name, Origin::Own)
    }
}

/// Reply files whose paths differ only in their split are one run, and any others are not. Each is
/// named after the least of its path that tells it from the rest.
pub fn group_into_runs<'a>(
    files: impl IntoIterator<Item = &'a ReplyFile>,
    splits: &[String],
) -> IndexMap<String, Vec<&'a ReplyFile>> {
    let only_split = splits
        .first()
        .map(String::as_str)
        .filter(|_| splits.len() == 1);
    let mut splits = Vec::from_iter(
        splits
            .iter()
            .map(String::as_str)
            .filter(|_| splits.len() > 1),
    );
    splits.extend(official::SPLITS.map(|it| it.name));
    splits.sort_by_key(|it| std::cmp::Reverse(it.len()));
    let mut runs: Vec<(Vec<&str>, Vec<&ReplyFile>)> = Vec::new();
    for file in files {
        // In the official layout, the folder below `predict` is a split even where there is only one.
        let parents = [""].into_iter().chain(parts(&file.path));
        let own = parents
            .zip(parts(&file.path))
            .filter(|(parent, part)| *parent != "predict" || Some(*part) != only_split);
        let own = own.map(|(_, part)| without_split(stem(part), &splits));
        let own = Vec::from_iter(
            own.filter(|it| !it.is_empty() && !GENERIC_STEMS.contains(it) && !is_commit(it)),
        );
        match runs
            .iter_mut()
            .find(|(key, others)| *key == own && others.iter().all(|it| it.path != file.path))
        {
            Some((_, others)) => others.push(file),
            None => runs.push((own, vec![file])),
        }
    }
    let ending = |key: &[&str], count: usize| {
        let telling = Vec::from_iter(
            key.iter()
                .copied()
                .filter(|it| !GENERIC_OUTPUTS.split(' ').any(|name| name == *it)),
        );
        let key = if telling.is_empty() { key } else { &telling };
        key[key.len().saturating_sub(count)..].join("/")
    };
    let mut named = IndexMap::new();
    for (key, own) in &runs {
        let is_alone = |count: &usize| {
            runs.iter()
                .all(|(other, _)| other == key || ending(other, *count) != ending(key, *count))
        };
        let name = Some(ending(key, (1..=key.len()).find(is_alone).unwrap_or(1)))
            .filter(|it| !it.is_empty());
        let name = name.unwrap_or_else(|| telling_part(&own[0].path).to_owned());
        named.insert(unique(&name, |it| named.contains_key(it)), own.clone());
    }
    named
}

/// `qwen` for `qwen_test` or `test-qwen`, and nothing for `test`.
fn without_split<'a>(part: &'a str, splits: &[&str]) -> &'a str {
    const JOINERS: [char; 4] = ['_', '-', '.', ' '];
    let without = |split: &&str| match part.strip_suffix(split) {
        Some("") => Some(""),
        before => before
            .and_then(|it| it.strip_suffix(JOINERS))
            .or_else(|| part.strip_prefix(split)?.strip_prefix(JOINERS)),
    };
    splits.iter().find_map(without).unwrap_or(part)
}

/// The last part of the path that says something.
fn telling_part(path: &str) -> &str {
    let mut stems = parts(path).rev().map(stem);
    let file = stems.clone().next().unwrap_or(path);
    let is_beside_commit = |it: &str| {
        ["raw", "blob", "resolve", "snapshots", "archive"].contains(&it)
            && parts(path).any(is_commit)
    };
    stems
        .find(|it| {
            !it.is_empty() && !GENERIC_STEMS.contains(it) && !is_commit(it) && !is_beside_commit(it)
        })
        .unwrap_or(file)
}

fn common_folder<'a>(paths: &[&'a str]) -> Option<&'a str> {
    let (folders, _) = paths.first()?.rsplit_once(['/', '\\'])?;
    let is_shared = |(depth, folder): &(usize, &str)| {
        paths
            .iter()
            .all(|path| parts(path).nth(*depth) == Some(folder))
    };
    let shared = parts(folders).enumerate().take_while(is_shared);
    shared
        .map(|(_, it)| stem(it))
        .filter(|it| !is_commit(it))
        .last()
}

/// A date has no letter, and a word no digit.
fn is_commit(part: &str) -> bool {
    (7..=64).contains(&part.len())
        && part
            .bytes()
            .all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
        && part.contains(|it: char| it.is_ascii_digit())
        && part.contains(|it: char| it.is_ascii_alphabetic())
}

fn is_split_name(part: &str) -> bool {
    official::SPLITS.iter().any(|it| it.name == part)
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/', '\\'])
        .filter(|it| !matches!(*it, "" | "." | ".."))
}

fn stem(mut name: &str) -> &str {
    while let Some(shorter) = EXTENSIONS.iter().find_map(|it| name.strip_suffix(it)) {
        name = shorter;
    }
    // GitHub names an archive after its repository and its commit.
    name.rsplit_once('-')
        .filter(|(_, it)| it.len() == 40 && is_commit(it))
        .map_or(name, |(it, _)| it)
}
