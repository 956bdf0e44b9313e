//! `ptool score`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ptool_studio::export::{per_sample_lines, report_csvs, totals_csvs};
use ptool_studio::run::Counting;
use ptool_studio::score::Scorer;

use crate::predictions::{CountingFlags, read_one};
use crate::terminal::{print, warn};
use crate::{Fallible, files, table};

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
    #[command(flatten)]
    counting: CountingFlags,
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
    let (counting, samples) = (Counting::from(flags.counting), dataset.all_samples());
    let (_, sheet) = read_one(&flags.predictions, &dataset, counting)?;
    let report = counting.report(&dataset, &sheet, &samples);
    if let Some(folder) = &flags.out {
        files::write(folder, totals_csvs(&report.overall, scorer))?;
        if dataset.splits.len() > 1 {
            files::write(folder, report_csvs(&dataset, &report, scorer))?;
        }
        if counting.unanswered_are_wrong {
            eprintln!("note: {}", counting.unanswered_note());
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
                Some((read_one(predictions, &source, counting)?.1, source))
            }
            _ => None,
        };
        let own = (&dataset, &sheet);
        let originals = originals
            .as_ref()
            .map_or(own, |(sheet, source)| (source, sheet));
        table::scores(&dataset, &report, scorer)
            + &table::cautions(&dataset, &report, (scorer, counting), &samples)
            + &table::actions(own, &samples)
            + &table::probes(originals, own, &samples)
    })?;
    Ok(ExitCode::SUCCESS)
}
