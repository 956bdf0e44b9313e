//! A run as a zip, in the official folder layout.

use std::io::{Cursor, Write};

use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::generation::generation_lines;
use super::{OutputFile, report_csvs};
use crate::dataset::Dataset;
use crate::run::{Counting, Report, Run, RunFile, Scoresheet};
use crate::score::Scorer;

const LAYOUT: &str = include_str!("layout.txt");
const MAX_NAME_CHARACTERS: usize = 60;

pub fn run_zip(dataset: &Dataset, run: &Run, sheet: &Scoresheet) -> ZipResult<Vec<u8>> {
    let report = sheet.full_report(dataset);
    let readme = readme(dataset, run, sheet, &report);
    let mut files = vec![("README.txt".to_owned(), readme)];
    if let Some(template) = run.source.template() {
        let prompt = template.text.replace("{format}", &template.format);
        files.push(("prompt.txt".to_owned(), prompt));
    }
    for (split, folder) in split_folders(dataset).into_iter().enumerate() {
        if report.splits[split].was_run() {
            let lines = generation_lines(dataset, sheet, split);
            files.push((format!("predict/{folder}/generation.jsonl"), lines));
        }
    }
    for (root, scorer) in [
        ("predict", Scorer::Official),
        ("corrected", Scorer::Corrected),
    ] {
        let csvs = report_csvs(dataset, &report, scorer).into_iter();
        files.extend(csvs.map(|(path, text)| (format!("{root}/{path}"), text)));
    }
    zipped(files)
}

pub fn zipped(files: impl IntoIterator<Item = OutputFile>) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn run_file_name(run: &Run) -> String {
    file_name(&run.title()) + RunFile::ENDING
}

/// Text from outside as one harmless part of a path.
pub fn file_name(text: &str) -> String {
    let is_unsafe = |it: char| !it.is_alphanumeric() && !"-_.".contains(it);
    let name = String::from_iter(text.chars().take(MAX_NAME_CHARACTERS)).replace(is_unsafe, "_");
    match name.trim_matches('.') {
        "" => "unnamed".to_owned(),
        name => name.to_owned(),
    }
}

/// A folder for each split, distinct even on a file system that ignores case.
pub(super) fn split_folders(dataset: &Dataset) -> Vec<String> {
    let mut folders: Vec<String> = Vec::new();
    for split in &dataset.splits {
        let mut name = file_name(split);
        let is_taken = |name: &str| {
            let mut taken = folders.iter().map(String::as_str).chain(["overall"]);
            taken.any(|it| it.to_lowercase() == name.to_lowercase())
        };
        while is_taken(&name) {
            name.push('_');
        }
        folders.push(name);
    }
    folders
}

fn readme(dataset: &Dataset, run: &Run, sheet: &Scoresheet, report: &Report) -> String {
    let names = dataset.splits.iter().map(String::as_str);
    let coverage: String = names
        .zip(&report.splits)
        .chain([("overall", &report.overall)])
        .map(|(name, totals)| format!("  {name}: {}\n", totals.coverage()))
        .collect();
    let (counting, mut notes) = (Counting::default(), run.warnings(sheet));
    notes.extend(
        counting
            .training_note(dataset, &dataset.all_samples())
            .map(|it| format!("Overall: {it}")),
    );
    let warnings = String::from_iter(notes.iter().map(|it| format!("Note: {it}\n")));
    format!(
        "Exported from PTool Studio.\n\nRun: {}\nReplies: {}\nDataset: {} ({})\n\
         Samples scored:\n{coverage}{warnings}\n{LAYOUT}",
        run.label(),
        run.description(),
        dataset.summary.name,
        dataset.summary.origin.label(),
    )
}
