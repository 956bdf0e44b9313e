//! Reading the runs that a path holds, and how their samples are counted.

use std::path::Path;

use clap::Args;
use itertools::Itertools;
use ptool_studio::dataset::Dataset;
use ptool_studio::export::run_file_name;
use ptool_studio::host::native::JOURNAL_NAME;
use ptool_studio::import::{Import, Wanted, sort_into_runs};
use ptool_studio::run::{Counting, Run, RunSource, Scoresheet, pair};

use crate::terminal::warn;
use crate::{Fallible, files, run_folder};

#[derive(Args, Clone, Copy)]
pub struct CountingFlags {
    /// Count samples that are cut off, errors or not run as wrong, as the authors' harness does.
    #[arg(long)]
    unanswered_wrong: bool,
    /// Pool a train split with the others.
    #[arg(long)]
    with_training: bool,
}

impl From<CountingFlags> for Counting {
    fn from(flags: CountingFlags) -> Self {
        Self {
            unanswered_are_wrong: flags.unanswered_wrong,
            pools_training: flags.with_training,
        }
    }
}

/// The one run that the path holds, scored. It prints its warnings.
pub fn read_one(path: &Path, dataset: &Dataset, counting: Counting) -> Fallible<(Run, Scoresheet)> {
    let mut runs = read_all(path, dataset, counting)?;
    if runs.len() > 1 {
        let name = |(run, _): &(Run, _)| {
            run.source
                .spec()
                .map_or(run.title(), |_| run_file_name(run))
        };
        let names = runs.iter().map(name).join(", ");
        Err(files::error(
            path,
            format!("it holds several runs; name one of {names}"),
        ))?;
    }
    Ok(runs.swap_remove(0))
}

/// At least one. Beside runs that answer this dataset, those that answer another are left out.
pub fn read_all(
    path: &Path,
    dataset: &Dataset,
    counting: Counting,
) -> Fallible<Vec<(Run, Scoresheet)>> {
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
    let [mut imported, mut others] = sort_into_runs(&replies, dataset);
    if imported.is_empty() {
        imported.append(&mut others);
    }
    for file in others.values().flatten() {
        warn(format!(
            "skipped {}, whose replies seem to belong to another dataset",
            file.path
        ));
    }
    let mut found = Vec::from_iter(imported.into_iter().map(|(name, files)| {
        let pairing = pair(dataset, &files);
        let source = RunSource::Imported {
            files: Vec::new(),
            warnings: pairing.warnings,
        };
        (
            Run::new(name.as_str().into(), dataset, name, 0, source),
            pairing.replies,
        )
    }));
    for file in runs {
        if !file.dataset.has_same_questions(dataset) {
            let other = run_folder::describe(&file.dataset);
            Err(files::error(
                path,
                format!("it is a run on another dataset, {other}"),
            ))?;
        } else if !file.dataset.has_same_samples(dataset) {
            warn(format!(
                "{} was made with other reference answers, and is scored against these",
                file.run.title()
            ));
        }
        found.push((file.run, file.replies));
    }
    found
        .first()
        .ok_or(files::error(path, "it holds no replies"))?;
    let scored = found.into_iter().map(|(run, replies)| {
        let mut sheet = Scoresheet::new(dataset, replies, run.accepts_cut_prompts);
        run.warnings(&sheet).iter().for_each(warn);
        if counting.unanswered_are_wrong {
            sheet.count_as_wrong(dataset, &run.samples);
        }
        (run, sheet)
    });
    Ok(scored.collect())
}
