//! The data card: how a dataset was made, and who or what checked it.

use indexmap::IndexMap;

use crate::synthesis::domain::feature::FeatureNode;
use crate::synthesis::pipeline::Pipeline;
use crate::synthesis::project::stage::Step;
use crate::synthesis::stages::candidate::CandidateStatus;
use crate::wording::{counted, grouped, markdown_text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub title: String,
    pub sections: Vec<(&'static str, Vec<(String, String)>)>,
}

impl Card {
    pub const NOTICE: &str =
        "Model-written with PTool Studio. Everyone in it is fictional, and it is not PTBench.";

    pub fn markdown(&self) -> String {
        let mut text = format!("# {}\n\n{}\n", markdown_text(&self.title), Self::NOTICE);
        for (heading, rows) in &self.sections {
            text += &format!("\n## {heading}\n\n");
            text.extend(rows.iter().map(|(name, value)| {
                format!("- {}: {}\n", markdown_text(name), markdown_text(value))
            }));
        }
        text
    }
}

impl Pipeline {
    pub fn card(&self) -> Card {
        let sections = vec![
            ("Models", self.models()),
            ("Settings", self.settings()),
            ("Counts", self.counts()),
            ("Checks", self.checks()),
        ];
        Card {
            title: self.project().name.clone(),
            sections,
        }
    }

    fn models(&self) -> Vec<(String, String)> {
        let mut requests: IndexMap<(bool, String), usize> = IndexMap::new();
        for exchange in self.log().entries().iter().map(|it| &it.exchange) {
            let settings = exchange
                .settings()
                .map(|it| format!(" ({it})"))
                .unwrap_or_default();
            *requests
                .entry((
                    exchange.step == Step::Verdict,
                    exchange.responder.label() + &settings,
                ))
                .or_default() += 1;
        }
        let rows = requests.into_iter().map(|((is_check, model), count)| {
            let part = if is_check { "Checked by" } else { "Written by" };
            (
                part.to_owned(),
                format!("{model}, {}", counted(count, "request")),
            )
        });
        rows.chain([(
            "Tokens".to_owned(),
            format!("about {}", grouped(self.log().tokens())),
        )])
        .collect()
    }

    fn settings(&self) -> Vec<(String, String)> {
        let (plan, edits) = (&self.project().plan, &self.project().edits);
        let tools = if plan.scenarios.iter().all(|it| it.given.is_some()) {
            "given".to_owned()
        } else {
            format!(
                "{} and {} of {} a scenario",
                counted(plan.platforms, "platform"),
                counted(plan.groups, "group"),
                counted(plan.apis, "API")
            )
        };
        let prompts = Vec::from_iter(edits.prompts.keys().map(|it| it.title())).join(", ");
        rows([
            (
                "Scenarios",
                Vec::from_iter(self.scenarios().iter().map(|it| it.name())).join(", "),
            ),
            ("Language", plan.language.clone()),
            ("Tools", tools),
            (
                "k per layer",
                Vec::from_iter(plan.layers.iter().map(usize::to_string)).join(" × "),
            ),
            ("History items a scenario", grouped(plan.history_items)),
            ("Queries a person", grouped(plan.queries)),
            (
                "Test share of trained users",
                format!("{}%", plan.test_percent),
            ),
            ("Seed", plan.seed.to_string()),
            (
                "Edited prompts",
                if prompts.is_empty() {
                    "none".to_owned()
                } else {
                    prompts
                },
            ),
        ])
    }

    fn counts(&self) -> Vec<(String, String)> {
        let scenarios = || self.scenarios().iter();
        let mut counts = rows([
            (
                "Platforms",
                grouped(scenarios().map(|it| it.platforms.len()).sum::<usize>()),
            ),
            (
                "Functions",
                grouped(scenarios().flat_map(|it| it.tools()).count()),
            ),
            (
                "Features",
                grouped(FeatureNode::features(self.features()).len()),
            ),
            (
                "People",
                format!(
                    "{}, with {} held out",
                    grouped(self.people().len()),
                    self.held_out().len()
                ),
            ),
            ("Samples", grouped(self.accepted().count())),
        ]);
        let coverage = self.coverage();
        counts.extend(
            coverage
                .splits
                .into_iter()
                .chain(coverage.kinds)
                .map(|(name, it)| (name, grouped(it))),
        );
        counts
    }

    fn checks(&self) -> Vec<(String, String)> {
        let count = |is_counted: &dyn Fn(&CandidateStatus) -> bool| {
            self.candidates()
                .filter(|(_, it)| is_counted(&it.status))
                .count()
        };
        let edits = &self.project().edits;
        let changes = edits.replaced.len()
            + edits.pruned.len()
            + edits.added.values().map(Vec::len).sum::<usize>();
        rows([
            (
                "By rule",
                format!(
                    "every sample passed; {} rejected",
                    count(&|it| matches!(it, CandidateStatus::BreaksRule(_)))
                ),
            ),
            (
                "By a model",
                format!(
                    "{} accepted on its word alone; {} rejected",
                    count(&|it| *it == CandidateStatus::AcceptedByModel),
                    count(&|it| matches!(it, CandidateStatus::RejectedByModel(_))),
                ),
            ),
            (
                "By the user",
                format!(
                    "{} accepted, {} of them edited; {} rejected",
                    count(&|it| *it == CandidateStatus::AcceptedByUser),
                    self.accepted().filter(|(_, it, _)| it.is_edited).count(),
                    count(&|it| matches!(it, CandidateStatus::RejectedByUser(_))),
                ),
            ),
            ("Nodes and people that the user changed", grouped(changes)),
            (
                "Stale replies that the user kept",
                grouped(edits.kept.len()),
            ),
            (
                "Failed units, left out",
                grouped(self.units().filter(|it| it.fault().is_some()).count()),
            ),
        ])
    }
}

fn rows<const N: usize>(rows: [(&str, String); N]) -> Vec<(String, String)> {
    rows.map(|(name, value)| (name.to_owned(), value)).into()
}
