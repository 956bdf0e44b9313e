//! What a reader must know beside a headline figure.

use std::collections::HashMap;

use crate::dataset::{Dataset, PartId, Sample, Tool};
use crate::language::{percentage, pluralized};
use crate::run::Totals;
use crate::score::{Metric, Ratio, Scorer};

/// Records that each have their own would otherwise fill the memory.
const MAX_TOOL_LISTS_KEPT: usize = 64;

/// What the references themselves score overall, and those that fail.
pub fn ceiling(dataset: &Dataset, scorer: Scorer, samples: &[usize]) -> (Ratio, Vec<usize>) {
    let (mut sum, mut failed) = (Ratio::default(), Vec::new());
    for &index in samples {
        let sample = &dataset.samples[index];
        let ratio = scorer
            .judge(dataset, sample, &sample.reference_reply())
            .ratio(Metric::Overall);
        sum += ratio;
        failed.extend((ratio.hits < ratio.total).then_some(index));
    }
    (sum, failed)
}

/// What is amiss with each reference. It is filled one sample at a time, so that a page can paint.
pub struct ReferenceChecks {
    scorer: Scorer,
    /// Its own overall score, and whether a value's type contradicts the schema.
    findings: HashMap<usize, (Ratio, bool)>,
    tools: HashMap<PartId, Vec<Tool>>,
}

impl ReferenceChecks {
    pub fn new(scorer: Scorer) -> Self {
        Self {
            scorer,
            findings: HashMap::new(),
            tools: HashMap::new(),
        }
    }

    pub fn add(&mut self, dataset: &Dataset, index: usize) {
        if self.tools.len() > MAX_TOOL_LISTS_KEPT {
            self.tools.clear();
        }
        let sample = &dataset.samples[index];
        let tools = self
            .tools
            .entry(sample.tools)
            .or_insert_with(|| dataset.tools(sample).unwrap_or_default());
        self.findings.insert(
            index,
            (
                ceiling(dataset, self.scorer, &[index]).0,
                is_mistyped(sample, tools),
            ),
        );
    }

    /// Each with those of these samples that it is about.
    pub fn cautions(&self, samples: &[usize]) -> Vec<(String, Vec<usize>)> {
        let (mut sum, mut failed, mut mistyped) = (Ratio::default(), Vec::new(), Vec::new());
        for index in samples {
            let (ratio, is_mistyped) = self.findings.get(index).copied().unwrap_or_default();
            sum += ratio;
            failed.extend((ratio.hits < ratio.total).then_some(index));
            mistyped.extend(is_mistyped.then_some(index));
        }
        let low = format!(
            "The ceiling is {}: the {} scorer marks the reference itself wrong in {}.",
            percentage(sum.fraction().unwrap_or(1.0)),
            self.scorer.key(),
            pluralized(failed.len(), "sample")
        );
        let types = format!(
            "In {} the reference has a value whose type contradicts its schema, so a model that obeys the schema is marked wrong.",
            pluralized(mistyped.len(), "sample")
        );
        [(low, failed), (types, mistyped)]
            .into_iter()
            .filter(|(_, it)| !it.is_empty())
            .collect()
    }
}

pub fn reference_cautions(
    dataset: &Dataset,
    scorer: Scorer,
    samples: &[usize],
) -> Vec<(String, Vec<usize>)> {
    let mut checks = ReferenceChecks::new(scorer);
    samples.iter().for_each(|it| checks.add(dataset, *it));
    checks.cautions(samples)
}

fn is_mistyped(sample: &Sample, tools: &[Tool]) -> bool {
    sample.answer.calls.iter().any(|call| {
        let tool = tools
            .iter()
            .find(|it| it.name == call.function && it.is_offered_by(&sample.answer.platform));
        let mut parameters = tool.iter().flat_map(|it| &it.parameters);
        parameters.any(|it| {
            call.parameters
                .get(&it.name)
                .is_some_and(|accepted| it.is_contradicted_by(accepted))
        })
    })
}

/// `None` unless a figure of one of these passes 100%.
pub fn over_100<'a>(
    totals: impl IntoIterator<Item = &'a Totals>,
    scorer: Scorer,
) -> Option<&'static str> {
    let passes = |totals: &Totals| {
        Metric::ALL
            .into_iter()
            .any(|it| totals.tally(scorer).accuracy(it) > Some(1.0))
    };
    totals.into_iter().any(passes).then_some(OVER_100)
}

pub const OVER_100: &str = "An official figure is over 100%, because that scorer counts a parameter for every call that has it, and divides by a list that names it once. The corrected scorer mends that.";
