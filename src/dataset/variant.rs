//! Samples with changes, and datasets made of them.

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::{Dataset, Origin, Part, PartId, Sample, Summary, User, short_id};

/// A sample that holds its own parts, so that they can be replaced.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its ids of parts are out of use.
    pub sample: Sample,
    pub profile: Arc<Part>,
    pub platforms: Arc<Part>,
    pub tools: Arc<Part>,
}

impl Dataset {
    /// With no change yet.
    pub fn variant(&self, index: usize) -> Variant {
        let sample = self.samples[index].clone();
        let [profile, platforms, tools] =
            [sample.profile, sample.platforms, sample.tools].map(|it| Arc::clone(self.part(it)));
        Variant {
            sample,
            profile,
            platforms,
            tools,
        }
    }

    /// A dataset of variants of this one's samples, with which it shares all that is unchanged.
    /// `None` if there is no variant.
    pub fn derive(&self, name: String, origin: Origin, variants: Vec<Variant>) -> Option<Self> {
        let mut parts = IndexMap::new();
        let mut share =
            |part: &Arc<Part>| PartId(parts.insert_full(Arc::as_ptr(part), Arc::clone(part)).0);
        let [mut splits, mut scenarios, mut users] = [(); 3].map(|()| IndexSet::new());
        let samples = variants.iter().enumerate().map(|(position, it)| Sample {
            position,
            split: splits.insert_full(it.sample.split).0,
            scenario: scenarios.insert_full(it.sample.scenario).0,
            user: users.insert_full(it.sample.user).0,
            profile: share(&it.profile),
            platforms: share(&it.platforms),
            tools: share(&it.tools),
            ..it.sample.clone()
        });
        let samples = Vec::from_iter(samples);
        let mut keep = |part: Option<PartId>| part.map(|it| share(self.part(it)));
        let users = users.into_iter().map(|it| &self.users[it]).map(|it| User {
            name: it.name.clone(),
            implicit_features: keep(it.implicit_features),
            whole_profile: keep(it.whole_profile),
        });
        let users = users.collect();
        let [api_groups, feature_tree] = [self.api_groups, self.feature_tree].map(keep);
        let mut content = format!(
            "{}{}",
            self.summary.id,
            serde_json::to_string(&samples).ok()?
        );
        content.extend(parts.values().map(|it| short_id(it.json())));
        let names = |kept: IndexSet<usize>, all: &[String]| {
            Vec::from_iter(kept.into_iter().map(|it| all[it].clone()))
        };
        (!samples.is_empty()).then(|| Self {
            summary: Summary {
                id: short_id(&content).into(),
                name,
                origin,
                samples: samples.len(),
                note: String::new(),
            },
            splits: names(splits, &self.splits),
            scenarios: names(scenarios, &self.scenarios),
            users,
            samples,
            bad_records: Vec::new(),
            api_groups,
            feature_tree,
            parts: parts.into_values().collect(),
            expects_only_calls: OnceLock::new(),
            edits: Arc::default(),
            original: None,
        })
    }
}
