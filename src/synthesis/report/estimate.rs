//! What a job will take, before it starts.

use crate::model::estimate_tokens;
use crate::synthesis::domain::topic::Topic;
use crate::synthesis::project::plan::Plan;
use crate::synthesis::project::stage::{Stage, Step};
use crate::synthesis::stages::{features, people, queries};

// Typical sizes in tokens, as in the built-in recording.
const PLATFORM: usize = 70;
const FUNCTION: usize = 170;
const FEATURE: usize = 15;
const HISTORY_ITEM: usize = 35;
const QUERY: usize = 45;
const ANSWER: usize = 130;
const VERDICT: usize = 80;
const LARGEST_TOOLKIT: usize = 6_000;

/// If no reply has to be asked for again, and every sample reaches the model check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProjectEstimate {
    requests: [usize; Stage::ALL.len()],
    pub prompt_tokens: u64,
    pub reply_tokens: u64,
}

impl ProjectEstimate {
    pub fn of(plan: &Plan) -> Self {
        let mut estimate = Self::default();
        let (mut feature_count, mut toolkit, mut platforms) = (1, 0, 0);
        for topic in &plan.scenarios {
            let (rivals, functions) = size(plan, topic);
            if topic.given.is_none() {
                estimate.add(Step::Platforms, 1, 0, rivals * PLATFORM);
                estimate.add(Step::Groups, 1, rivals * PLATFORM, plan.groups * QUERY);
                estimate.add(
                    Step::Apis,
                    plan.groups,
                    rivals * PLATFORM,
                    plan.apis * FUNCTION,
                );
            }
            let leaves = 4 + functions * 5 / 2;
            let batch = leaves.min(features::BATCH) * FEATURE;
            estimate.add(
                Step::Features,
                leaves.div_ceil(features::BATCH),
                2 * batch,
                batch,
            );
            feature_count += 4 + leaves / 6;
            toolkit += (functions * FUNCTION).min(LARGEST_TOOLKIT);
            platforms += rivals * PLATFORM;
        }
        let scenarios = plan.scenarios.len().max(1);
        let (toolkit, platforms) = (toolkit / scenarios, platforms / scenarios);
        let values = feature_count.min(people::BATCH) * FEATURE;
        estimate.add(Step::Clusters, 2 + feature_count / 15, values, values / 2);

        let mut parents = 1;
        for (layer, k) in (1..).zip(&plan.layers) {
            if layer == plan.layers.len() {
                estimate.add(
                    Step::People,
                    parents * feature_count.div_ceil(people::BATCH),
                    2 * values,
                    k * values,
                );
            } else {
                estimate.add(Step::Sketches, parents, values, k * 6 * HISTORY_ITEM);
            }
            parents = parents.saturating_mul(*k);
        }

        let pairs = plan.people() * scenarios.min(plan.queries);
        let per_visit = plan.queries.div_ceil(scenarios);
        let profile = feature_count.min(150) * FEATURE / 2 + plan.history_items * HISTORY_ITEM;
        estimate.add(
            Step::Behaviour,
            pairs,
            platforms + profile,
            plan.history_items * HISTORY_ITEM,
        );
        let batches = pairs * per_visit.div_ceil(queries::BATCH);
        estimate.add(
            Step::Queries,
            batches,
            platforms + toolkit + 2 * profile,
            per_visit.min(queries::BATCH) * QUERY,
        );
        estimate.add(
            Step::Answer,
            plan.samples(),
            platforms + toolkit + profile + QUERY,
            ANSWER,
        );
        estimate.add(
            Step::Verdict,
            plan.samples(),
            platforms + profile + FUNCTION + ANSWER,
            VERDICT,
        );
        estimate
    }

    pub fn requests(&self) -> usize {
        self.requests.iter().sum()
    }

    pub fn requests_in(&self, stage: Stage) -> usize {
        self.requests[stage as usize]
    }

    fn add(&mut self, step: Step, requests: usize, data: usize, reply: usize) {
        self.requests[step.stage() as usize] += requests;
        self.prompt_tokens +=
            requests as u64 * (estimate_tokens(step.default_prompt().len()) + data) as u64;
        self.reply_tokens += requests as u64 * reply as u64;
    }
}

/// How many platforms and functions a scenario has.
fn size(plan: &Plan, topic: &Topic) -> (usize, usize) {
    match &topic.given {
        Some(given) => (given.platforms.len(), given.functions.len()),
        None => (plan.platforms, plan.groups * plan.apis),
    }
}
