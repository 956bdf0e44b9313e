//! Deciding which sample each imported line answers.

use std::collections::{HashMap, HashSet};

use super::candidates::Candidates;
use super::{Replies, Reply, ReplyFile, ReplyLine};
use crate::dataset::Dataset;
use crate::language::pluralized;

const MAX_LISTED: usize = 8;

#[derive(Debug, Default)]
pub struct Pairing {
    pub replies: Replies,
    /// Everything that was not a plain one-to-one match.
    pub warnings: Vec<String>,
}

/// Whether the files seem to answer this dataset.
pub fn fits(dataset: &Dataset, files: &[&ReplyFile]) -> bool {
    let known = Candidates::new(dataset);
    files.iter().any(|it| known.fits(it))
}

/// Pairs lines by position, unless their `query`, `prompt` and `label` show another order.
pub fn pair(dataset: &Dataset, files: &[&ReplyFile]) -> Pairing {
    let mut pairing = Pairing::default();
    let known = Candidates::new(dataset);
    let fitting = Vec::from_iter(files.iter().map(|it| known.fits(it)));
    for (file, fits) in files.iter().zip(&fitting) {
        let mut warn = |text: &str| pairing.warnings.push(format!("{}: {text}", file.path));
        if !fits && fitting.contains(&true) {
            warn("not scored, as it answers no query of this dataset.");
            continue;
        } else if !fits {
            warn(
                "these replies seem to belong to another dataset, so their scores mean nothing. Is this the right dataset?",
            );
        }
        if file.lines.iter().any(|it| it.id.is_some()) {
            pairing.take(file, targets_by_id(dataset, file));
            continue;
        }
        let candidates = Vec::from_iter(file.lines.iter().map(|it| known.of(it)));
        let records = records_covered(dataset, file, &candidates);
        let (targets, note) = place(&file.lines, candidates, &records);
        note.filter(|_| *fits).inspect(|it| warn(it));
        pairing.take(file, targets);
    }
    let not_text = pairing
        .replies
        .iter()
        .filter(|(_, it)| matches!(it, Reply::NotText(_)));
    let not_text = Vec::from_iter(not_text.map(|(sample, _)| *sample));
    if !not_text.is_empty() {
        pairing.warnings.push(format!(
            "The reply is no string for {}. The official scorer finds that malformed. The corrected one reads content parts and a list of one string.",
            listed("sample", &not_text)
        ));
    }
    let missing = (0..dataset.samples.len()).filter(|it| !pairing.replies.contains_key(it));
    let missing: Vec<usize> = missing.collect();
    if !missing.is_empty() {
        pairing.warnings.push(format!(
            "Replies are missing for {} of {}, counted as not run: {}.",
            missing.len(),
            pluralized(dataset.samples.len(), "sample"),
            listed("sample", &missing)
        ));
    }
    pairing
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Sample(usize),
    BadRecord,
    Surplus,
    Ambiguous,
}

impl Pairing {
    fn take(&mut self, file: &ReplyFile, targets: Vec<Target>) {
        let (mut surplus, mut ambiguous, mut orphaned) = (Vec::new(), Vec::new(), Vec::new());
        let mut unreadable = Vec::new();
        for (index, (line, target)) in file.lines.iter().zip(targets).enumerate() {
            match (&line.reply, target) {
                (Err(reason), _) => unreadable.push(reason.as_str()),
                (Ok(None), _) => {}
                (Ok(Some(reply)), Target::Sample(sample))
                    if !self.replies.contains_key(&sample) =>
                {
                    self.replies.insert(sample, reply.clone());
                }
                (_, Target::Sample(_) | Target::Surplus) => surplus.push(index),
                (_, Target::Ambiguous) => ambiguous.push(index),
                (_, Target::BadRecord) => orphaned.push(index),
            }
        }
        let path = &file.path;
        if !unreadable.is_empty() {
            let count = pluralized(unreadable.len(), "unreadable line");
            unreadable.truncate(MAX_LISTED);
            self.warnings.push(format!(
                "{path}: {count}, not scored: {}.",
                unreadable.join("; ")
            ));
        }
        for (lines, noun, why) in [
            (surplus, "surplus line", ""),
            (ambiguous, "ambiguous line", " (several samples fit)"),
            (orphaned, "line", " for records that did not load"),
        ] {
            if !lines.is_empty() {
                let (count, list) = (pluralized(lines.len(), noun), listed("line", &lines));
                self.warnings
                    .push(format!("{path}: {count}{why}, not scored: {list}."));
            }
        }
    }
}

/// In a dataset whose records have lost their ids, the number at the end of an id is a position.
fn targets_by_id(dataset: &Dataset, file: &ReplyFile) -> Vec<Target> {
    let ids: HashMap<&String, usize> = dataset
        .samples
        .iter()
        .zip(0..)
        .filter_map(|(it, index)| Some((it.id.as_ref()?, index)))
        .collect();
    let records = dataset.records(None);
    let by_number = |id: &str| *records.get(id.rsplit('_').next()?.parse::<usize>().ok()?)?;
    let sample = |id: &String| {
        if ids.is_empty() {
            by_number(id)
        } else {
            ids.get(id).copied()
        }
    };
    file.lines
        .iter()
        .map(|line| {
            line.id
                .as_ref()
                .and_then(sample)
                .map_or(Target::Surplus, Target::Sample)
        })
        .collect()
}

/// The records that a file answers: the split that its path names, or else the split or the
/// whole dataset that its lines fit best.
fn records_covered(
    dataset: &Dataset,
    file: &ReplyFile,
    candidates: &[Vec<usize>],
) -> Vec<Option<usize>> {
    let mut folders = file.path.split(['/', '\\']).rev().skip(1);
    let named = folders.find_map(|folder| dataset.splits.iter().position(|it| it == folder));
    if named.is_some() || dataset.splits.len() == 1 {
        return dataset.records(named);
    }
    let fit = |records: &Vec<Option<usize>>| {
        let covered = HashSet::<_>::from_iter(records.iter().flatten());
        let known = candidates
            .iter()
            .filter(|it| it.iter().any(|it| covered.contains(it)));
        let in_place = candidates
            .iter()
            .zip(records)
            .filter(|(own, it)| it.is_some_and(|it| own.contains(&it)));
        (
            known.count(),
            in_place.count(),
            records.len() == file.lines.len(),
        )
    };
    let splits = (0..dataset.splits.len()).map(|split| dataset.records(Some(split)));
    // Files of two splits get joined in either order.
    let reversed = splits.clone().rev().flatten().collect();
    // The last of equals wins, so a tie goes to the whole dataset in its own order.
    splits
        .chain([reversed, dataset.records(None)])
        .max_by_key(fit)
        .unwrap_or_default()
}

/// Where the lines' numbers put them, and the number of the first record. `None` if that is where
/// they stand, or if they cannot be the records' numbers.
fn own_positions(lines: &[ReplyLine], records: usize) -> Option<(Vec<usize>, usize)> {
    let numbers = lines
        .iter()
        .map(|it| it.number)
        .collect::<Option<Vec<_>>>()?;
    let first = usize::from(!numbers.contains(&0));
    let positions = Vec::from_iter(numbers.iter().map(|it| it - first));
    let are_records =
        HashSet::<_>::from_iter(positions.iter().filter(|it| **it < records)).len() == lines.len();
    (are_records && !positions.iter().copied().eq(0..lines.len())).then_some((positions, first))
}

/// A target for each line, and what the user should know about how they were found.
fn place(
    lines: &[ReplyLine],
    mut candidates: Vec<Vec<usize>>,
    records: &[Option<usize>],
) -> (Vec<Target>, Option<String>) {
    let covered = HashSet::<_>::from_iter(records.iter().flatten());
    candidates
        .iter_mut()
        .for_each(|it| it.retain(|it| covered.contains(it)));
    let at = |position: usize| match records.get(position) {
        Some(Some(sample)) => Target::Sample(*sample),
        Some(None) => Target::BadRecord,
        None => Target::Surplus,
    };
    let is_in_place = |index: usize| match at(index) {
        Target::Sample(sample) => candidates[index].contains(&sample),
        _ => false,
    };
    let is_displaced = |index: usize| {
        !candidates[index].is_empty() && !is_in_place(index) && at(index) != Target::BadRecord
    };
    if candidates.iter().all(Vec::is_empty)
        && let Some((positions, first)) = own_positions(lines, records.len())
    {
        let note = format!(
            "the lines were paired by their own numbers, counted from {first}, as they have no query."
        );
        return (positions.into_iter().map(at).collect(), Some(note));
    }
    if !(0..lines.len().min(records.len())).any(is_displaced) {
        let is_stranger = |index: &usize| {
            let has_target = matches!(at(*index), Target::Sample(_));
            has_target
                && (lines[*index].query.is_some() || lines[*index].prompt.is_some())
                && candidates[*index].is_empty()
        };
        let strangers: Vec<usize> = (0..lines.len()).filter(is_stranger).collect();
        let note = (!strangers.is_empty()).then(|| {
            format!(
                "the dataset lacks the query of {} (paired by position all the same): {}. \
                     Is this the right dataset?",
                pluralized(strangers.len(), "line"),
                listed("line", &strangers)
            )
        });
        return ((0..lines.len()).map(at).collect(), note);
    }

    // Among samples that look alike, position decides only if no line is missing, and none of theirs
    // has moved.
    let moved = (0..lines.len()).filter(|index| !is_in_place(*index));
    let moved: HashSet<&[usize]> = moved.map(|index| candidates[index].as_slice()).collect();
    let target = |index: usize| match candidates[index].as_slice() {
        [] => Target::Surplus,
        [only] => Target::Sample(*only),
        several if moved.contains(several) || lines.len() != records.len() => Target::Ambiguous,
        _ => at(index),
    };
    let note = "the lines are in another order than the samples, so they were paired by \
                    query, prompt and label.";
    (
        (0..lines.len()).map(target).collect(),
        Some(note.to_owned()),
    )
}

/// Indices as people count them: "lines 3, 4 and 12 more".
fn listed(noun: &str, indices: &[usize]) -> String {
    let numbers = indices
        .iter()
        .take(MAX_LISTED)
        .map(|index| (index + 1).to_string());
    let numbers = numbers.collect::<Vec<_>>().join(", ");
    match indices.len() {
        1 => format!("{noun} {numbers}"),
        ..=MAX_LISTED => format!("{noun}s {numbers}"),
        count => format!("{noun}s {numbers} and {} more", count - MAX_LISTED),
    }
}
