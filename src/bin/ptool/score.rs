//! `ptool score`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{Run, Scoresheet, pair};
use ptool_studio::export::{per_sample_lines, report_csvs, run_file_name, totals_csvs};
use ptool_studio::import::{Import, Wanted, group_into_runs};
use ptool_studio::score::Scorer;

use crate::terminal::{print, warn};
use crate::{Fallible, files, run_folder, table};
use ptool_studio::host::native::JOURNAL_NAME;

#[derive(Args)]
pub struct ScoreFlags {
    /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
    data: PathBuf,
    /// A run's folder, a run file, a generation.jsonl, or a folder or zip with one for each split.
    predictions: PathBuf,
    #[arg(long, value_enum, default_value_t = ScorerName::Official)]
    scorer: ScorerName,
    /// Write acc_results.csv and error_results.csv into this folder.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON line for each record in place of the table.
    #[arg(long)]
    per_sample: bool,
    /// For probes without their originals: the dataset that they came from, and replies to it.
    #[arg(long, num_args = 2, value_names = ["DATA", "PREDICTIONS"], conflicts_with = "per_sample", action = clap::ArgAction::Set)]
    originals: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ScorerName {
    /// The authors' rules, faults included.
    Official,
    /// The same rules with the faults mended.
    Corrected,
}

impl From<ScorerName> for Scorer {
    fn from(name: ScorerName) -> Self {
        match name {
            ScorerName::Official => Self::Official,
            ScorerName::Corrected => Self::Corrected,
        }
    }
}

pub fn score(flags: &ScoreFlags) -> Fallible<ExitCode> {
    let (dataset, scorer) = (files::read_dataset(&flags.data)?, flags.scorer.into());
    dataset.bad_records.iter().for_each(warn);
    let (_, sheet) = read_predictions(&flags.predictions, &dataset)?;
    let report = sheet.full_report(&dataset);
    if let Some(folder) = &flags.out {
        files::write(folder, totals_csvs(&report.overall, scorer))?;
        if dataset.splits.len() > 1 {
            files::write(folder, report_csvs(&dataset, &report, scorer))?;
        }
        if scorer == Scorer::Official {
            eprintln!("note: the official error_results.csv swaps “missing” and “excessive”");
        }
    }
    print(&if flags.per_sample {
        per_sample_lines(&dataset, &sheet, scorer)?
    } else {
        let originals = match flags.originals.as_slice() {
            [data, predictions] => {
                let source = files::read_dataset(data)?;
                Some((read_predictions(predictions, &source)?.1, source))
            }
            _ => None,
        };
        let (own, samples) = ((&dataset, &sheet), dataset.all_samples());
        let originals = originals
            .as_ref()
            .map_or(own, |(sheet, source)| (source, sheet));
        table::scores(&dataset, &report, scorer)
            + &table::actions(own, &samples)
            + &table::probes(originals, own, &samples)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The replies, scored, and their run if they came as one. It prints their warnings.
pub fn read_predictions(path: &Path, dataset: &Dataset) -> Fallible<(Option<Run>, Scoresheet)> {
    let Import {
        mut runs,
        replies,
        skipped,
        ..
    } = match path.with_file_name(JOURNAL_NAME) {
        // A kill leaves a run without its file, but the journal has it all.
        journal if journal.exists() && !path.exists() => {
            let mut import = files::read(&journal, Wanted::Replies)?;
            import
                .runs
                .retain(|it| path.ends_with(run_file_name(&it.run)));
            import
        }
        _ => files::read(path, Wanted::Replies)?,
    };
    skipped
        .iter()
        .filter(|it| it.file.ends_with(JOURNAL_NAME))
        .for_each(warn);
    // A run file may be kept beside the replies that were exported with it.
    if !replies.is_empty() && !path.join(JOURNAL_NAME).exists() {
        runs.clear();
    }
    let imported = group_into_runs(&replies, &dataset.splits);
    let names = runs
        .iter()
        .map(|it| run_file_name(&it.run))
        .chain(imported.keys().cloned());
    match Vec::from_iter(names).as_slice() {
        [_] => {}
        [] => Err(files::error(path, "it holds no replies"))?,
        several => Err(files::error(
            path,
            format!("it holds several runs; name one of {}", several.join(", ")),
        ))?,
    }
    let Some(file) = runs.pop() else {
        let pairing = pair(dataset, &imported[0]);
        pairing.warnings.iter().for_each(warn);
        return Ok((None, Scoresheet::new(dataset, pairing.replies, false)));
    };
    if !file.dataset.has_same_samples(dataset) {
        Err(files::error(
            path,
            format!(
                "it is a run on another dataset, {}",
                run_folder::describe(&file.dataset)
            ),
        ))?;
    }
    let sheet = Scoresheet::new(dataset, file.replies, file.run.accepts_cut_prompts);
    file.run.warnings(&sheet).iter().for_each(warn);
    Ok((Some(file.run), sheet))
}
