//! What a file's path suggests.

use indexmap::IndexMap;

use crate::dataset::official;
use crate::evaluate::ReplyFile;

const EXTENSIONS: [&str; 5] = [".json", ".jsonl", ".ndjson", ".gz", ".zip"];
/// File names that say nothing, so that the folder's name serves instead.
const GENERIC_STEMS: [&str; 6] = [
    "data",
    "generation",
    "predict",
    "data_normal_preference_result",
    "data_special_incomplete_result",
    "data_special_irrelevant_result",
];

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

pub fn is_python(path: &str) -> bool {
    path.ends_with(".py")
}

/// Whether the path is where the official layout keeps a split.
pub fn is_split(path: &str) -> bool {
    official::SPLITS.iter().any(|it| path.ends_with(&it.path()))
}

pub fn split_name(path: &str) -> String {
    let official = parts(path).find(|part| is_split_name(part));
    official
        .unwrap_or_else(|| telling_part(path, |_| false))
        .to_owned()
}

/// A name for files that are not the official ones, whatever folder they came from.
pub fn dataset_name(paths: &[&str]) -> String {
    let name = match paths {
        [only] => telling_part(only, |_| false).to_owned(),
        _ => match common_folder(paths) {
            Some(folder) => stem(folder).to_owned(),
            None => paths
                .iter()
                .map(|it| split_name(it))
                .collect::<Vec<_>>()
                .join(" + "),
        },
    };
    if name.to_lowercase().starts_with("ptbench") {
        format!("Unrecognised files from {name}")
    } else {
        name
    }
}

/// Reply files whose paths differ only in their split are one run, named after the rest.
pub fn group_into_runs<'a>(
    files: &'a [ReplyFile],
    splits: &[String],
) -> IndexMap<String, Vec<&'a ReplyFile>> {
    let is_split = |part: &str| is_split_name(part) || splits.iter().any(|it| it == part);
    let mut runs: IndexMap<String, Vec<&ReplyFile>> = IndexMap::new();
    for file in files {
        runs.entry(telling_part(&file.path, is_split).to_owned())
            .or_default()
            .push(file);
    }
    runs
}

/// The last part of the path that says something.
fn telling_part(path: &str, is_skipped: impl Fn(&str) -> bool) -> &str {
    let mut stems = parts(path).rev().map(stem);
    let file = stems.clone().next().unwrap_or(path);
    stems
        .find(|it| !it.is_empty() && !GENERIC_STEMS.contains(it) && !is_skipped(it))
        .unwrap_or(file)
}

fn common_folder<'a>(paths: &[&'a str]) -> Option<&'a str> {
    let (folders, _) = paths.first()?.rsplit_once(['/', '\\'])?;
    let is_shared = |(depth, folder): &(usize, &str)| {
        paths
            .iter()
            .all(|path| parts(path).nth(*depth) == Some(folder))
    };
    let (_, folder) = parts(folders).enumerate().take_while(is_shared).last()?;
    Some(folder)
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
    name
}
