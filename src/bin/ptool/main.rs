//! `ptool`: the app's loader and scorers on the command line.

mod files;
mod table;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use ptool_studio::analysis::Audit;
use ptool_studio::dataset::BadRecord;
use ptool_studio::evaluate::Scoresheet;
use ptool_studio::export::{per_sample_lines, report_csvs, totals_csvs};
use ptool_studio::score::Scorer;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Check and score personalized tool invocation benchmarks in PTBench's layout.
#[derive(Parser)]
#[command(name = "ptool", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a dataset's counts, bad records and audit. Exits with 0 when every record loads.
    Check {
        /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
        data: PathBuf,
    },
    /// Score a model's replies.
    Score {
        /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
        data: PathBuf,
        /// A generation.jsonl, or a folder or zip with one for each split.
        predictions: PathBuf,
        #[arg(long, value_enum, default_value_t = ScorerName::Official)]
        scorer: ScorerName,
        /// Write acc_results.csv and error_results.csv into this folder.
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Print one JSON line for each record in place of the table.
        #[arg(long)]
        per_sample: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum ScorerName {
    /// The authors' rules, faults included.
    Official,
    /// The same rules with the faults mended.
    Corrected,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check { data } => check(&data),
        Command::Score {
            data,
            predictions,
            scorer,
            out,
            per_sample,
        } => {
            let scorer = match scorer {
                ScorerName::Official => Scorer::Official,
                ScorerName::Corrected => Scorer::Corrected,
            };
            score(&data, &predictions, scorer, out.as_deref(), per_sample)
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn check(data: &Path) -> Outcome<ExitCode> {
    let dataset = files::read_dataset(data)?;
    let problems: String = dataset
        .bad_records
        .iter()
        .map(|it| format!("{it}\n"))
        .collect();
    print(&(table::counts(&dataset) + &problems + &table::audit(&Audit::new(&dataset))))?;
    Ok(ExitCode::from(u8::from(!problems.is_empty())))
}

fn score(
    data: &Path,
    predictions: &Path,
    scorer: Scorer,
    out: Option<&Path>,
    per_sample: bool,
) -> Outcome<ExitCode> {
    let dataset = files::read_dataset(data)?;
    let pairing = files::read_replies(predictions, &dataset)?;
    for warning in dataset
        .bad_records
        .iter()
        .map(BadRecord::to_string)
        .chain(pairing.warnings)
    {
        eprintln!("warning: {warning}");
    }
    let sheet = Scoresheet::new(&dataset, pairing.replies, false);
    let report = sheet.full_report(&dataset);
    if let Some(folder) = out {
        files::write(folder, totals_csvs(&report.overall, scorer))?;
        if dataset.splits.len() > 1 {
            files::write(folder, report_csvs(&dataset, &report, scorer))?;
        }
        if scorer == Scorer::Official {
            eprintln!("note: the official error_results.csv swaps “missing” and “excessive”");
        }
    }
    print(&if per_sample {
        per_sample_lines(&dataset, &sheet, scorer)?
    } else {
        table::scores(&dataset, &report, scorer)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A closed pipe, as in `ptool … | head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
