//! Every platform and tool that a dataset's records mention, by scenario.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::dataset::{Dataset, Platform, Tool};

pub struct Catalogue {
    scenarios: Vec<Offer>,
}

#[derive(Default)]
struct Offer {
    platforms: IndexMap<String, Platform>,
    /// By name and platform.
    tools: IndexMap<(String, Option<String>), Tool>,
}

impl Catalogue {
    pub fn new(dataset: &Dataset) -> Self {
        let mut scenarios: Vec<Offer> =
            dataset.scenarios.iter().map(|_| Offer::default()).collect();
        let mut seen = HashSet::new();
        for sample in dataset
            .samples
            .iter()
            .filter(|it| seen.insert((it.scenario, it.platforms, it.tools)))
        {
            let offer = &mut scenarios[sample.scenario];
            dataset
                .platforms(sample)
                .into_iter()
                .flatten()
                .for_each(|it| offer.add_platform(it));
            dataset
                .tools(sample)
                .into_iter()
                .flatten()
                .for_each(|it| offer.add_tool(it));
        }
        // What answers use counts too, so that records of an unknown shape still give a tree.
        for sample in &dataset.samples {
            let (offer, platform) = (&mut scenarios[sample.scenario], &sample.answer.platform);
            offer.add_platform(Platform {
                name: platform.clone(),
                characteristics: IndexMap::new(),
            });
            for call in &sample.answer.calls {
                if !offer.tools.contains_key(&(call.function.clone(), None)) {
                    offer.add_tool(Tool {
                        name: call.function.clone(),
                        description: "Known only from the answers.".to_owned(),
                        platform: Some(platform.clone()),
                        parameters: Vec::new(),
                        schema: None,
                    });
                }
            }
        }
        Self { scenarios }
    }

    pub fn platforms(&self, scenario: usize) -> impl Iterator<Item = &Platform> {
        self.scenarios[scenario].platforms.values()
    }

    pub fn all_tools(&self, scenario: usize) -> impl Iterator<Item = &Tool> {
        self.scenarios[scenario].tools.values()
    }

    /// One tool for each name.
    pub fn tools(&self, scenario: usize, platform: &str) -> Vec<&Tool> {
        let mut names = HashSet::new();
        self.all_tools(scenario)
            .filter(|tool| tool.is_offered_by(platform) && names.insert(&tool.name))
            .collect()
    }
}

impl Offer {
    fn add_platform(&mut self, platform: Platform) {
        self.platforms
            .entry(platform.name.clone())
            .or_insert(platform);
    }

    fn add_tool(&mut self, tool: Tool) {
        self.tools
            .entry((tool.name.clone(), tool.platform.clone()))
            .or_insert(tool);
    }
}
