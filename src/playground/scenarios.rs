//! Following a typed query to the scenario that it belongs to.

use std::collections::HashSet;

use crate::dataset::{Dataset, Tool};
use crate::resolve::FunctionIndex;

/// Another scenario must fit this much better, so that the stage does not flicker while typing.
const SWITCH_MARGIN: f64 = 1.6;
const LEAST_SCORE: f64 = 2.0;
const MAX_SCENARIOS: usize = 50;

pub struct ScenarioGuide {
    index: FunctionIndex,
    functions: Vec<HashSet<String>>,
}

impl ScenarioGuide {
    pub fn new(dataset: &Dataset) -> Self {
        let tools_of =
            |scenario| dataset.tools(&dataset.samples[sample_for(dataset, None, scenario)]);
        let scenarios = 0..dataset.scenarios.len().min(MAX_SCENARIOS);
        let tools: Vec<Vec<Tool>> = scenarios
            .map(|it| tools_of(it).unwrap_or_default())
            .collect();
        Self {
            index: FunctionIndex::new(tools.iter().flatten()),
            functions: tools
                .iter()
                .map(|it| it.iter().map(|tool| tool.name.clone()).collect())
                .collect(),
        }
    }

    /// A scenario that clearly fits the query better than the current one.
    pub fn better_than(&self, current: usize, query: &str) -> Option<usize> {
        // The opening verb is left out: much can be booked, sent or cancelled.
        let (_, rest) = query.trim_start().split_once(' ')?;
        let scores = self.index.scores(rest);
        let best_of = |functions: &HashSet<String>| {
            let own = scores.iter().filter(|(name, _)| functions.contains(**name));
            own.map(|(_, score)| *score).fold(0.0, f64::max)
        };
        let needed = LEAST_SCORE.max(SWITCH_MARGIN * best_of(self.functions.get(current)?));
        let fits = self.functions.iter().map(best_of).enumerate();
        let (scenario, score) = fits.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (score > needed).then_some(scenario)
    }
}

/// The first sample of a scenario: the user's own, if they have one.
pub fn sample_for(dataset: &Dataset, user: Option<usize>, scenario: usize) -> usize {
    let samples = || dataset.samples.iter();
    let own = samples().position(|it| it.scenario == scenario && Some(it.user) == user);
    own.or_else(|| samples().position(|it| it.scenario == scenario))
        .unwrap_or(0)
}
