//! `ptool report`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use ptool_studio::export::{PageOptions, Results};
use ptool_studio::language::pluralized;
use ptool_studio::render::TableFormat;
use ptool_studio::run::Counting;
use ptool_studio::score::{Metric, Scorer};

use crate::predictions::{CountingFlags, read_all};
use crate::score::ScorerName;
use crate::subset::FilterFlags;
use crate::terminal::{print, warn};
use crate::{Fallible, files};

#[derive(Args)]
pub struct ReportFlags {
    /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
    data: PathBuf,
    /// Any predictions that `ptool score` takes, or folders that hold several.
    #[arg(required = true)]
    predictions: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// The official one, unless some samples expect a question or a refusal.
    #[arg(long, value_enum)]
    scorer: Option<ScorerName>,
    /// One for each run, in order. A run is otherwise named after its model or its folder.
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// Metrics as acc_results.csv names them, divided by commas. A figure shows the last.
    #[arg(long, value_name = "METRICS", value_delimiter = ',', value_parser = metric)]
    columns: Vec<Metric>,
    /// Put examples of failures into the HTML. They quote the data.
    #[arg(long)]
    failures: bool,
    /// Take the runs as repeats of one model, and put their spread and pass^k into the HTML.
    #[arg(long)]
    repeats: bool,
    #[command(flatten)]
    counting: CountingFlags,
    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One file that stands alone, with charts, comparisons and settings.
    Html,
    Latex,
    Markdown,
    Csv,
    /// Accuracies with intervals, for one column of a paper.
    Svg,
}

pub fn report(flags: &ReportFlags) -> Fallible<ExitCode> {
    if (flags.failures || flags.repeats) && !matches!(flags.format, Format::Html) {
        Err("--failures and --repeats need --format html")?;
    }
    let (dataset, counting) = (
        Arc::new(files::read_dataset(&flags.data)?),
        Counting::from(flags.counting),
    );
    dataset.bad_records.iter().for_each(warn);
    let mut runs = Vec::new();
    for path in &flags.predictions {
        runs.extend(
            read_all(path, &dataset, counting)?
                .into_iter()
                .map(|(run, it)| (run, Arc::new(it))),
        );
    }
    if ![0, runs.len()].contains(&flags.name.len()) {
        Err(format!(
            "--name is given {}, for {}",
            pluralized(flags.name.len(), "time"),
            pluralized(runs.len(), "run")
        ))?;
    }
    runs.iter_mut()
        .zip(&flags.name)
        .for_each(|((run, _), name)| run.given_name.clone_from(name));
    let filter = flags.filter.filter(&dataset)?;
    let samples = filter.apply(&dataset);
    samples.first().ok_or("these flags choose no sample")?;
    let scorer = flags.scorer.map_or(Scorer::suited_to(&dataset), Into::into);
    let results = Results::new(
        dataset,
        runs,
        (scorer, counting),
        (&filter.conditions(), &samples),
    );
    let metrics = if flags.columns.is_empty() {
        results.usual_metrics()
    } else {
        flags.columns.clone()
    };
    let table = |format| results.table(&metrics).write(format);
    print(&match flags.format {
        Format::Html => results.page(
            &metrics,
            PageOptions {
                has_failures: flags.failures,
                are_repeats: flags.repeats,
            },
        ),
        Format::Latex => table(TableFormat::Latex),
        Format::Markdown => table(TableFormat::Markdown),
        Format::Csv => table(TableFormat::Csv),
        Format::Svg => results.figure(metrics.last().copied().unwrap_or(Metric::Overall)) + "\n",
    })?;
    Ok(ExitCode::SUCCESS)
}

fn metric(key: &str) -> Result<Metric, String> {
    let found = Metric::ALL.into_iter().find(|it| it.key() == key.trim());
    found.ok_or(format!(
        "the metrics are {}",
        Metric::ALL.map(Metric::key).join(", ")
    ))
}
