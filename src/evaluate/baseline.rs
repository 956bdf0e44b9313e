//! The rule-based resolver as the model of a run.

use std::collections::HashMap;

use super::{Condition, Reply};
use crate::dataset::{Dataset, PartId, Profile};
use crate::resolve::Resolver;

/// Answers samples, indexing each set of platforms and tools once.
#[derive(Default)]
pub struct Baseline(HashMap<(PartId, PartId), Resolver>);

impl Baseline {
    pub fn reply(&mut self, dataset: &Dataset, index: usize, condition: Condition) -> Reply {
        let sample = &dataset.samples[index];
        let resolver = self.0.entry((sample.platforms, sample.tools));
        let resolver = resolver.or_insert_with(|| Resolver::for_sample(dataset, sample));
        let profile = Profile::read(&condition.profile(dataset, index))
            .unwrap_or_default()
            .with_one_section();
        Reply::from_text(
            resolver
                .resolve(&sample.query, &profile)
                .answer
                .invocation()
                .to_string(),
        )
    }
}
