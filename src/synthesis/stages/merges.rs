//! Reading a clustering, and mending one that drops, invents or doubles a member.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::language::{shortened, unique};
use crate::synthesis::domain::{FeatureDefinition, FeatureNode, Item, Leaf, plain};
use crate::synthesis::engine::Flaws;
use crate::tree::Side;

pub const MAX_ABOUT_CHARACTERS: usize = 300;

#[derive(Deserialize)]
pub struct FeaturesReply {
    features: Vec<Merge>,
    #[serde(default)]
    unrelated: Vec<String>,
}

#[derive(Deserialize)]
pub struct ClustersReply {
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

impl FeaturesReply {
    /// Without some leaves, and without the features that had only those.
    pub fn without(mut self, is_gone: impl Fn(&String) -> bool) -> Self {
        self.unrelated.retain(|it| !is_gone(it));
        self.features.retain_mut(|feature| {
            let had_none = feature.members.is_empty();
            feature.members.retain(|it| !is_gone(it));
            had_none || !feature.members.is_empty()
        });
        self
    }
}

/// With `allows_bare`, a basic feature may have no leaf, as a second address or working hours do.
pub fn read_features(
    reply: FeaturesReply,
    leaves: &[Leaf],
    allows_bare: bool,
    flaws: &mut Flaws,
) -> Result<Vec<FeatureNode>, String> {
    let mut pool = Pool::new(leaves.iter().map(|it| (it.key(), it.clone())));
    let mut features = Vec::new();
    for merge in reply.features {
        let (mut feature, members) = merge.split(None)?;
        feature.leaves = pool.take(&members, flaws);
        let is_bare = members.is_empty() && feature.made.kind == Side::Basic;
        if !feature.leaves.is_empty() || allows_bare && is_bare {
            absorb(&mut features, feature);
        }
    }
    let (parameters, characteristics): (Vec<_>, Vec<_>) = pool
        .take(&reply.unrelated, flaws)
        .into_iter()
        .partition(Leaf::is_parameter);
    if features.is_empty() && parameters.is_empty() {
        return Err("it places none of the leaves".to_owned());
    }
    for key in characteristics.iter().map(Leaf::key) {
        flaws.note(format!("the characteristic “{key}” is under no feature"));
    }
    // A dropped leaf becomes a feature of its own.
    for leaf in pool.rest(flaws).into_iter().chain(characteristics) {
        let kind = if leaf.is_parameter() {
            Side::Basic
        } else {
            Side::Implicit
        };
        let mut feature = FeatureNode::new(FeatureDefinition {
            name: leaf.name.clone(),
            kind,
            description: shortened(&leaf.about, MAX_ABOUT_CHARACTERS),
        });
        feature.leaves.push(leaf);
        absorb(&mut features, feature);
    }
    Ok(features)
}

/// The new groups, and the nodes that move up a level as they are.
pub fn read_groups(
    reply: ClustersReply,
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
            children => absorb(&mut groups, FeatureNode { children, ..group }),
        }
    }
    if groups.is_empty() {
        flaws.note("it merges nothing, so the tree does not shrink");
    }
    alone.extend(pool.rest(flaws));
    Ok((groups, alone))
}

/// Adds a node, or merges it into the one that has its name.
pub fn absorb(nodes: &mut Vec<FeatureNode>, node: FeatureNode) {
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

impl Merge {
    fn split(self, side: Option<Side>) -> Result<(FeatureNode, Vec<String>), String> {
        let kind = side
            .or(self.kind)
            .ok_or(format!("“{}” has no kind", self.name))?;
        let feature = FeatureDefinition {
            name: self.name,
            kind,
            description: self.description,
        };
        Ok((FeatureNode::new(feature.checked()?), self.members))
    }
}

impl<T> Pool<T> {
    fn new(children: impl Iterator<Item = (String, T)>) -> Self {
        let mut pool = IndexMap::new();
        for (name, child) in children {
            let name = unique(&name, |it| pool.contains_key(it));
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
