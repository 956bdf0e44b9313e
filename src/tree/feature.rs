//! The feature tree: the dataset's own, or else one derived from its records.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

use super::{Branch, Catalogue, ParameterKey, ParameterUsage, Side, Subject, Tree, grouping};
use crate::call::Value;
use crate::dataset::{Dataset, Sample};

/// A feature tree as a dataset carries it. A node with no children is a feature.
#[derive(Deserialize)]
struct Carried {
    name: String,
    kind: Option<Side>,
    #[serde(default)]
    children: Vec<Carried>,
    #[serde(default)]
    leaves: Vec<CarriedLeaf>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CarriedLeaf {
    Parameter {
        scenario: String,
        function: String,
        parameter: String,
    },
    Characteristic {
        scenario: String,
        characteristic: String,
    },
}

struct Grower<'a> {
    dataset: &'a Dataset,
    catalogue: &'a Catalogue,
    usage: &'a ParameterUsage,
}

pub fn feature_tree(dataset: &Dataset, catalogue: &Catalogue, usage: &ParameterUsage) -> Tree {
    let grower = Grower {
        dataset,
        catalogue,
        usage,
    };
    let carried = dataset
        .feature_tree
        .and_then(|it| serde_json::from_str::<Carried>(dataset.part(it).json()).ok());
    let branches = match &carried {
        Some(root) => root.children.iter().map(|it| grower.carried(it)).collect(),
        None => grower.derived(),
    };
    let root = Branch::new("User", Subject::Root, branches);
    Tree::new(root, carried.is_none())
}

/// Each value that a feature takes, with the users who have it, commonest first.
pub fn values_across_users(dataset: &Dataset, feature: &str) -> Vec<(String, Vec<usize>)> {
    let mut values: IndexMap<String, Vec<usize>> = IndexMap::new();
    let mut seen = HashSet::new();
    let mut firsts = Vec::from_iter(dataset.samples.iter().filter(|it| seen.insert(it.user)));
    firsts.sort_by_key(|it| it.user);
    for sample in firsts {
        if let Some(value) = features_in(dataset, sample).shift_remove(feature) {
            values.entry(value).or_default().push(sample.user);
        }
    }
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by_key(|(_, users)| Reverse(users.len()));
    values
}

/// A user's basic features in one of their samples, and any implicit ones that are known, as text
/// by full name.
pub(super) fn features_in(dataset: &Dataset, sample: &Sample) -> IndexMap<String, String> {
    let profile = dataset
        .profile(sample)
        .unwrap_or_default()
        .with_one_section();
    let basic = profile
        .features()
        .into_iter()
        .filter(|it| it.key.is_some())
        .map(|it| (it.name, as_text(it.value)));
    let implicit = dataset.users[sample.user]
        .implicit_features
        .map(|it| dataset.part(it).value());
    let implicit = implicit
        .iter()
        .flat_map(Value::fields)
        .map(|(name, it)| (name.to_owned(), as_text(it)));
    basic.chain(implicit).collect()
}

fn as_text(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Dict(_) => value.fields().map(|(_, it)| as_text(it)).collect(),
        Value::List(items) | Value::Tuple(items) => items.iter().map(as_text).collect(),
        scalar => return scalar.to_plain_text(),
    };
    if parts.is_empty() {
        "none".to_owned()
    } else {
        parts.join(", ")
    }
}

impl Grower<'_> {
    fn carried(&self, node: &Carried) -> Branch {
        let side = node.kind.unwrap_or(Side::Basic);
        if !node.children.is_empty() {
            let children = node.children.iter().map(|it| self.carried(it)).collect();
            return Branch::new(&node.name, Subject::FeatureGroup(side), children);
        }
        let index = |name: &String| self.dataset.scenarios.iter().position(|it| it == name);
        let leaves = node.leaves.iter().filter_map(|leaf| match leaf {
            CarriedLeaf::Parameter {
                scenario,
                function,
                parameter,
            } => {
                let key = ParameterKey {
                    scenario: index(scenario)?,
                    function: function.clone(),
                    parameter: parameter.clone(),
                };
                Some(self.parameter(&key, (side == Side::Basic).then_some(&node.name)))
            }
            CarriedLeaf::Characteristic {
                scenario,
                characteristic,
            } => Some(self.characteristic(index(scenario)?, characteristic)),
        });
        self.feature(side, &node.name, &node.name, leaves.collect())
    }

    fn derived(&self) -> Vec<Branch> {
        let mut leaves_of_basic: IndexMap<String, Vec<Branch>> = IndexMap::new();
        let mut leaves_of_implicit: IndexMap<String, Vec<Branch>> = IndexMap::new();
        let uses = self.usage.0.iter();
        for (key, used) in uses.filter(|(_, it)| !it.from_profile.is_empty()) {
            // A value that no field holds must follow from what the person is like.
            let feature = used.usual_feature();
            let leaves = match feature {
                Some(name) => leaves_of_basic.entry(name.to_owned()),
                None => leaves_of_implicit.entry(key.parameter.clone()),
            };
            leaves.or_default().push(self.parameter(key, feature));
        }
        for scenario in self.catalogue.scenarios() {
            let platforms = self.catalogue.platforms(scenario);
            let names = platforms.flat_map(|it| it.characteristics.keys());
            for name in IndexSet::<_>::from_iter(names) {
                let feature = match name.as_str() {
                    "description" => "platform preference",
                    name => name,
                };
                let leaves = leaves_of_implicit.entry(feature.to_owned()).or_default();
                leaves.push(self.characteristic(scenario, name));
            }
        }
        let basic = self.fields(&self.all_fields(), "", &mut leaves_of_basic);
        let implicit = leaves_of_implicit
            .into_iter()
            .map(|(name, leaves)| self.feature(Side::Implicit, &name, &name, leaves));
        let sides = [
            ("Basic features", Side::Basic, basic),
            ("Implicit features", Side::Implicit, implicit.collect()),
        ];
        sides
            .into_iter()
            .filter(|(.., features)| !features.is_empty())
            .map(|(label, side, features)| {
                let group = Subject::FeatureGroup(side);
                let children = grouping::by_feature_name(features, &group);
                Branch::new(label, group, children)
            })
            .collect()
    }

    /// Every field of every profile.
    fn all_fields(&self) -> ProfileFields {
        let (mut fields, mut seen) = (ProfileFields::default(), HashSet::new());
        let scenarios = self.catalogue.scenarios();
        let samples = BTreeSet::from_iter(scenarios.flat_map(|it| self.catalogue.samples(it)));
        for sample in samples.into_iter().map(|it| &self.dataset.samples[*it]) {
            if seen.insert(sample.profile)
                && let Some(profile) = self.dataset.profile(sample)
            {
                for (name, value) in profile.with_one_section().basic_features {
                    fields.add(&name, &value);
                }
            }
        }
        fields
    }

    fn fields(
        &self,
        fields: &ProfileFields,
        prefix: &str,
        leaves: &mut IndexMap<String, Vec<Branch>>,
    ) -> Vec<Branch> {
        let branch = |(key, inner): (&String, &ProfileFields)| {
            let name = format!("{prefix}{key}");
            let mut children = self.fields(inner, &format!("{name}."), leaves);
            children.extend(leaves.swap_remove(&name).unwrap_or_default());
            self.feature(Side::Basic, key, &name, children)
        };
        fields.0.iter().map(branch).collect()
    }

    fn feature(&self, side: Side, label: &str, name: &str, children: Vec<Branch>) -> Branch {
        let branch = Branch::new(label, Subject::Feature(side, name.to_owned()), children);
        match side {
            Side::Basic => {
                branch.with_samples(self.usage.0.values().flat_map(|it| it.filled_by(name)))
            }
            Side::Implicit => branch,
        }
    }

    /// Under a basic feature, its samples are those in which that feature holds its value.
    fn parameter(&self, key: &ParameterKey, feature: Option<&str>) -> Branch {
        let samples = self.usage.0.get(key).map(|used| match feature {
            Some(name) => used.filled_by(name),
            None => used.from_profile.clone(),
        });
        Branch::new(key.label(), Subject::Parameter(key.clone()), Vec::new())
            .with_samples(samples.unwrap_or_default())
    }

    fn characteristic(&self, scenario: usize, name: &str) -> Branch {
        let label = format!("{} · {name}", self.dataset.scenarios[scenario]);
        let subject = Subject::Characteristic {
            scenario,
            name: name.to_owned(),
        };
        Branch::new(label, subject, Vec::new())
            .with_samples(self.catalogue.samples(scenario).iter().copied())
    }
}

/// Field names, and the fields nested in each.
#[derive(Default)]
struct ProfileFields(IndexMap<String, ProfileFields>);

impl ProfileFields {
    fn add(&mut self, name: &str, value: &Value) {
        let inner = self.0.entry(name.to_owned()).or_default();
        value
            .fields()
            .for_each(|(name, value)| inner.add(name, value));
    }
}
