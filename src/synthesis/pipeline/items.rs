//! Every node and person of a pipeline, in one form.

use serde_json::{Value as Json, json};

use super::Pipeline;
use crate::synthesis::domain::{
    ApiGroup, Digest, FeatureNode, Item, ItemKind, ItemOrigin, Made, Person, Scenario,
};

pub(in crate::synthesis) struct AnyItem {
    pub id: Digest,
    pub kind: ItemKind,
    pub name: String,
    pub value: Json,
    pub origin: ItemOrigin,
    /// Of a platform, a group or an API.
    pub scenario: Option<Digest>,
    /// Of an API.
    pub group: Option<Digest>,
}

impl AnyItem {
    pub fn new<T: Item>(made: &Made<T>, kind: ItemKind) -> Self {
        Self {
            id: made.id,
            kind,
            name: made.name(),
            value: json!(made.value),
            origin: made.origin.clone(),
            scenario: None,
            group: None,
        }
    }

    pub fn of_person(person: &Person) -> Self {
        Self::new(&person.made, ItemKind::Person)
    }

    /// Such as `the API “rent_car”`.
    pub fn title(&self) -> String {
        format!("the {} “{}”", self.kind.noun(), self.name)
    }
}

impl Pipeline {
    pub(in crate::synthesis) fn items(&self) -> Vec<AnyItem> {
        let features = FeatureNode::all(self.features()).into_iter();
        (self.scenarios().iter().flat_map(|it| items_of(it)))
            .chain(features.map(|it| AnyItem::new(&it.made, ItemKind::Feature)))
            .chain(self.people().iter().map(|it| AnyItem::of_person(it)))
            .collect()
    }

    /// The group whose list of APIs this is.
    pub(super) fn group_of_list(&self, list: Digest) -> Option<Digest> {
        let groups = self.scenarios().iter().flat_map(|it| &it.groups);
        groups
            .map(|it| it.heading.id)
            .find(|it| ApiGroup::function_list(*it) == list)
    }

    /// A feature itself, or those of a group.
    pub(super) fn features_under(&self, id: Digest) -> Vec<Digest> {
        let node = FeatureNode::all(self.features())
            .into_iter()
            .find(|it| it.made.id == id);
        let features = node.map(|it| FeatureNode::features(std::slice::from_ref(it)));
        features
            .into_iter()
            .flatten()
            .map(|it| it.made.id)
            .collect()
    }
}

fn items_of(scenario: &Scenario) -> Vec<AnyItem> {
    let mut items = Vec::from_iter(
        scenario
            .platforms
            .iter()
            .map(|it| AnyItem::new(it, ItemKind::Platform)),
    );
    for ApiGroup { heading, functions } in &scenario.groups {
        items.push(AnyItem::new(heading, ItemKind::Group));
        items.extend(functions.iter().map(|it| AnyItem {
            group: Some(heading.id),
            ..AnyItem::new(it, ItemKind::Api)
        }));
    }
    items
        .iter_mut()
        .for_each(|it| it.scenario = Some(scenario.topic.id));
    items.push(AnyItem::new(&scenario.topic, ItemKind::Scenario));
    items
}
