//! The feature tree that clustering makes.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Digest, Item, Made, check_text, plain};
use crate::tree::Side;

/// Every person has a name, whether or not an API asks for it.
pub const NAME_FEATURE: &str = "name";
/// What "tomorrow" and "where I am now" are worked out from.
pub const TIME_FEATURE: &str = "current_time";

/// A feature, or a group of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureDefinition {
    pub name: String,
    pub kind: Side,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureNode {
    pub made: Made<FeatureDefinition>,
    /// A group has children, and a feature has leaves.
    pub children: Vec<FeatureNode>,
    pub leaves: Vec<Leaf>,
}

/// A scenario's parameter or characteristic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    pub scenario: String,
    pub name: String,
    pub about: String,
    /// Those that have the parameter. None for a characteristic.
    pub functions: IndexSet<String>,
    pub choices: Vec<String>,
}

pub fn is_name(feature: &str) -> bool {
    matches!(plain(feature).as_str(), "name" | "fullname")
}

impl FeatureNode {
    pub(crate) fn new(value: FeatureDefinition) -> Self {
        let (id, origin) = Default::default();
        Made { id, value, origin }.into()
    }

    /// With its id in the list that it was made for.
    pub(crate) fn under(mut self, list: Digest) -> Self {
        self.made.id = list.child(plain(&self.made.name));
        self
    }

    pub fn root_list(root: Digest) -> Digest {
        root.child("/features")
    }

    pub fn is_group(&self) -> bool {
        !self.children.is_empty()
    }

    /// The nodes this many levels down, or the features where the tree ends sooner.
    pub fn cut(nodes: &[Self], depth: usize) -> Vec<&Self> {
        let below = nodes.iter().flat_map(|node| match depth.checked_sub(1) {
            Some(depth) if node.is_group() => Self::cut(&node.children, depth),
            _ => vec![node],
        });
        below.collect()
    }

    pub fn features(nodes: &[Self]) -> Vec<&Self> {
        Self::cut(nodes, usize::MAX)
    }

    /// These nodes and all below them.
    pub fn all(nodes: &[Self]) -> Vec<&Self> {
        let below = nodes.iter().flat_map(|it| Self::all(&it.children));
        nodes.iter().chain(below).collect()
    }

    /// Whether only other scenarios have a use for it.
    pub fn is_foreign_to(&self, scenario: &str) -> bool {
        !self.leaves.is_empty() && self.leaves.iter().all(|it| it.scenario != scenario)
    }

    /// As a dataset carries it.
    pub fn to_json(&self) -> Json {
        json!({
            "name": self.made.name,
            "kind": self.made.kind,
            "children": Json::from_iter(self.children.iter().map(Self::to_json)),
            "leaves": Json::from_iter(self.leaves.iter().flat_map(Leaf::to_json)),
        })
    }
}

impl From<Made<FeatureDefinition>> for FeatureNode {
    fn from(made: Made<FeatureDefinition>) -> Self {
        Self {
            made,
            children: Vec::new(),
            leaves: Vec::new(),
        }
    }
}

impl Leaf {
    pub fn is_parameter(&self) -> bool {
        !self.functions.is_empty()
    }

    /// One entry for each function that has the parameter, or one for the characteristic.
    fn to_json(&self) -> Vec<Json> {
        let Self { scenario, name, .. } = self;
        if !self.is_parameter() {
            return vec![json!({ "scenario": scenario, "characteristic": name })];
        }
        let entry = |it| json!({ "scenario": scenario, "function": it, "parameter": name });
        self.functions.iter().map(entry).collect()
    }

    /// What a prompt calls it. A characteristic may share its name with a parameter.
    pub fn key(&self) -> String {
        if self.is_parameter() {
            self.name.clone()
        } else {
            format!("platform {}", self.name)
        }
    }
}

impl Item for FeatureDefinition {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn check(&self) -> Result<(), String> {
        check_text("a feature’s name", &self.name, 60)?;
        let what = format!("the description of “{}”", self.name);
        check_text(&what, &self.description, 320)
    }
}
