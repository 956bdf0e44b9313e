//! `ptool`: the app's loader, jobs and scorers on the command line.

mod check;
mod compare;
mod endpoint;
mod files;
mod outputs;
mod predictions;
mod probe;
mod report;
mod run;
mod run_folder;
mod score;
mod scoring;
mod subset;
mod synth;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use ptool_studio::render::printable;

/// Parsing and scoring make many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Check, run, score and synthesize personalized tool invocation benchmarks in PTBench's layout.
#[derive(Parser)]
#[command(name = "ptool", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a dataset's counts, bad records, audit and card. Exits with 0 when every record loads.
    Check {
        #[arg(help = files::DATA_HELP)]
        data: PathBuf,
    },
    /// Run a model on a dataset. The same command again sends only what is missing.
    #[command(after_help = terminal::JOB_HELP)]
    Run(Box<run::RunFlags>),
    /// Score a model's replies.
    Score(score::ScoreFlags),
    /// Compare two runs, sample by sample.
    Compare(compare::CompareFlags),
    /// Write a table, a figure or a whole report of several runs to standard output.
    Report(report::ReportFlags),
    /// Derive probes, whose right answers follow by construction. It needs no model.
    Probe(probe::ProbeFlags),
    /// Synthesize a dataset. The same command again sends only what is missing.
    #[command(after_help = terminal::JOB_HELP)]
    Synth(Box<synth::SynthFlags>),
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check { data } => check::check(&data),
        Command::Run(flags) => run::run(&flags).await,
        Command::Score(flags) => score::score(&flags),
        Command::Compare(flags) => compare::compare(&flags),
        Command::Report(flags) => report::report(&flags),
        Command::Probe(flags) => probe::probe(&flags),
        Command::Synth(flags) => synth::synth(&flags).await,
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", printable(format_args!("{error:#}")));
        ExitCode::from(2)
    })
}
