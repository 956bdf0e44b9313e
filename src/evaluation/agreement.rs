//! Where runs agree with each other, and so may be right against the reference.

use indexmap::IndexMap;

use crate::dataset::Dataset;
use crate::run::Scoresheet;
use crate::score::{Scorer, compare};

/// The places of the runs that answered, grouped by what they said, the largest group first. A
/// reply that cannot be read agrees with none.
pub fn answer_groups(dataset: &Dataset, sheets: &[&Scoresheet], sample: usize) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (place, sheet) in sheets.iter().enumerate() {
        let Some(verdict) = sheet.outcome(sample).verdict(Scorer::Corrected) else {
            continue;
        };
        let said = match (
            verdict.action.taken,
            compare(dataset, &dataset.samples[sample], &sheet.text(sample)),
        ) {
            (Some(action), Ok(comparison)) if action.is_call() => {
                let mut invocation = comparison.invocation();
                invocation
                    .calls
                    .iter_mut()
                    .for_each(|it| it.arguments.sort_keys());
                invocation.to_string().to_lowercase()
            }
            (Some(action), _) => format!("{} {}", action.key(), verdict.is_right()),
            (None, _) => place.to_string(),
        };
        groups.entry(said).or_default().push(place);
    }
    groups.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    groups.into_values().collect()
}

/// The samples on which at least two runs, and most of those that answered, give one wrong answer.
pub fn suspect_references(
    dataset: &Dataset,
    sheets: &[&Scoresheet],
    samples: &[usize],
) -> Vec<usize> {
    let is_suspect = |sample: &usize| {
        let verdict = |sheet: &Scoresheet| {
            sheet
                .outcome(*sample)
                .verdict(Scorer::Corrected)
                .map(|it| it.is_right())
        };
        let verdicts = || sheets.iter().filter_map(|it| verdict(it));
        let is_most = |count: usize| count >= 2 && 2 * count > verdicts().count();
        is_most(verdicts().filter(|it| !it).count())
            && answer_groups(dataset, sheets, *sample)
                .first()
                .is_some_and(|it| is_most(it.len()) && verdict(sheets[it[0]]) == Some(false))
    };
    samples.iter().copied().filter(is_suspect).collect()
}
