//! Stage 2: parameters and characteristics merge, bottom up, into the features of a user.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::merges::{MAX_ABOUT_CHARACTERS, absorb, read_features, read_groups};
use crate::call::Value;
use crate::synthesis::domain::{
    Digest, FeatureDefinition, FeatureNode, ItemOrigin, Leaf, NAME_FEATURE, Scenario, is_name,
    schema,
};
use crate::synthesis::engine::{Planner, Unit, UnitSpec, listed};
use crate::synthesis::project::Step;
use crate::tree::Side;
use crate::wording::shortened;

/// Leaves or nodes in one request.
pub const BATCH: usize = 40;
/// Merging stops once a side of the tree has no more nodes than this.
const FEW: usize = 3;

impl Planner<'_> {
    /// The children of the feature tree's root.
    pub fn features(&mut self, scenarios: &[Arc<Scenario>]) -> Vec<FeatureNode> {
        let list = FeatureNode::root_list(self.project.root());
        let mark = self.units.len();
        let mut features = Vec::new();
        for scenario in scenarios.iter().filter(|it| it.is_usable()) {
            for (index, leaves) in leaves(scenario).chunks(BATCH).enumerate() {
                let slot = scenario.topic.id.child("leaves").numbered(index);
                let must_wait = self.is_open_since(mark);
                for node in self.merge_leaves(slot, scenario, leaves, &features, must_wait) {
                    absorb(&mut features, node.under(list));
                }
            }
        }
        if features.is_empty() && !self.units[mark..].iter().any(Unit::is_done) {
            return features;
        }
        let is_own_name = |it: &FeatureNode| it.made.kind == Side::Basic && is_name(&it.made.name);
        if !features.iter().any(is_own_name) {
            let name = FeatureDefinition {
                name: NAME_FEATURE.to_owned(),
                kind: Side::Basic,
                description: "The person’s full name.".to_owned(),
            };
            absorb(&mut features, FeatureNode::new(name).under(list));
        }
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
        self.with_edits(list, top)
    }

    fn merge_leaves(
        &mut self,
        slot: Digest,
        scenario: &Scenario,
        leaves: &[Leaf],
        known: &[FeatureNode],
        must_wait: bool,
    ) -> Vec<FeatureNode> {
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
            slot,
            // What a leaf is called decides where it goes, so rewording it changes nothing.
            inputs: vec![("leaf_names", keys.join("\n").into()), self.language()],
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
        let nodes = self.ask(question, |reply, flaws| read_features(reply, leaves, flaws));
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
