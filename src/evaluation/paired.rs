//! Two runs on the samples that both have answered.

use indexmap::IndexMap;
use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use super::statistics::estimate;
use super::summary::by_user;
use super::{Interval, Share, intervals, mcnemar, p_text};
use crate::dataset::Dataset;
use crate::language::{pluralized, points, with_commas};
use crate::render::{Cell, Estimate, Table};
use crate::run::{Run, Scoresheet};
use crate::score::{Metric, Ratio, Scorer};
use crate::variants::all_variants;

const SIGNIFICANCE: f64 = 0.05;

/// What became of a sample from run A to run B.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, EnumMessage, IntoStaticStr,
)]
pub enum Shift {
    #[strum(serialize = "fixed", message = "Wrong in A, right in B")]
    Fixed,
    #[strum(serialize = "broke", message = "Right in A, wrong in B")]
    Broke,
    #[strum(serialize = "both right", message = "Right in A and in B")]
    BothRight,
    #[strum(serialize = "both wrong", message = "Wrong in A and in B")]
    BothWrong,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Paired {
    /// The shared samples, in order.
    pub shifts: IndexMap<usize, Shift>,
    pub users: usize,
    /// The samples that only A, and only B, has answered.
    unshared: [usize; 2],
    effects: [Effect; Metric::ALL.len()],
}

/// One metric in A and in B.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    pub ratios: [Ratio; 2],
    /// Of B minus A.
    pub interval: Option<Interval>,
    /// `None` for a metric that is counted by argument.
    pub p: Option<f64>,
}

impl Shift {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    fn of([a, b]: [Ratio; 2]) -> Self {
        match (a.hits > 0, b.hits > 0) {
            (false, true) => Self::Fixed,
            (true, false) => Self::Broke,
            (true, true) => Self::BothRight,
            (false, false) => Self::BothWrong,
        }
    }

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// Its name in links.
    pub fn key(self) -> String {
        self.label().replace(' ', "-")
    }

    pub fn meaning(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }
}

impl Effect {
    pub fn difference(&self) -> Option<f64> {
        Some(self.ratios[1].fraction()? - self.ratios[0].fraction()?)
    }

    pub fn estimate(&self) -> Estimate {
        estimate(self.difference(), self.interval)
    }

    /// The test takes samples as independent, so the interval by user has a veto.
    pub fn is_clear(&self) -> bool {
        let signs = [
            self.p.map(|it| it < SIGNIFICANCE),
            self.interval.map(|it| !it.holds_zero()),
        ];
        signs.contains(&Some(true)) && !signs.contains(&Some(false))
    }

    pub fn interval_text(&self) -> Option<String> {
        self.interval
            .map(|it| format!("{} to {}", points(it.low), points(it.high)))
    }
}

impl Paired {
    pub fn new(
        dataset: &Dataset,
        sheets: [&Scoresheet; 2],
        scorer: Scorer,
        samples: &[usize],
    ) -> Self {
        let verdicts = |sample: usize| sheets.map(|it| it.outcome(sample).verdict(scorer));
        let ratios = |sample: usize, metric: Metric| {
            let [a, b] = verdicts(sample);
            Some([a?.ratio(metric), b?.ratio(metric)])
        };
        let shift = |sample: &usize| Some((*sample, Shift::of(ratios(*sample, Metric::Overall)?)));
        let users = by_user(dataset, samples, |sample, metric| {
            ratios(sample, metric).map(|[a, b]| Share {
                amount: b.hits as f64 - a.hits as f64,
                total: a.total as f64,
            })
        });
        let intervals = intervals(&users);
        let effect = |metric: Metric| {
            let shared = || samples.iter().filter_map(|it| ratios(*it, metric));
            let count = |shift| shared().filter(|it| Shift::of(*it) == shift).count();
            let sums: [Ratio; 2] = [0, 1].map(|run| shared().map(|it| it[run]).sum());
            let is_testable = metric.is_by_sample() && sums[0].total > 0;
            Effect {
                ratios: sums,
                interval: intervals[metric as usize],
                p: is_testable.then(|| mcnemar(count(Shift::Fixed), count(Shift::Broke))),
            }
        };
        let answered_by = |who: [bool; 2]| {
            samples
                .iter()
                .filter(|it| verdicts(**it).map(|it| it.is_some()) == who)
                .count()
        };
        Self {
            shifts: samples.iter().filter_map(shift).collect(),
            users: users.len(),
            unshared: [[true, false], [false, true]].map(answered_by),
            effects: Metric::ALL.map(effect),
        }
    }

    pub fn effect(&self, metric: Metric) -> Effect {
        self.effects[metric as usize]
    }

    pub fn count(&self, shift: Shift) -> usize {
        self.shifts.values().filter(|it| **it == shift).count()
    }

    /// A headline and its grounds, in plain words.
    pub fn verdict(&self) -> (&'static str, String) {
        let effect = self.effect(Metric::Overall);
        let Some((difference, p)) = effect.difference().zip(effect.p) else {
            let grounds = "No sample has been answered in both runs.";
            return ("Nothing to compare", grounds.to_owned());
        };
        let headline = match (effect.is_clear(), difference > 0.0) {
            (true, true) => "B is better",
            (true, false) => "A is better",
            (false, _) => "No clear difference",
        };
        let reading = match (effect.is_clear(), p < SIGNIFICANCE) {
            (true, _) => "Chance is an unlikely explanation.",
            (false, true) => "The samples favour one run, but other users might not.",
            (false, false) => "A gap of this size could well be chance.",
        };
        let interval = effect
            .interval_text()
            .map(|it| format!("95% interval {it}; "))
            .unwrap_or_default();
        let (gap, p) = (points(difference), p_text(p));
        let grounds =
            format!("B minus A is {gap} points overall ({interval}McNemar’s exact {p}). {reading}");
        (headline, grounds)
    }

    /// What is left out of the comparison, if anything is. `samples` were asked for.
    pub fn partial_note(&self, samples: usize) -> Option<String> {
        let [only_a, only_b] = self.unshared.map(with_commas);
        (self.shifts.len() < samples).then(|| {
            let shared = pluralized(self.shifts.len(), "sample");
            format!("Partial: compared on the {shared} that both runs share, of {}. Only A has answered {only_a}, and only B {only_b}.", with_commas(samples))
        })
    }

    pub fn table(&self, [a, b]: [String; 2]) -> Table {
        let mut header = vec!["Metric".to_owned(), format!("A: {a}"), format!("B: {b}")];
        header.extend(["B minus A", "McNemar p"].map(String::from));
        let row = |metric: Metric| {
            let effect = self.effect(metric);
            let mut cells = vec![Cell::text(metric.label())];
            cells.extend(effect.ratios.map(|it| Cell::percent(it.fraction())));
            cells.push(Cell::Estimate(effect.estimate()));
            cells.push(Cell::P(effect.p));
            cells
        };
        Table::new(header, Metric::ALL.map(row))
    }
}

/// Each setting in which the runs differ, with its value in A and in B.
pub fn differing_settings(runs: [&Run; 2]) -> Vec<(&'static str, [String; 2])> {
    let mut settings: IndexMap<&'static str, [String; 2]> = IndexMap::new();
    for (index, run) in runs.into_iter().enumerate() {
        for (name, value) in run.settings() {
            settings
                .entry(name)
                .or_insert_with(|| ["not known"; 2].map(String::from))[index] = value;
        }
    }
    settings.into_iter().filter(|(_, [a, b])| a != b).collect()
}
