//! A pipeline's two trees for the tree view, and what can be done with each node or person.

use serde_json::{Value as Json, json};

use crate::synthesis::domain::feature::{FeatureNode, Leaf};
use crate::synthesis::domain::item::{Item, ItemOrigin, Made};
use crate::synthesis::domain::person::Person;
use crate::synthesis::domain::scenario::{ApiGroup, Scenario};
use crate::synthesis::domain::text::Digest;
use crate::synthesis::pipeline::Pipeline;
use crate::synthesis::pipeline::change::{Change, ItemKind};
use crate::tree::{Branch, Emphasis, Note, Overlay, ParameterKey, Side, Subject, Tree};

/// A tree, with a handle for each of its nodes.
#[derive(Debug, PartialEq)]
pub struct EditableTree {
    pub tree: Tree,
    pub handles: Vec<Handle>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handle {
    /// `None` for a root or a leaf, which cannot be edited.
    pub item: Option<(Digest, ItemKind, Json)>,
    pub about: String,
    pub origin: ItemOrigin,
    /// The lists that can be added to from here, each with a blank item.
    pub lists: Vec<(Digest, ItemKind, Json)>,
}

struct EditableNode {
    label: String,
    subject: Subject,
    handle: Handle,
    children: Vec<EditableNode>,
}

impl Handle {
    fn of<T: Item>(made: &Made<T>, kind: ItemKind, about: &str) -> Self {
        Self {
            item: Some((made.id, kind, json!(made.value))),
            about: about.to_owned(),
            origin: made.origin.clone(),
            lists: Vec::new(),
        }
    }

    pub fn of_person(person: &Person) -> Self {
        Self::of(&person.made, ItemKind::Person, "")
    }

    fn with_list(mut self, list: Digest, kind: ItemKind, blank: Json) -> Self {
        self.lists.push((list, kind, blank));
        self
    }

    /// `None` if no model made it. A feature comes from clustering all of its batch.
    pub fn regeneration(&self) -> Option<Change> {
        let (id, kind, _) = self
            .item
            .as_ref()
            .filter(|_| !self.origin.slots.is_empty())?;
        Some(if *kind == ItemKind::Feature {
            Change::AskAgain(self.origin.slots.clone())
        } else {
            Change::Regenerate(*id)
        })
    }
}

impl EditableTree {
    fn new(root: EditableNode) -> Self {
        fn split(node: EditableNode, handles: &mut Vec<Handle>) -> Branch {
            handles.push(node.handle);
            Branch::new(
                node.label,
                node.subject,
                node.children
                    .into_iter()
                    .map(|it| split(it, handles))
                    .collect(),
            )
        }
        let mut handles = Vec::new();
        Self {
            tree: Tree::new(split(root, &mut handles), false),
            handles,
        }
    }

    pub fn overlay(&self) -> Overlay {
        let note = |handle: &Handle| match handle.origin {
            ItemOrigin { is_stale: true, .. } => Note {
                text: "stale".to_owned(),
                emphasis: Emphasis::Faint,
                share: 0.0,
            },
            ItemOrigin {
                is_edited: true, ..
            } => Note {
                text: "edited".to_owned(),
                ..Note::default()
            },
            _ => Note::default(),
        };
        Overlay(self.handles.iter().map(note).collect())
    }
}

impl Pipeline {
    pub fn api_outline(&self) -> EditableTree {
        let about = "The rivals of a scenario share their functions, so an edit to a group or an API holds for all of them.";
        let handle = Handle {
            about: about.to_owned(),
            ..Handle::default()
        }
        .with_list(
            self.project().root(),
            ItemKind::Scenario,
            json!({ "name": "" }),
        );
        let children = self
            .scenarios()
            .iter()
            .enumerate()
            .map(|(index, it)| scenario_node(index, it))
            .collect();
        EditableTree::new(EditableNode {
            label: "APIs".to_owned(),
            subject: Subject::Root,
            handle,
            children,
        })
    }

    pub fn feature_outline(&self) -> EditableTree {
        let about = "Basic features are stated in a profile. Implicit ones only shape the history and the queries.";
        let list = FeatureNode::root_list(self.project().root());
        let handle = Handle {
            about: about.to_owned(),
            ..Handle::default()
        }
        .with_list(list, ItemKind::Feature, blank_feature(Side::Basic));
        let children = self
            .features()
            .iter()
            .map(|it| self.feature_node(it))
            .collect();
        EditableTree::new(EditableNode {
            label: "User".to_owned(),
            subject: Subject::Root,
            handle,
            children,
        })
    }

    /// The list of people, and a person with every feature blank.
    pub fn blank_person(&self) -> (Digest, ItemKind, Json) {
        let features = FeatureNode::features(self.features());
        let blank = |side| {
            Json::from_iter(
                features
                    .iter()
                    .filter(|it| it.made.kind == side)
                    .map(|it| (&it.made.name, "")),
            )
        };
        let json = json!({ "basic_features": blank(Side::Basic), "implicit_features": blank(Side::Implicit) });
        (Person::list(self.project().root()), ItemKind::Person, json)
    }

    fn feature_node(&self, node: &FeatureNode) -> EditableNode {
        let (made, side) = (&node.made, node.made.kind);
        let handle = Handle::of(made, ItemKind::Feature, &made.description);
        let (subject, handle) = if node.is_group() {
            (
                Subject::FeatureGroup(side),
                handle.with_list(made.id, ItemKind::Feature, blank_feature(side)),
            )
        } else {
            (Subject::Feature(side, made.name.clone()), handle)
        };
        let children = node
            .children
            .iter()
            .map(|it| self.feature_node(it))
            .chain(node.leaves.iter().map(|it| self.leaf_node(it)));
        EditableNode {
            label: made.name.clone(),
            subject,
            handle,
            children: children.collect(),
        }
    }

    fn leaf_node(&self, leaf: &Leaf) -> EditableNode {
        let scenario = self
            .scenarios()
            .iter()
            .position(|it| it.name() == leaf.scenario)
            .unwrap_or(0);
        let subject = match leaf.functions.first() {
            Some(function) => Subject::Parameter(ParameterKey {
                scenario,
                function: function.clone(),
                parameter: leaf.name.clone(),
            }),
            None => Subject::Characteristic {
                scenario,
                name: leaf.name.clone(),
            },
        };
        let handle = Handle {
            about: leaf.about.clone(),
            ..Handle::default()
        };
        EditableNode {
            label: format!("{} · {}", leaf.scenario, leaf.name),
            subject,
            handle,
            children: Vec::new(),
        }
    }
}

fn blank_feature(side: Side) -> Json {
    json!({ "name": "", "kind": side, "description": "" })
}

fn scenario_node(index: usize, scenario: &Scenario) -> EditableNode {
    let id = scenario.topic.id;
    let with_groups = |handle: Handle| {
        handle.with_list(
            Scenario::group_list(id),
            ItemKind::Group,
            json!({ "name": "", "description": "" }),
        )
    };
    let platforms = scenario.platforms.iter().map(|rival| EditableNode {
        label: rival.name.clone(),
        subject: Subject::Platform {
            scenario: index,
            name: rival.name.clone(),
        },
        handle: with_groups(Handle::of(rival, ItemKind::Platform, "")),
        children: scenario
            .groups
            .iter()
            .map(|it| group_node(index, &rival.name, it))
            .collect(),
    });
    let characteristics = Json::from_iter(
        scenario
            .platforms
            .iter()
            .flat_map(|it| it.characteristics.keys())
            .map(|name| (name, "")),
    );
    let blank = json!({ "name": "", "profile": characteristics });
    EditableNode {
        label: scenario.name().to_owned(),
        subject: Subject::Scenario(index),
        handle: with_groups(
            Handle::of(&scenario.topic, ItemKind::Scenario, "").with_list(
                Scenario::platform_list(id),
                ItemKind::Platform,
                blank,
            ),
        ),
        children: platforms.collect(),
    }
}

fn group_node(scenario: usize, platform: &str, group: &ApiGroup) -> EditableNode {
    let apis = group.functions.iter().filter_map(|function| {
        let tool = function.tool().filter(|it| it.is_offered_by(platform))?;
        Some(EditableNode {
            label: function.name.clone(),
            subject: Subject::Api {
                scenario,
                platform: platform.to_owned(),
                tool: tool.into(),
            },
            handle: Handle::of(function, ItemKind::Api, ""),
            children: Vec::new(),
        })
    });
    let blank = json!({ "name": "", "description": "", "parameters": { "type": "object", "properties": {}, "required": [] } });
    let heading = &group.heading;
    EditableNode {
        label: heading.name.clone(),
        subject: Subject::ApiGroup,
        handle: Handle::of(heading, ItemKind::Group, &heading.description).with_list(
            ApiGroup::function_list(heading.id),
            ItemKind::Api,
            blank,
        ),
        children: apis.collect(),
    }
}
