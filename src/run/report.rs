//! From replies to outcomes, and from outcomes to totals.

use std::borrow::Cow;
use std::collections::BTreeMap;

use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use super::{Counting, Replies, Reply};
use crate::dataset::{Dataset, official};
use crate::language::percentage;
use crate::model::Usage;
use crate::score::{Metric, Scorer, Tally, Verdict, judge_final_call};
use crate::variants::all_variants;

/// What became of a sample. Only an answer can be right or wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// With a verdict for each of `Scorer::ALL`.
    Answered(Box<[Verdict; 2]>),
    CutOff,
    EndpointError,
    NotRun,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, EnumMessage, IntoStaticStr,
)]
pub enum OutcomeKind {
    #[strum(serialize = "answered", message = "Answered")]
    Answered,
    #[strum(serialize = "cut_off", message = "Cut off")]
    CutOff,
    #[strum(serialize = "endpoint_error", message = "Endpoint error")]
    EndpointError,
    #[strum(serialize = "not_run", message = "Not run")]
    NotRun,
}

/// A run's replies, and the outcome of every sample of its dataset.
#[derive(Clone, Debug)]
pub struct Scoresheet {
    replies: Replies,
    outcomes: Vec<Outcome>,
    /// On what followed a right question.
    final_calls: BTreeMap<usize, Verdict>,
    accepts_cut_prompts: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    outcomes: [usize; OutcomeKind::ALL.len()],
    tallies: [Tally; Scorer::ALL.len()],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub overall: Totals,
    /// One for each split of the dataset.
    pub splits: Vec<Totals>,
}

impl Outcome {
    pub fn kind(&self) -> OutcomeKind {
        match self {
            Self::Answered(_) => OutcomeKind::Answered,
            Self::CutOff => OutcomeKind::CutOff,
            Self::EndpointError => OutcomeKind::EndpointError,
            Self::NotRun => OutcomeKind::NotRun,
        }
    }

    /// One word for it, and whether that is a verdict of right or wrong.
    pub fn mark(&self, scorer: Scorer) -> (&'static str, Option<bool>) {
        match self {
            Self::Answered(verdicts) => verdicts[scorer as usize].mark(),
            _ => (self.kind().label(), None),
        }
    }

    /// `None` also where the scorer does not apply.
    pub fn verdict(&self, scorer: Scorer) -> Option<&Verdict> {
        match self {
            Self::Answered(verdicts) => Some(&verdicts[scorer as usize]).filter(|it| it.applies()),
            _ => None,
        }
    }
}

impl OutcomeKind {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    /// Its name in links and exports.
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.key() == key)
    }

    pub fn label(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }
}

impl Scoresheet {
    pub fn new(dataset: &Dataset, replies: Replies, accepts_cut_prompts: bool) -> Self {
        let mut sheet = Self {
            replies: Replies::new(),
            outcomes: vec![Outcome::NotRun; dataset.samples.len()],
            final_calls: BTreeMap::new(),
            accepts_cut_prompts,
        };
        for (sample, reply) in replies {
            sheet.record(dataset, sample, reply);
        }
        sheet
    }

    pub fn record(&mut self, dataset: &Dataset, index: usize, reply: Reply) {
        let Some(sample) = dataset.samples.get(index) else {
            return;
        };
        let judged = |text: &str| {
            let verdicts = Scorer::ALL.map(|scorer| scorer.judge(dataset, sample, text));
            Outcome::Answered(Box::new(verdicts))
        };
        self.outcomes[index] = match &reply {
            Reply::Failed(_) => Outcome::EndpointError,
            Reply::ToCutPrompt(_) if !self.accepts_cut_prompts => Outcome::EndpointError,
            Reply::Received(it) | Reply::ToCutPrompt(it) if it.is_cut_off => Outcome::CutOff,
            Reply::Received(it)
            | Reply::ToCutPrompt(it)
            | Reply::FollowedUp { question: it, .. } => judged(&it.text),
            // The official scorer finds anything but a string malformed.
            Reply::NotText(_) => Outcome::Answered(Box::new([
                Scorer::Official.judge(dataset, sample, ""),
                Scorer::Corrected.judge(dataset, sample, &reply.text()),
            ])),
        };
        let then = reply
            .follow_up()
            .filter(|it| self.accepts_cut_prompts || matches!(it, Reply::Received(_)));
        if let Some(call) = then.and_then(Reply::completion).filter(|it| !it.is_cut_off) {
            self.final_calls
                .insert(index, judge_final_call(dataset, sample, &call.text));
        }
        self.replies.insert(index, reply);
    }

    pub fn final_call(&self, sample: usize) -> Option<&Verdict> {
        self.final_calls.get(&sample)
    }

    /// What the model said first, or nothing.
    pub fn text(&self, sample: usize) -> Cow<'_, str> {
        self.replies
            .get(&sample)
            .map(Reply::text)
            .unwrap_or_default()
    }

    pub fn replies(&self) -> &Replies {
        &self.replies
    }

    /// The sum of what the server reported, and how many replies came with no count.
    pub fn usage(&self) -> (Usage, usize) {
        let usages = self
            .replies
            .values()
            .flat_map(Reply::completions)
            .map(|it| it.usage);
        (
            usages.clone().flatten().sum(),
            usages.filter(Option::is_none).count(),
        )
    }

    pub fn outcome(&self, sample: usize) -> &Outcome {
        self.outcomes.get(sample).unwrap_or(&Outcome::NotRun)
    }

    pub fn full_report(&self, dataset: &Dataset) -> Report {
        Counting::default().report(dataset, self, &dataset.all_samples())
    }

    /// Each split's totals are of `samples`, and the overall ones of those of them that are `counted`.
    pub fn report_counting(
        &self,
        dataset: &Dataset,
        samples: &[usize],
        counted: &[usize],
    ) -> Report {
        let mut report = self.report(dataset, samples.iter().copied());
        if counted.len() < samples.len() {
            report.overall = self.report(dataset, counted.iter().copied()).overall;
        }
        report
    }

    /// Judges these samples again, against a revision's references.
    pub fn rescore(&mut self, revised: &Dataset, samples: impl IntoIterator<Item = usize>) {
        for sample in samples {
            if let Some(reply) = self.replies.remove(&sample) {
                self.record(revised, sample, reply);
            }
        }
    }

    /// Gives each of these samples that has no answer the verdict on an empty reply.
    pub fn count_as_wrong(&mut self, dataset: &Dataset, samples: &[usize]) {
        for &index in samples {
            if self.outcomes[index].kind() != OutcomeKind::Answered {
                let verdicts = Scorer::ALL.map(|it| it.judge(dataset, &dataset.samples[index], ""));
                self.outcomes[index] = Outcome::Answered(Box::new(verdicts));
            }
        }
    }

    pub fn report(&self, dataset: &Dataset, samples: impl IntoIterator<Item = usize>) -> Report {
        let mut overall = Totals::default();
        let mut splits = vec![Totals::default(); dataset.splits.len()];
        for index in samples {
            overall.add(self.outcome(index));
            splits[dataset.samples[index].split].add(self.outcome(index));
        }
        // The official weights are the sizes of PTBench's splits, and mean nothing for others.
        let of_size = |size| {
            splits
                .iter()
                .find(|it| it.count(OutcomeKind::Answered) == size)
        };
        if let [Some(untrained), Some(trained)] = official::SPLITS.map(|it| of_size(it.records))
            && splits.len() == 2
            && !overall.is_partial()
        {
            let parts = [untrained, trained].map(|it| it.tally(Scorer::Official));
            overall.tallies[Scorer::Official as usize].weigh_by_records(&parts);
        }
        Report { overall, splits }
    }
}

impl Totals {
    fn add(&mut self, outcome: &Outcome) {
        self.outcomes[outcome.kind() as usize] += 1;
        if let Outcome::Answered(verdicts) = outcome {
            for (tally, verdict) in self.tallies.iter_mut().zip(verdicts.iter()) {
                tally.add(verdict);
            }
        }
    }

    pub fn samples(&self) -> usize {
        self.outcomes.iter().sum()
    }

    pub fn count(&self, kind: OutcomeKind) -> usize {
        self.outcomes[kind as usize]
    }

    pub fn tally(&self, scorer: Scorer) -> &Tally {
        &self.tallies[scorer as usize]
    }

    /// How many answered samples the scorer has no rule for.
    pub fn not_applicable(&self, scorer: Scorer) -> usize {
        self.count(OutcomeKind::Answered) - self.tally(scorer).scored()
    }

    pub fn was_run(&self) -> bool {
        self.count(OutcomeKind::NotRun) < self.samples()
    }

    pub fn is_partial(&self) -> bool {
        self.count(OutcomeKind::Answered) < self.samples()
    }

    /// An accuracy as a percentage, or why there is none.
    pub fn accuracy_text(&self, scorer: Scorer, metric: Metric) -> String {
        match self.tally(scorer).accuracy(metric) {
            Some(fraction) => percentage(fraction),
            None if !self.was_run() => "not run".to_owned(),
            None => "not applicable".to_owned(),
        }
    }

    /// What the accuracies rest on: "20 of 20", "10 of 20, partial" or "not run".
    pub fn coverage(&self) -> String {
        let (answered, samples) = (self.count(OutcomeKind::Answered), self.samples());
        if !self.was_run() {
            "not run".to_owned()
        } else if self.is_partial() {
            format!("{answered} of {samples}, partial")
        } else {
            format!("{answered} of {samples}")
        }
    }
}
