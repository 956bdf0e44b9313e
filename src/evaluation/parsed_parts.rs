//! Profiles and tool lists that have been parsed, so that samples which share one do not parse it again.

use std::collections::HashMap;
use std::rc::Rc;

use crate::dataset::{Dataset, PartId, Profile, Sample, Tool};

/// Records that each have their own parts would otherwise fill the memory.
const MAX_KEPT: usize = 256;

#[derive(Default)]
pub struct ParsedParts {
    tools: HashMap<PartId, Vec<Tool>>,
    profiles: HashMap<PartId, Rc<Profile>>,
}

impl ParsedParts {
    pub fn tools(&mut self, dataset: &Dataset, sample: &Sample) -> &[Tool] {
        kept(&mut self.tools, sample.tools, || {
            dataset.tools(sample).unwrap_or_default()
        })
        .as_slice()
    }

    /// With all of its features in one section.
    pub fn profile(&mut self, dataset: &Dataset, sample: &Sample) -> Rc<Profile> {
        let parse = || {
            Rc::new(
                dataset
                    .profile(sample)
                    .unwrap_or_default()
                    .with_one_section(),
            )
        };
        Rc::clone(kept(&mut self.profiles, sample.profile, parse))
    }
}

fn kept<T>(known: &mut HashMap<PartId, T>, id: PartId, parse: impl FnOnce() -> T) -> &T {
    if known.len() > MAX_KEPT {
        known.clear();
    }
    known.entry(id).or_insert_with(parse)
}
