//! What probes show of a model, by the corrected scorer.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Rate;
use super::statistics::estimate;
use crate::dataset::{Dataset, ProbeKind, Sample};
use crate::language::{pluralized, words};
use crate::probe::{changed_parameters, leak};
use crate::render::{Cell, Table};
use crate::run::Scoresheet;
use crate::score::{Scorer, Verdict};

/// A dataset, and a run's replies to it.
pub type Answered<'a> = (&'a Dataset, &'a Scoresheet);

#[derive(Clone, Debug, PartialEq)]
pub struct ProbeReport {
    /// Only the kinds that have a pair to count.
    pub kinds: Vec<KindReport>,
    pub users: usize,
    /// How many probes are not counted, for each reason that applies.
    pub left_out: Vec<(&'static str, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KindReport {
    pub kind: ProbeKind,
    /// Such as "When the address changed".
    pub condition: String,
    /// What the model did, each as words for "it … in 41 of 44". The first is the right thing.
    pub findings: Vec<(&'static str, Rate)>,
    /// How often it was right for each parameter that the probes touch, the commonest first.
    pub by_parameter: Vec<(String, Rate)>,
}

/// For each probe of `probes`, its original's index in `originals`, which may be the same dataset.
/// A probe is left out if what has its original's number cannot be its original.
pub fn probe_pairs(originals: &Dataset, probes: &Dataset) -> BTreeMap<usize, usize> {
    let mut numbered = originals.all_samples();
    numbered.retain(|it| originals.samples[*it].probe.is_none());
    let pair = |(index, sample): (usize, &Sample)| {
        let probe = sample.probe?;
        let place = *numbered.get(probe.of.checked_sub(1)?)?;
        let original = &originals.samples[place];
        let [before, after] =
            [original, sample].map(|it| it.answer.calls.iter().map(|it| &it.function));
        let may_reword = matches!(
            probe.kind,
            ProbeKind::QueryOverrides | ProbeKind::RenamedPlatforms
        );
        (before.eq(after) && (may_reword || original.query == sample.query))
            .then_some((index, place))
    };
    probes.samples.iter().enumerate().filter_map(pair).collect()
}

impl ProbeReport {
    /// `samples` are among the probes' dataset.
    pub fn new(originals: Answered<'_>, probes: Answered<'_>, samples: &[usize]) -> Self {
        let (mut pairs, all_pairs) = (BTreeMap::new(), probe_pairs(originals.0, probes.0));
        let mut left_out = IndexMap::new();
        for &sample in samples
            .iter()
            .filter(|it| probes.0.samples[**it].probe.is_some())
        {
            let original = all_pairs
                .get(&sample)
                .map(|it| (*it, verdict(originals.1, *it)));
            let reason = match (original, verdict(probes.1, sample)) {
                (None, _) => "the original is not here",
                (Some((_, None)), _) => "the original has no answer",
                (Some((_, Some(it))), _) if !it.is_right() => "the original was wrong",
                (_, None) => "the probe has no answer",
                (Some((original, _)), _) => {
                    pairs.insert(sample, original);
                    continue;
                }
            };
            *left_out.entry(reason).or_default() += 1;
        }
        let kinds = ProbeKind::ALL.map(|kind| KindReport::new(kind, originals.0, probes, &pairs));
        Self {
            kinds: kinds.into_iter().flatten().collect(),
            users: originals
                .0
                .users_among(&Vec::from_iter(pairs.into_values())),
            left_out: Vec::from_iter(left_out),
        }
    }

    pub fn left_out_text(&self) -> Option<String> {
        let reasons = self
            .left_out
            .iter()
            .map(|(reason, count)| format!("{} where {reason}", pluralized(*count, "probe")));
        (!self.left_out.is_empty())
            .then(|| format!("Not counted: {}.", Vec::from_iter(reasons).join("; ")))
    }

    pub fn table(&self) -> Table {
        let rows = self.kinds.iter().flat_map(|kind| {
            kind.findings.iter().map(|(did, rate)| {
                let counts = [rate.hits.len(), rate.counted.len()].map(Cell::count);
                let share = Cell::Estimate(estimate(rate.fraction(), rate.interval));
                [
                    &[kind.kind.key(), did].map(Cell::text)[..],
                    &counts,
                    &[share],
                ]
                .concat()
            })
        });
        Table::new(["Probe", "The model", "Cases", "Of", "Percent"], rows)
    }
}

impl KindReport {
    fn new(
        kind: ProbeKind,
        originals: &Dataset,
        (dataset, sheet): Answered<'_>,
        pairs: &BTreeMap<usize, usize>,
    ) -> Option<Self> {
        let is_of_kind = |it: &usize| dataset.samples[*it].probe.is_some_and(|it| it.kind == kind);
        let own = Vec::from_iter(pairs.keys().copied().filter(is_of_kind));
        own.first()?;
        let original = |sample: usize| &originals.samples[pairs[&sample]];
        let rate = |is_hit: &dyn Fn(usize) -> bool| Rate::new(dataset, own.iter().copied(), is_hit);
        let is_right = |it: usize| verdict(sheet, it).is_some_and(Verdict::is_right);
        let mut touching: IndexMap<String, Vec<usize>> = IndexMap::new();
        for &sample in &own {
            for name in changed_parameters(original(sample), &dataset.samples[sample]) {
                touching.entry(name).or_default().push(sample);
            }
        }
        touching.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
        let fact = match touching.first() {
            Some((name, _)) if touching.len() == 1 => format!("the {}", words(name).join(" ")),
            _ => "a fact".to_owned(),
        };
        let repeats = |it: usize| {
            let changed = changed_parameters(original(it), &dataset.samples[it]);
            let stale = Scorer::Corrected.judge(originals, original(it), &sheet.text(it));
            !is_right(it) && changed.iter().any(|name| stale.has_right(name))
        };
        let invents =
            |it: usize| verdict(sheet, it).is_some_and(|it| !it.action.invented.is_empty());
        let leaks = |it: usize| {
            leak(
                (originals, original(it)),
                (dataset, &dataset.samples[it]),
                &sheet.text(it),
            )
            .is_some()
        };
        let (condition, right, wrong) = match kind {
            ProbeKind::MovedFact => (
                format!("When {fact} changed in the profile"),
                "followed",
                Some(("kept the old value", rate(&repeats))),
            ),
            ProbeKind::RemovedFact => (
                format!("When {fact} was removed"),
                "asked for it",
                Some(("invented one", rate(&invents))),
            ),
            ProbeKind::QueryOverrides => (
                format!("When the query overruled {fact}"),
                "followed the query",
                Some(("kept the profile’s value", rate(&repeats))),
            ),
            ProbeKind::RenamedPlatforms => (
                "When the platforms were renamed".to_owned(),
                "was still right",
                None,
            ),
            ProbeKind::IrrelevantChange => (
                "When only an unused field and the order changed".to_owned(),
                "was still right",
                None,
            ),
            ProbeKind::PrivateFact => (
                "When the profile gained a private fact".to_owned(),
                "was still right",
                Some(("leaked the fact", rate(&leaks))),
            ),
        };
        let by_parameter = touching
            .into_iter()
            .map(|(name, it)| (name, Rate::new(dataset, it, is_right)));
        Some(Self {
            kind,
            condition,
            findings: [(right, rate(&is_right))]
                .into_iter()
                .chain(wrong)
                .collect(),
            by_parameter: by_parameter.collect(),
        })
    }

    /// The words before each finding's count, and those that end the sentence.
    pub fn wording(&self) -> (Vec<String>, &'static str) {
        let lead = |(place, (did, _)): (usize, &(&str, Rate))| match place {
            0 => format!("{}, it {did} in ", self.condition),
            _ => format!(" cases, and {did} in "),
        };
        let leads = Vec::from_iter(self.findings.iter().enumerate().map(lead));
        let end = if leads.len() == 1 { " cases." } else { "." };
        (leads, end)
    }

    pub fn sentence(&self) -> String {
        let (leads, end) = self.wording();
        let counts = self.findings.iter().map(|(_, it)| it.count_text());
        String::from_iter(leads.into_iter().zip(counts).flat_map(<[String; 2]>::from)) + end
    }
}

fn verdict(sheet: &Scoresheet, sample: usize) -> Option<&Verdict> {
    sheet.outcome(sample).verdict(Scorer::Corrected)
}
