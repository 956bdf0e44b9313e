//! Accuracy by group, and which platform was taken for which.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use crate::dataset::{Dataset, Facet, Tag};
use crate::render::{Chart, Matrix, Measure};
use crate::run::Scoresheet;
use crate::score::{Scorer, Verdict};

/// Overall accuracy in each group, or for a parameter the share of its values that are right.
/// The largest groups come first.
pub fn breakdown(
    dataset: &Dataset,
    sheet: &Scoresheet,
    scorer: Scorer,
    samples: &[usize],
    facet: Facet,
) -> Chart {
    let mut groups: IndexMap<&str, (usize, usize)> = IndexMap::new();
    for (sample, verdict) in verdicts(sheet, scorer, samples) {
        if facet == Facet::Parameter && !verdict.action.expected.is_call() {
            continue;
        }
        for group in facet.groups(dataset, &dataset.samples[sample]) {
            let is_right = if facet == Facet::Parameter {
                verdict.has_right(group)
            } else {
                verdict.is_right()
            };
            let (hits, total) = groups.entry(group).or_default();
            (*hits, *total) = (*hits + usize::from(is_right), *total + 1);
        }
    }
    let groups = groups.into_iter();
    let mut measures =
        Vec::from_iter(groups.map(|(label, (hits, total))| Measure::share(label, hits, total)));
    measures.sort_by_key(|it| Reverse(it.out_of));
    Chart(measures)
}

/// The profile parameters that a run has right, with the samples where it does. In a run that saw
/// no profile, those test nothing.
pub fn right_without_profile(
    dataset: &Dataset,
    sheet: &Scoresheet,
    scorer: Scorer,
    samples: &[usize],
) -> Vec<(Measure, Vec<usize>)> {
    let mut parameters: IndexMap<&str, (Vec<usize>, usize)> = IndexMap::new();
    for (index, verdict) in verdicts(sheet, scorer, samples) {
        let sample = &dataset.samples[index];
        for name in Facet::Parameter.groups(dataset, sample) {
            if matches!(sample.tag(name), Tag::Profile | Tag::Both) {
                let (right, total) = parameters.entry(name).or_default();
                right.extend(verdict.has_right(name).then_some(index));
                *total += 1;
            }
        }
    }
    let mut guessed: Vec<_> = parameters
        .into_iter()
        .filter(|(_, (right, _))| !right.is_empty())
        .map(|(name, (right, total))| (Measure::share(name, right.len(), total), right))
        .collect();
    guessed.sort_by_key(|(it, _)| Reverse(it.count));
    guessed
}

/// A matrix for each scenario that has rivals, since platforms compete only within one.
pub fn confusion(
    dataset: &Dataset,
    sheet: &Scoresheet,
    scorer: Scorer,
    samples: &[usize],
) -> Vec<(String, Matrix)> {
    let mut scenarios: BTreeMap<usize, Vec<(usize, &Verdict)>> = BTreeMap::new();
    let calls = verdicts(sheet, scorer, samples).filter(|(_, it)| it.action.expected.is_call());
    for (index, verdict) in calls {
        let scenario = dataset.samples[index].scenario;
        scenarios
            .entry(scenario)
            .or_default()
            .push((index, verdict));
    }
    scenarios
        .into_iter()
        .map(|(scenario, it)| (dataset.scenarios[scenario].clone(), matrix(dataset, &it)))
        .filter(|(_, it)| it.columns.len() > 2)
        .collect()
}

fn matrix(dataset: &Dataset, verdicts: &[(usize, &Verdict)]) -> Matrix {
    let expected = |index: usize| &dataset.samples[index].answer.platform;
    let offered = verdicts
        .first()
        .and_then(|(index, _)| dataset.platforms(&dataset.samples[*index]));
    let offered = offered.into_iter().flatten().map(|it| it.name);
    let names: IndexSet<String> = offered
        .chain(verdicts.iter().map(|(index, _)| expected(*index).clone()))
        .collect();
    let mut columns = Vec::from_iter(names.iter().cloned());
    columns.push("Other or none".to_owned());
    let empty_row = |name: &String| (name.clone(), vec![Vec::new(); columns.len()]);
    let mut rows = Vec::from_iter(names.iter().map(empty_row));
    for (index, verdict) in verdicts {
        let chosen = if verdict.platform {
            expected(*index)
        } else {
            &verdict.chosen_platform
        };
        if let Some(row) = names.get_index_of(expected(*index)) {
            rows[row].1[names.get_index_of(chosen).unwrap_or(names.len())].push(*index);
        }
    }
    rows.retain(|(_, cells)| cells.iter().any(|it| !it.is_empty()));
    Matrix { columns, rows }
}

fn verdicts<'a>(
    sheet: &'a Scoresheet,
    scorer: Scorer,
    samples: &'a [usize],
) -> impl Iterator<Item = (usize, &'a Verdict)> {
    samples
        .iter()
        .filter_map(move |it| Some((*it, sheet.outcome(*it).verdict(scorer)?)))
}
