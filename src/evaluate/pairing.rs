//! Deciding which sample each imported line answers.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::{Replies, ReplyFile, ReplyLine};
use crate::dataset::{Dataset, Sample};
use crate::wording::counted;

const MAX_LISTED: usize = 8;

#[derive(Debug, Default)]
pub struct Pairing {
    pub replies: Replies,
    /// Everything that was not a plain one-to-one match.
    pub warnings: Vec<String>,
}

/// Pairs lines by position, unless their `query` and `label` show another order.
pub fn pair(dataset: &Dataset, files: &[&ReplyFile]) -> Pairing {
    let mut pairing = Pairing::default();
    let queries = LazyCell::new(|| {
        HashSet::<&str>::from_iter(dataset.samples.iter().map(|it| it.query.trim()))
    });
    let is_foreign = |file: &ReplyFile| {
        let mut asked = file
            .lines
            .iter()
            .filter_map(|it| it.query.as_deref())
            .peekable();
        asked.peek().is_some() && !asked.any(|query| queries.contains(query.trim()))
    };
    let has_own_file = files.len() > 1 && !files.iter().all(|file| is_foreign(file));
    for file in files {
        if has_own_file && is_foreign(file) {
            pairing.warnings.push(format!(
                "{}: not scored, as it answers no query of this dataset.",
                file.path
            ));
            continue;
        }
        if file.lines.iter().any(|it| it.id.is_some()) {
            pairing.take(file, targets_by_id(dataset, file));
            continue;
        }
        let records = records_covered(dataset, file);
        let (targets, notes) = Matcher::new(dataset, &records).place(&file.lines);
        pairing
            .warnings
            .extend(notes.iter().map(|note| format!("{}: {note}", file.path)));
        pairing.take(file, targets);
    }
    let missing = (0..dataset.samples.len()).filter(|it| !pairing.replies.contains_key(it));
    let missing: Vec<usize> = missing.collect();
    if !missing.is_empty() {
        pairing.warnings.push(format!(
            "Replies are missing for {} of {}, counted as not run: {}.",
            missing.len(),
            counted(dataset.samples.len(), "sample"),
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
            let count = counted(unreadable.len(), "unreadable line");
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
                let (count, list) = (counted(lines.len(), noun), listed("line", &lines));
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
fn records_covered(dataset: &Dataset, file: &ReplyFile) -> Vec<Option<usize>> {
    let mut folders = file.path.split(['/', '\\']).rev().skip(1);
    let named = folders.find_map(|folder| dataset.splits.iter().position(|it| it == folder));
    if named.is_some() || dataset.splits.len() == 1 {
        return dataset.records(named);
    }
    let fit = |records: &Vec<Option<usize>>| {
        let query = |record: &Option<usize>| record.map(|it| dataset.samples[it].query.as_str());
        let queries: HashSet<&str> = records.iter().filter_map(query).collect();
        let asked = file.lines.iter().map(|line| line.query.as_deref());
        let known = asked.clone().flatten().filter(|it| queries.contains(it));
        let in_place = asked
            .zip(records)
            .filter(|(it, record)| it.is_some() && *it == query(record));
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

struct Matcher<'a> {
    samples: &'a [Sample],
    records: &'a [Option<usize>],
    by_query: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    fn new(dataset: &'a Dataset, records: &'a [Option<usize>]) -> Self {
        let mut by_query: HashMap<&str, Vec<usize>> = HashMap::new();
        for &sample in records.iter().flatten() {
            by_query
                .entry(dataset.samples[sample].query.trim())
                .or_default()
                .push(sample);
        }
        Self {
            samples: &dataset.samples,
            records,
            by_query,
        }
    }

    /// A target for each line, and what the user should know about how they were found.
    fn place(&self, lines: &[ReplyLine]) -> (Vec<Target>, Vec<String>) {
        let candidates: Vec<Vec<usize>> = lines.iter().map(|it| self.candidates(it)).collect();
        let is_in_place = |index: usize| match self.at(index) {
            Target::Sample(sample) => candidates[index].contains(&sample),
            _ => false,
        };
        let is_displaced = |index: usize| {
            !candidates[index].is_empty()
                && !is_in_place(index)
                && self.at(index) != Target::BadRecord
        };
        if !(0..lines.len().min(self.records.len())).any(is_displaced) {
            let is_stranger = |index: &usize| {
                let has_target = matches!(self.at(*index), Target::Sample(_));
                has_target && lines[*index].query.is_some() && candidates[*index].is_empty()
            };
            let strangers: Vec<usize> = (0..lines.len()).filter(is_stranger).collect();
            let note = (!strangers.is_empty()).then(|| {
                format!(
                    "the dataset lacks the query of {} (paired by position all the same): {}. \
                     Is this the right dataset?",
                    counted(strangers.len(), "line"),
                    listed("line", &strangers)
                )
            });
            return (
                (0..lines.len()).map(|it| self.at(it)).collect(),
                Vec::from_iter(note),
            );
        }

        // Among samples that look alike, position decides only if none of their lines has moved.
        let moved = (0..lines.len()).filter(|index| !is_in_place(*index));
        let moved: HashSet<&[usize]> = moved.map(|index| candidates[index].as_slice()).collect();
        let target = |index: usize| match candidates[index].as_slice() {
            [] => Target::Surplus,
            [only] => Target::Sample(*only),
            several if moved.contains(several) => Target::Ambiguous,
            _ => self.at(index),
        };
        let note = "the lines are in another order than the samples, so they were paired by \
                    query and label.";
        (
            (0..lines.len()).map(target).collect(),
            vec![note.to_owned()],
        )
    }

    fn at(&self, position: usize) -> Target {
        match self.records.get(position) {
            Some(Some(sample)) => Target::Sample(*sample),
            Some(None) => Target::BadRecord,
            None => Target::Surplus,
        }
    }

    /// The samples with the line's query, narrowed by its label where that leaves any.
    fn candidates(&self, line: &ReplyLine) -> Vec<usize> {
        let labelled = |samples: &mut dyn Iterator<Item = &usize>| -> Vec<usize> {
            let Some(label) = line.label() else {
                return Vec::new();
            };
            let has_label = |it: &usize| label.says_the_same_as(&self.samples[*it].answer);
            samples.copied().filter(has_label).collect()
        };
        let Some(query) = &line.query else {
            return labelled(&mut self.records.iter().flatten());
        };
        let asked = self.by_query.get(query.trim()).cloned().unwrap_or_default();
        if asked.len() <= 1 {
            return asked;
        }
        let labelled = labelled(&mut asked.iter());
        if labelled.is_empty() { asked } else { labelled }
    }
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
