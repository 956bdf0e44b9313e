//! The people that synthesis makes up.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Digest, FeatureNode, Item, Made, check_text, is_name, plain};
use crate::tree::Side;

pub type Values = IndexMap<String, Json>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Persona {
    pub basic_features: Values,
    pub implicit_features: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub made: Made<Persona>,
    /// The sketches above them, from the top, each with its number among its siblings.
    pub lineage: Vec<(usize, Values)>,
    /// The slots of the units that wrote those sketches.
    pub sketched_in: Vec<Digest>,
    /// Their place among all people, which nobody else's coming or going changes.
    pub number: usize,
    /// Features that were added or edited, and whose value for them is yet to be written.
    pub(crate) awaited: Vec<(String, Side)>,
}

pub fn as_text(value: &Json) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

impl Person {
    /// Where people whom the user adds are listed.
    pub fn list(root: Digest) -> Digest {
        root.child("/people")
    }
}

impl Persona {
    pub fn new(values: Values, features: &[&FeatureNode]) -> Self {
        let is_basic = |name: &String| {
            features
                .iter()
                .any(|it| it.made.name == *name && it.made.kind == Side::Basic)
        };
        let (basic_features, implicit_features) =
            values.into_iter().partition(|(name, _)| is_basic(name));
        Self {
            basic_features,
            implicit_features,
        }
    }

    pub fn side(&mut self, side: Side) -> &mut Values {
        match side {
            Side::Basic => &mut self.basic_features,
            Side::Implicit => &mut self.implicit_features,
        }
    }

    pub fn has(&self, feature: &str) -> bool {
        self.basic_features.contains_key(feature) || self.implicit_features.contains_key(feature)
    }

    /// The implicit feature that a text gives away, by its name or its wording.
    pub fn leak_in(&self, text: &str) -> Option<&str> {
        /// Shorter wording, such as "high", occurs by chance.
        const LEAST_TELLING_BYTES: usize = 16;
        let plain_text = plain(text);
        let leaked = self.implicit_features.iter().find(|(name, value)| {
            let wording = plain(&as_text(value));
            name.contains('_') && text.contains(*name)
                || wording.len() >= LEAST_TELLING_BYTES && plain_text.contains(&wording)
        });
        leaked.map(|(name, _)| name.as_str())
    }
}

impl Item for Persona {
    fn name(&self) -> String {
        identity(&self.basic_features)
    }

    fn check(&self) -> Result<(), String> {
        check_text("the person’s name", &self.name(), 10_000)?;
        let mut implicit = self.implicit_features.keys();
        match implicit.find(|it| self.basic_features.contains_key(*it)) {
            Some(name) => Err(format!("“{name}” is both basic and implicit")),
            None => Ok(()),
        }
    }
}

/// What tells one set of values from another: its name, or else all of it.
pub fn identity(values: &Values) -> String {
    let name = values.iter().find(|(key, _)| is_name(key));
    name.map_or_else(|| all_values(values), |(_, it)| as_text(it))
}

pub fn all_values(values: &Values) -> String {
    values.values().map(as_text).join(" ")
}
