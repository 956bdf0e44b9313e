//! `ptool compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;
use ptool_studio::evaluation::{Paired, Shift, differing_settings, few_users_warning};
use ptool_studio::run::{Counting, Run};
use ptool_studio::score::Scorer;

use crate::predictions::{CountingFlags, read_one};
use crate::score::ScorerName;
use crate::terminal::{print, warn};
use crate::{Fallible, files, table};

#[derive(Args)]
pub struct CompareFlags {
    /// A JSON or JSON Lines file, gzipped or not, a folder or a zip.
    data: PathBuf,
    /// Any predictions that `ptool score` takes.
    a: PathBuf,
    /// Differences are B minus A.
    b: PathBuf,
    #[arg(long, value_enum, default_value_t = ScorerName::Official)]
    scorer: ScorerName,
    #[command(flatten)]
    counting: CountingFlags,
}

pub fn compare(flags: &CompareFlags) -> Fallible<ExitCode> {
    let (dataset, scorer) = (
        files::read_dataset(&flags.data)?,
        Scorer::from(flags.scorer),
    );
    dataset.bad_records.iter().for_each(warn);
    let counting = Counting::from(flags.counting);
    let (run_a, a) = read_one(&flags.a, &dataset, counting)?;
    let (run_b, b) = read_one(&flags.b, &dataset, counting)?;
    let samples = counting.samples(&dataset, dataset.all_samples());
    let paired = Paired::new(&dataset, [&a, &b], scorer, &samples);
    // Imported replies have no settings, and are known by their path.
    let [run_a, run_b] = [run_a, run_b].map(|it| it.source.spec().is_some().then_some(it));
    let names = [(&run_a, &flags.a), (&run_b, &flags.b)]
        .map(|(run, path)| run.as_ref().map_or(path.display().to_string(), Run::label));
    let (headline, detail) = paired.verdict();
    let notes = [
        paired.partial_note(samples.len()),
        counting.training_note(&dataset, &dataset.all_samples()),
        counting
            .unanswered_are_wrong
            .then(|| counting.unanswered_note().to_owned()),
        few_users_warning(paired.users),
    ];
    let shifts = Shift::ALL.map(|it| {
        vec![
            format!("{} ({})", it.meaning(), it.label()),
            paired.count(it).to_string(),
        ]
    });
    let settings = run_a
        .iter()
        .zip(&run_b)
        .flat_map(|(a, b)| differing_settings([a, b]));
    let settings = Vec::from_iter(
        settings.map(|(name, [a, b])| vec![name.to_owned(), format!("A: {a}"), format!("B: {b}")]),
    );
    let sections = [
        format!("{headline} {detail}\n"),
        String::from_iter(notes.into_iter().flatten().map(|it| it + "\n")),
        format!(
            "{} scorer, in percent\n{}",
            scorer.label(),
            table::plain(&paired.table(names))
        ),
        table::aligned(&shifts),
        table::aligned(&settings),
    ];
    print(&sections.into_iter().filter(|it| !it.is_empty()).join("\n"))?;
    Ok(ExitCode::SUCCESS)
}
