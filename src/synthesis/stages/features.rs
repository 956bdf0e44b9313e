//! Stage 2: parameters and characteristics merge, bottom up, into the features of a user.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::call::Value;
use crate::synthesis::feature::{Feature, FeatureNode, Leaf, NAME_FEATURE, is_name};
use crate::synthesis::item::{Item, Made, Origin, listed};
use crate::synthesis::reply::{Flaws, plain};
use crate::synthesis::scenario::Scenario;
use crate::synthesis::unit::{Planner, Question};
use crate::synthesis::{Digest, Step, schema};
use crate::tree::Side;
use crate::wording::shortened;

/// Leaves or nodes in one request.
pub const BATCH: usize = 40;
/// Merging stops once a side of the tree has no more nodes than this.
const FEW: usize = 3;
const MAX_ABOUT_CHARACTERS: usize = 300;

#[derive(Deserialize)]
struct FeaturesReply {
    features: Vec<Merge>,
    #[serde(default)]
    unrelated: Vec<String>,
}

#[derive(Deserialize)]
struct GroupsReply {
    groups: Vec<Merge>,
}

/// A new parent, and the names of its children.
#[derive(Deserialize)]
struct Merge {
    name: String,
    kind: Option<Side>,
    description: String,
    members: Vec<String>,
}

/// Hands out each child once, and notes what a reply invents, doubles or drops.
struct Pool<T> {
    children: IndexMap<String, Option<T>>,
}

impl Planner<'_> {
    /// The children of the feature tree's root.
    pub fn features(&mut self, scenarios: &[Arc<Scenario>]) -> Vec<FeatureNode> {
        let (list, mark) = (
            FeatureNode::root_list(self.project.root()),
            self.units.len(),
        );
        let mut features = Vec::new();
        for scenario in scenarios.iter().filter(|it| it.is_usable()) {
            for (index, leaves) in leaves(scenario).chunks(BATCH).enumerate() {
                let slot = scenario.topic.id.child("leaves").numbered(index);
                let batch =
                    self.merge_leaves(slot, scenario, leaves, &features, self.is_open_since(mark));
                batch
                    .into_iter()
                    .for_each(|node| absorb(&mut features, node.under(list)));
            }
        }
        if features.is_empty()
            && self.units[mark..]
                .iter()
                .all(|it| it.is_open() || it.fault().is_some())
        {
            return features;
        }
        if !features
            .iter()
            .any(|it| it.made.kind == Side::Basic && is_name(&it.made.name))
        {
            let name = Feature {
                name: NAME_FEATURE.to_owned(),
                kind: Side::Basic,
                description: "The person’s full name.".to_owned(),
            };
            absorb(
                &mut features,
                FeatureNode::new(name, Origin::default()).under(list),
            );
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
        let question = Question {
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
                merged
                    .unwrap_or_else(|| batch.to_vec())
                    .into_iter()
                    .for_each(|it| absorb(&mut parents, it));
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
        let question = Question {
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
    let mut leaves: IndexMap<String, Leaf> = IndexMap::new();
    for (tool, parameter) in scenario
        .tools()
        .flat_map(|tool| tool.parameters.iter().map(move |it| (tool, it)))
    {
        let leaf = leaves
            .entry(parameter.name.clone())
            .or_insert_with(|| Leaf {
                scenario: scenario.name().to_owned(),
                name: parameter.name.clone(),
                about: format!("parameter. {}", parameter.description),
                functions: IndexSet::new(),
                choices: parameter.choices.iter().map(Value::to_plain_text).collect(),
            });
        leaf.functions.insert(tool.name.clone());
    }
    leaves.sort_keys();
    let rivals = || scenario.platforms.iter();
    let characteristics: IndexSet<&String> = rivals().flat_map(|it| it.profile.keys()).collect();
    let characteristics = characteristics.into_iter().map(|name| Leaf {
        scenario: scenario.name().to_owned(),
        name: name.clone(),
        about: format!(
            "characteristic. {}",
            Vec::from_iter(rivals().filter_map(|it| it.profile.get(name).cloned())).join(" / ")
        ),
        functions: IndexSet::new(),
        choices: Vec::new(),
    });
    leaves.into_values().chain(characteristics).collect()
}

fn line(name: &str, about: &str) -> String {
    format!(
        "- {}: {}",
        Json::from(name),
        shortened(about, MAX_ABOUT_CHARACTERS)
    )
}

fn read_features(
    reply: FeaturesReply,
    leaves: &[Leaf],
    flaws: &mut Flaws,
) -> Result<Vec<FeatureNode>, String> {
    let mut pool = Pool::new(leaves.iter().map(|it| (it.key(), it.clone())));
    let mut features = Vec::new();
    for merge in reply.features {
        let (feature, members) = merge.split(None)?;
        let leaves = pool.take(&members, flaws);
        if !leaves.is_empty() {
            absorb(
                &mut features,
                FeatureNode {
                    leaves,
                    ..FeatureNode::new(feature, Origin::default())
                },
            );
        }
    }
    let (parameters, characteristics): (Vec<_>, Vec<_>) = pool
        .take(&reply.unrelated, flaws)
        .into_iter()
        .partition(Leaf::is_parameter);
    if features.is_empty() && parameters.is_empty() {
        return Err("it places none of the leaves".to_owned());
    }
    characteristics.iter().for_each(|it| {
        flaws.note(format!(
            "the characteristic “{}” is under no feature",
            it.key()
        ))
    });
    // A dropped leaf becomes a feature of its own.
    for leaf in pool.rest(flaws).into_iter().chain(characteristics) {
        let kind = if leaf.is_parameter() {
            Side::Basic
        } else {
            Side::Implicit
        };
        let feature = Feature {
            name: leaf.name.clone(),
            kind,
            description: shortened(&leaf.about, MAX_ABOUT_CHARACTERS),
        };
        absorb(
            &mut features,
            FeatureNode {
                leaves: vec![leaf],
                ..FeatureNode::new(feature, Origin::default())
            },
        );
    }
    Ok(features)
}

/// The new groups, and the nodes that move up a level as they are.
fn read_groups(
    reply: GroupsReply,
    side: Side,
    nodes: &[FeatureNode],
    flaws: &mut Flaws,
) -> Result<(Vec<FeatureNode>, Vec<FeatureNode>), String> {
    let mut pool = Pool::new(nodes.iter().map(|it| (it.made.name.clone(), it.clone())));
    let (mut groups, mut alone) = (Vec::new(), Vec::new());
    for merge in reply.groups {
        let (group, members) = merge.split(Some(side))?;
        match pool.take(&members, flaws) {
            children if children.len() < 2 => alone.extend(children),
            children => absorb(
                &mut groups,
                FeatureNode {
                    children,
                    ..FeatureNode::new(group, Origin::default())
                },
            ),
        }
    }
    if groups.is_empty() {
        flaws.note("it merges nothing, so the tree does not shrink");
    }
    alone.extend(pool.rest(flaws));
    Ok((groups, alone))
}

/// Adds a node, or merges it into the one that has its name.
fn absorb(nodes: &mut Vec<FeatureNode>, node: FeatureNode) {
    let name = plain(&node.made.name);
    match nodes
        .iter_mut()
        .find(|it| it.is_group() == node.is_group() && plain(&it.made.name) == name)
    {
        Some(twin) => {
            twin.leaves.extend(node.leaves);
            twin.children.extend(node.children);
            twin.made.origin.slots.extend(node.made.origin.slots);
            twin.made.origin.is_stale |= node.made.origin.is_stale;
        }
        None => nodes.push(node),
    }
}

fn with_origin(nodes: Vec<FeatureNode>, origin: &Origin) -> Vec<FeatureNode> {
    let stamped = |node: FeatureNode| FeatureNode {
        made: Made {
            origin: origin.clone(),
            ..node.made
        },
        ..node
    };
    nodes.into_iter().map(stamped).collect()
}

impl Merge {
    fn split(self, side: Option<Side>) -> Result<(Feature, Vec<String>), String> {
        let kind = side
            .or(self.kind)
            .ok_or(format!("“{}” has no kind", self.name))?;
        let feature = Feature {
            name: self.name,
            kind,
            description: self.description,
        };
        Ok((feature.checked()?, self.members))
    }
}

impl<T> Pool<T> {
    fn new(children: impl Iterator<Item = (String, T)>) -> Self {
        let mut pool = IndexMap::new();
        for (name, child) in children {
            let name = crate::wording::unique(&name, |it| pool.contains_key(it));
            pool.insert(name, Some(child));
        }
        Self { children: pool }
    }

    fn take(&mut self, names: &[String], flaws: &mut Flaws) -> Vec<T> {
        let mut taken = Vec::new();
        for name in names {
            match self.children.get_mut(name).map(Option::take) {
                Some(Some(child)) => taken.push(child),
                Some(None) => flaws.note(format!("“{name}” is placed twice")),
                None => flaws.note(format!("“{name}” is not in the list")),
            }
        }
        taken
    }

    fn rest(self, flaws: &mut Flaws) -> Vec<T> {
        let left = self.children.into_iter().filter_map(|(name, child)| {
            child.inspect(|_| flaws.note(format!("“{name}” is left out")))
        });
        left.collect()
    }
}
