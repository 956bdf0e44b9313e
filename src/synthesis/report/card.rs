//! The data card: how a dataset was made, and who or what checked it.

use indexmap::IndexMap;

use crate::language::{markdown_text, percentage, pluralized, with_commas};
use crate::score::scorer_warning;
use crate::synthesis::domain::{Cue, FeatureNode};
use crate::synthesis::pipeline::Pipeline;
use crate::synthesis::project::Step;
use crate::synthesis::stages::CandidateStatus;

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
            ("Difficulty", self.difficulty_rows()),
            ("Checks", self.checks()),
        ];
        Card {
            title: self.project().name.clone(),
            sections,
        }
    }

    fn models(&self) -> Vec<(String, String)> {
        let mut requests: IndexMap<(&str, String), usize> = IndexMap::new();
        for exchange in self.log().entries().iter().map(|it| &it.exchange) {
            let mut model = exchange.responder.label();
            model.extend(exchange.settings().map(|it| format!(" ({it})")));
            let part = match exchange.step {
                Step::Verdict => "Checked by",
                _ => "Written by",
            };
            *requests.entry((part, model)).or_default() += 1;
        }
        let mut models = Vec::new();
        for ((part, model), count) in requests {
            models.push((part, format!("{model}, {}", pluralized(count, "request"))));
        }
        if self.log().lost > 0 {
            models.push(("Interrupted", pluralized(self.log().lost, "request")));
        }
        models.push((
            "Tokens",
            format!("about {}", with_commas(self.log().tokens())),
        ));
        rows(models)
    }

    fn settings(&self) -> Vec<(String, String)> {
        let (plan, edits) = (&self.project().plan, &self.project().edits);
        let tools = if plan.scenarios.iter().all(|it| it.given.is_some()) {
            "given".to_owned()
        } else {
            format!(
                "{} and {} of {} a scenario",
                pluralized(plan.platforms, "platform"),
                pluralized(plan.groups, "group"),
                pluralized(plan.apis, "API")
            )
        };
        let scenarios = Vec::from_iter(self.scenarios().iter().map(|it| it.name()));
        let layers = Vec::from_iter(plan.layers.iter().map(usize::to_string));
        let test_share = format!("{}%", plan.test_percent);
        let actions = match self.project().action_shares {
            shares if shares.is_none() => "none".to_owned(),
            shares => format!(
                "up to {}% to ask and {}% to decline",
                shares.ask, shares.decline
            ),
        };
        let mut prompts = Vec::from_iter(edits.prompts.keys().map(|it| it.title()));
        if prompts.is_empty() {
            prompts.push("none");
        }
        let mix = Cue::ALL.map(|it| format!("{} {}", it.key(), plan.cues.0[it as usize]));
        let mix = if self.project().is_cued() {
            mix.join(", ")
        } else {
            "none".to_owned()
        };
        rows([
            ("Scenarios", scenarios.join(", ")),
            ("Language", plan.language.clone()),
            ("Tools", tools),
            ("k per layer", layers.join(" × ")),
            ("History items a scenario", with_commas(plan.history_items)),
            (
                "Queries a person",
                with_commas(self.project().planned_queries()),
            ),
            ("Planned cue mix", mix),
            ("Test share of trained users", test_share),
            ("Changed by rule to ask or decline", actions),
            ("Seed", plan.seed.to_string()),
            ("Edited prompts", prompts.join(", ")),
        ])
    }

    fn counts(&self) -> Vec<(String, String)> {
        let scenarios = || self.scenarios().iter();
        let platforms: usize = scenarios().map(|it| it.platforms.len()).sum();
        let functions = scenarios().flat_map(|it| it.tools()).count();
        let features = FeatureNode::features(self.features()).len();
        let (people, held_out) = (with_commas(self.people().len()), self.held_out().len());
        let mut counts = rows([
            ("Platforms", with_commas(platforms)),
            ("Functions", with_commas(functions)),
            ("Features", with_commas(features)),
            ("People", format!("{people}, with {held_out} held out")),
            ("Samples", with_commas(self.accepted().count())),
            ("Target", with_commas(self.target())),
        ]);
        let coverage = self.coverage();
        for (name, count) in [coverage.splits, coverage.kinds].concat() {
            counts.push((name, with_commas(count)));
        }
        counts
    }

    fn difficulty_rows(&self) -> Vec<(String, String)> {
        let difficulty = self.difficulty();
        let share = |count: usize| {
            format!(
                "{} ({})",
                with_commas(count),
                percentage(count as f64 / difficulty.samples.max(1) as f64)
            )
        };
        let cues = difficulty
            .cues
            .iter()
            .map(|(cue, count)| (format!("Cue: {cue}"), share(*count)));
        let values = difficulty
            .values
            .iter()
            .map(|(kind, count)| (kind.clone(), share(*count)));
        let shortcuts = difficulty.shortcuts.iter().map(|(name, score)| {
            (
                format!("Platform shortcut: {}", name.to_lowercase()),
                percentage(*score),
            )
        });
        let tools = self.scenarios().iter().flat_map(|it| it.tools()).cloned();
        let scorers = scorer_warning(tools).map(|it| ("Scorer".to_owned(), it));
        cues.chain(values).chain(shortcuts).chain(scorers).collect()
    }

    fn checks(&self) -> Vec<(String, String)> {
        let count = |is_counted: fn(&CandidateStatus) -> bool| {
            let candidates = self.candidates();
            candidates.filter(|(_, it)| is_counted(&it.status)).count()
        };
        let edits = &self.project().edits;
        let changes = edits.replaced.len()
            + edits.pruned.len()
            + edits.added.values().map(Vec::len).sum::<usize>();
        let by_rule = format!(
            "{} rejected; all that are accepted pass",
            count(|it| matches!(it, CandidateStatus::BreaksRule(_)))
        );
        let by_model = format!(
            "{} accepted on its word alone; {} rejected",
            count(|it| *it == CandidateStatus::AcceptedByModel),
            count(|it| matches!(it, CandidateStatus::RejectedByModel(_)))
        );
        let mut by_user = format!(
            "{} accepted, {} of them edited; {} rejected",
            count(|it| *it == CandidateStatus::AcceptedByUser),
            self.accepted().filter(|(_, it, _)| it.is_edited).count(),
            count(|it| matches!(it, CandidateStatus::RejectedByUser(_)))
        );
        let unseen = self.accepted().filter(|(_, it, _)| it.has_unseen_history);
        if let unseen @ 1.. = unseen.count() {
            by_user += &format!("; {unseen} accepted before their history was written anew");
        }
        let kept = edits.kept.len();
        let failed = self.units().filter(|it| it.fault().is_some()).count();
        rows([
            ("By rule", by_rule),
            ("By a model", by_model),
            ("By the user", by_user),
            (
                "Nodes and people that the user changed",
                with_commas(changes),
            ),
            ("Stale replies that the user kept", with_commas(kept)),
            ("Failed units, left out", with_commas(failed)),
        ])
    }
}

fn rows(rows: impl IntoIterator<Item = (&'static str, String)>) -> Vec<(String, String)> {
    Vec::from_iter(rows.into_iter().map(|(name, it)| (name.to_owned(), it)))
}
