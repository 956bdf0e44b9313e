//! Stage 2: parameters and characteristics merge, bottom up, into the features of a user.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::merges::{FeaturesReply, MAX_ABOUT_CHARACTERS, absorb, read_features, read_groups};
use crate::call::Value;
use crate::language::shortened;
use crate::synthesis::domain::{
    Digest, FeatureDefinition, FeatureNode, Item, ItemOrigin, Leaf, Made, NAME_FEATURE, Scenario,
    TIME_FEATURE, is_name, schema,
};
use crate::synthesis::engine::{Planner, Unit, UnitSpec, listed};
use crate::synthesis::project::Step;
use crate::tree::Side;

/// Leaves or nodes in one request.
pub const BATCH: usize = 40;
/// Merging stops once a side of the tree has no more nodes than this.
const FEW: usize = 3;

struct LeafBatch<'a> {
    slot: Digest,
    /// As they were first asked. An edit may have taken some away since.
    keys: &'a [String],
    all: &'a [Leaf],
}

impl Planner<'_> {
    /// The children of the feature tree's root.
    pub fn features(&mut self, scenarios: &[Arc<Scenario>]) -> Vec<FeatureNode> {
        let list = FeatureNode::root_list(self.project.root());
        let mark = self.units.len();
        let mut features = Vec::new();
        let usable = Vec::from_iter(scenarios.iter().filter(|it| it.is_usable()));
        for scenario in &usable {
            let leaves = leaves(scenario);
            for (slot, keys) in self.leaf_batches(scenario) {
                let must_wait = self.is_open_since(mark);
                let batch = LeafBatch {
                    slot,
                    keys: &keys,
                    all: &leaves,
                };
                for node in self.merge_leaves(scenario, &batch, &features, must_wait) {
                    absorb(&mut features, node.under(list));
                }
            }
        }
        // Tools with no parameters give no leaves, and still need people.
        let asked = &self.units[mark..];
        let has_begun = asked.iter().any(Unit::is_done) || asked.is_empty() && !usable.is_empty();
        if features.is_empty() && !has_begun {
            return features;
        }
        self.add_built_in(list, &mut features);
        let must_wait = self.is_open_since(mark);
        let (basic, implicit) = features
            .into_iter()
            .partition(|it| it.made.kind == Side::Basic);
        let top = [(Side::Basic, basic), (Side::Implicit, implicit)];
        let top = top.into_iter().flat_map(|(side, nodes)| {
            self.merge_upwards(list.child(side.word()), side, nodes, must_wait)
        });
        let top = top.collect();
        // Edits come last, so that they make no clustering stale.
        let mut top = self.with_edits(list, top);
        top.extend(self.dropped_by_the_model(list, &top));
        top
    }

    /// The slot and the leaves of each request for a scenario's features.
    pub fn leaf_batches(&self, scenario: &Scenario) -> Vec<(Digest, Vec<String>)> {
        let answered = self.project.edits.leaf_batches.get(&scenario.topic.id);
        let mut batches = answered.cloned().unwrap_or_default();
        let mut new = Vec::from_iter(leaves(scenario).iter().map(Leaf::key));
        new.retain(|key| !batches.iter().any(|it| it.contains(key)));
        batches.extend(new.chunks(BATCH).map(<[_]>::to_vec));
        let slots = (0..).map(|index| scenario.topic.id.child("leaves").numbered(index));
        slots.zip(batches).collect()
    }

    fn add_built_in(&self, list: Digest, features: &mut Vec<FeatureNode>) {
        let is_own_name = |it: &FeatureNode| it.made.kind == Side::Basic && is_name(&it.made.name);
        let name = (NAME_FEATURE, "The person’s full name.");
        let time = (
            TIME_FEATURE,
            "The weekday, date and time at which the person is asking, in the form Tuesday 2027-03-16 18:40.",
        );
        let name = (!features.iter().any(is_own_name)).then_some(name);
        for (name, description) in name
            .into_iter()
            .chain(self.project.is_cued().then_some(time))
        {
            let feature = FeatureDefinition {
                name: name.to_owned(),
                kind: Side::Basic,
                description: description.to_owned(),
            };
            absorb(features, FeatureNode::new(feature).under(list));
        }
    }

    /// The features that the user has edited or added, and that a newer clustering lacks.
    fn dropped_by_the_model(&self, list: Digest, tree: &[FeatureNode]) -> Vec<FeatureNode> {
        let features = FeatureNode::features(tree);
        let pins = self.project.edits.pins.get(&list).into_iter().flatten();
        let pinned = pins.filter_map(|(id, pin)| {
            let value = FeatureDefinition::from_json(&pin.value).ok()?;
            let mut made = Made {
                id: *id,
                value,
                origin: ItemOrigin::default(),
            };
            self.apply_edits(&mut made).then_some(made)
        });
        let is_there = |made: &Made<FeatureDefinition>| {
            features
                .iter()
                .any(|it| it.made.id == made.id || it.made.name == made.name)
        };
        pinned
            .filter(|it| !is_there(it))
            .map(FeatureNode::from)
            .collect()
    }

    fn merge_leaves(
        &mut self,
        scenario: &Scenario,
        batch: &LeafBatch<'_>,
        known: &[FeatureNode],
        must_wait: bool,
    ) -> Vec<FeatureNode> {
        let present = batch
            .keys
            .iter()
            .filter_map(|key| batch.all.iter().find(|it| it.key() == *key));
        let leaves = &Vec::from_iter(present.cloned());
        if leaves.is_empty() {
            return Vec::new();
        }
        let lines = leaves.iter().map(|it| line(&it.key(), &it.about));
        let known: Vec<String> = known
            .iter()
            .map(|it| format!("{} ({})", it.made.name, it.made.kind.word()))
            .collect();
        let keys: Vec<String> = leaves.iter().map(Leaf::key).collect();
        let members = || schema::list(schema::one_of(keys.iter().map(String::as_str)));
        let feature = schema::object([
            ("name", schema::text()),
            ("kind", schema::one_of(["basic", "implicit"])),
            ("description", schema::text()),
            ("members", members()),
        ]);
        let question = UnitSpec {
            step: Step::Features,
            subject: scenario.name().into(),
            slot: batch.slot,
            // What a leaf is called decides where it goes, so rewording it changes nothing.
            inputs: vec![
                ("leaf_names", batch.keys.join("\n").into()),
                self.language(),
            ],
            context: vec![
                ("scenario", scenario.name().into()),
                ("leaves", Vec::from_iter(lines).join("\n").into()),
                ("taken", listed(&known)),
            ],
            schema: schema::object([
                ("features", schema::list(feature)),
                ("unrelated", members()),
            ])
            .into(),
            must_wait,
        };
        let mark = self.units.len();
        let allows_bare = self.project.is_cued();
        let nodes = self.ask(question, |reply: FeaturesReply, flaws| {
            let is_gone = |key: &String| batch.keys.contains(key) && !keys.contains(key);
            read_features(reply.without(is_gone), leaves, allows_bare, flaws)
        });
        with_origin(nodes.unwrap_or_default(), &self.origin_since(mark))
    }

    fn merge_upwards(
        &mut self,
        mut level: Digest,
        side: Side,
        mut nodes: Vec<FeatureNode>,
        must_wait: bool,
    ) -> Vec<FeatureNode> {
        let mark = self.units.len();
        while nodes.len() > FEW {
            level = level.child("above");
            let must_wait = must_wait || self.is_open_since(mark);
            let mut parents = Vec::new();
            for (index, batch) in nodes.chunks(BATCH).enumerate() {
                let merged = self.merge_nodes(level, index, side, batch, must_wait);
                for node in merged.unwrap_or_else(|| batch.to_vec()) {
                    absorb(&mut parents, node);
                }
            }
            if parents.len() == nodes.len() {
                break;
            }
            nodes = parents;
        }
        nodes
    }

    fn merge_nodes(
        &mut self,
        level: Digest,
        batch: usize,
        side: Side,
        nodes: &[FeatureNode],
        must_wait: bool,
    ) -> Option<Vec<FeatureNode>> {
        if nodes.len() <= FEW {
            return None;
        }
        let lines = nodes
            .iter()
            .map(|it| line(&it.made.name, &it.made.description));
        let members = schema::list(schema::one_of(nodes.iter().map(|it| it.made.name.as_str())));
        let group = schema::object([
            ("name", schema::text()),
            ("description", schema::text()),
            ("members", members),
        ]);
        let question = UnitSpec {
            step: Step::Clusters,
            subject: format!("{} {}", nodes.len(), side.word()).into(),
            slot: level.numbered(batch),
            inputs: vec![
                ("kind", side.word().into()),
                ("nodes", Vec::from_iter(lines).join("\n").into()),
                ("count", nodes.len().div_ceil(4).max(FEW).into()),
                self.language(),
            ],
            context: Vec::new(),
            schema: schema::object([("groups", schema::list(group))]).into(),
            must_wait,
        };
        let mark = self.units.len();
        let (groups, left) = self.ask(question, |reply, flaws| {
            read_groups(reply, side, nodes, flaws)
        })?;
        let groups = with_origin(groups, &self.origin_since(mark))
            .into_iter()
            .map(|it| it.under(level));
        Some(groups.chain(left).collect())
    }

    fn with_edits(&self, list: Digest, mut nodes: Vec<FeatureNode>) -> Vec<FeatureNode> {
        nodes.extend(self.added(list).map(FeatureNode::from));
        nodes.retain_mut(|node| {
            let was_group = node.is_group();
            node.children = self.with_edits(node.made.id, std::mem::take(&mut node.children));
            self.apply_edits(&mut node.made) && node.is_group() == was_group
        });
        nodes
    }
}

/// One leaf for each parameter name, and one for each characteristic.
fn leaves(scenario: &Scenario) -> Vec<Leaf> {
    let mut leaves: BTreeMap<&str, Leaf> = BTreeMap::new();
    for tool in scenario.tools() {
        for parameter in &tool.parameters {
            let leaf = leaves.entry(&parameter.name).or_insert_with(|| Leaf {
                scenario: scenario.name().to_owned(),
                name: parameter.name.clone(),
                about: format!("parameter. {}", parameter.description),
                functions: IndexSet::new(),
                choices: parameter.choices.iter().map(Value::to_plain_text).collect(),
            });
            leaf.functions.insert(tool.name.clone());
        }
    }
    let mut values: IndexMap<&String, Vec<&str>> = IndexMap::new();
    for (name, value) in scenario.platforms.iter().flat_map(|it| &it.characteristics) {
        values.entry(name).or_default().push(value);
    }
    let characteristics = values.into_iter().map(|(name, values)| Leaf {
        scenario: scenario.name().to_owned(),
        name: name.clone(),
        about: format!("characteristic. {}", values.join(" / ")),
        functions: IndexSet::new(),
        choices: Vec::new(),
    });
    leaves.into_values().chain(characteristics).collect()
}

fn line(name: &str, about: &str) -> String {
    let about = shortened(about, MAX_ABOUT_CHARACTERS);
    format!("- {}: {about}", Json::from(name))
}

fn with_origin(mut nodes: Vec<FeatureNode>, origin: &ItemOrigin) -> Vec<FeatureNode> {
    for node in &mut nodes {
        node.made.origin = origin.clone();
    }
    nodes
}
