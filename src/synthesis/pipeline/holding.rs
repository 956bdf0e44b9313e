//! What a change fixes in place, so that later replies take no work of the user's with them.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::Pipeline;
use super::items::AnyItem;
use crate::synthesis::domain::{Digest, FeatureNode, ItemKind};
use crate::synthesis::engine::Unit;
use crate::synthesis::project::{Edits, Pin, Project, QueryPin, Rename, Review, Split, Stage};
use crate::synthesis::stages::{Candidate, PersonScenario};

impl Pipeline {
    /// Pins an item as it is, with its group.
    pub(super) fn hold(&self, edits: &mut Edits, items: &[AnyItem], item: &AnyItem) {
        self.pin(edits, item, true);
        if let Some(group) = items.iter().find(|it| Some(it.id) == item.group) {
            self.pin(edits, group, true);
        }
    }

    pub(super) fn pin(&self, edits: &mut Edits, item: &AnyItem, is_held: bool) {
        let is_feature =
            item.kind == ItemKind::Feature && self.features_under(item.id) == [item.id];
        let place = match is_feature {
            true => Some((FeatureNode::root_list(self.project.root()), 0)),
            false => item.origin.place,
        };
        if let Some((list, position)) = place {
            let pin = Pin {
                position,
                value: item.value.clone(),
                is_held,
            };
            edits.pins.entry(list).or_default().insert(item.id, pin);
        }
    }

    /// Pins a query as it is, with its person.
    pub(super) fn hold_query(
        &self,
        edits: &mut Edits,
        pair: &PersonScenario,
        candidate: &Candidate,
    ) {
        let pin = QueryPin {
            seat: candidate.seat,
            round: candidate.round,
            toolkit: candidate.toolkit,
            query: candidate.query_draft.clone(),
            history: pair.history_key,
            is_held: true,
        };
        edits
            .query_pins
            .entry(pair.role.id)
            .or_default()
            .insert(candidate.id, pin);
        if !pair.role.person.made.origin.is_held {
            self.pin(edits, &AnyItem::of_person(&pair.role.person), true);
        }
    }

    /// Fixes what has been written so far, before a change that could reach it from above.
    pub(super) fn settle(&self, edits: &mut Edits, items: &[AnyItem]) {
        let in_use = self.units().map(|it| (it.slot, it.key_in_use()));
        let has_newer =
            |(slot, key): &(Digest, Digest)| self.log.keys_of(*slot).skip(1).any(|it| it == *key);
        edits.in_use = in_use.filter(has_newer).collect();
        let is_done = |slot: Digest| {
            self.shared
                .units
                .iter()
                .any(|it| it.slot == slot && it.is_done())
        };
        for scenario in self.scenarios() {
            let batches = self.planner().leaf_batches(scenario);
            if let Some(last) = batches.iter().rposition(|(slot, _)| is_done(*slot)) {
                let answered = batches.into_iter().take(last + 1).map(|(_, keys)| keys);
                edits
                    .leaf_batches
                    .insert(scenario.topic.id, answered.collect());
            }
        }
        let has_people = |unit: &Unit| unit.step.stage() == Stage::Profiles && unit.is_done();
        if edits.people_tree.is_none() && self.shared.units.iter().any(has_people) {
            edits.people_tree = Some(self.features().to_vec());
        }
        // Format 1 had no pins.
        for item in items.iter().filter(|it| it.origin.is_edited) {
            if !edits.pins.values().any(|it| it.contains_key(&item.id)) {
                self.hold(edits, items, item);
            }
        }
        for (pair, candidate) in self.candidates() {
            let is_pinned = edits
                .query_pins
                .get(&pair.role.id)
                .is_some_and(|it| it.contains_key(&candidate.id));
            if edits.reviews.contains_key(&candidate.id) && !is_pinned {
                self.hold_query(edits, pair, candidate);
            }
        }
    }

    /// Only the first method's splits could move.
    pub(super) fn settle_splits(&self, edits: &mut Edits) {
        if self.project.is_cued() || self.accepted().next().is_none() {
            return;
        }
        let held_out = self.held_out();
        let people = self.people().iter().map(|it| it.made.id);
        edits.splits.extend(people.map(|id| {
            (
                id,
                if held_out.contains(&id) {
                    Split::UntrainedUser
                } else {
                    Split::Train
                },
            )
        }));
        edits.splits.extend(self.splits());
    }

    /// Gives the new name to the user's own work. Replies get it as they are read.
    pub(super) fn rename_in_edits(&self, edits: &mut Edits, items: &[AnyItem], rename: &Rename) {
        let is_reached = |scenario: Digest| rename.scenario.is_none_or(|it| it == scenario);
        for pair in self
            .pairs()
            .iter()
            .filter(|it| is_reached(it.role.scenario.topic.id))
        {
            for (id, pin) in edits
                .query_pins
                .get_mut(&pair.role.id)
                .into_iter()
                .flatten()
            {
                rewrite(&mut pin.query, rename);
                if let Some(Review::Accepted(draft)) = edits.reviews.get_mut(id) {
                    rewrite(draft, rename);
                }
            }
        }
        match rename.kind {
            ItemKind::Platform => {
                let own = items
                    .iter()
                    .filter(|it| it.kind == ItemKind::Api && it.scenario == rename.scenario);
                for function in own.filter(|it| it.value["platform"] == *rename.from) {
                    rename.apply(
                        edits
                            .replaced
                            .entry(function.id)
                            .or_insert(function.value.clone()),
                    );
                }
            }
            ItemKind::Feature => {
                let pinned = edits
                    .pins
                    .values_mut()
                    .flat_map(|it| it.values_mut())
                    .map(|it| &mut it.value);
                let people = pinned
                    .chain(edits.replaced.values_mut())
                    .chain(edits.added.values_mut().flatten());
                people.for_each(|it| rename.apply(it));
                rename_feature(edits.people_tree.as_deref_mut().unwrap_or_default(), rename);
            }
            _ => {}
        }
    }

    /// Gives a person's corrected facts to the answers that the user has accepted.
    pub(super) fn correct_reviews(&self, edits: &mut Edits, person: &AnyItem, edited: &Json) {
        let [old, new] = [&person.value, edited].map(|it| &it["basic_features"]);
        let own = self
            .candidates()
            .filter(|(pair, _)| pair.role.person.made.id == person.id);
        for (_, candidate) in own {
            if let Some(Review::Accepted(draft)) = edits.reviews.get_mut(&candidate.id) {
                draft.arguments_mut().for_each(|it| it.follow(old, new));
            }
        }
    }

    /// Lets every reply that answers a unit now go on answering it in the changed project.
    pub(super) fn carry_over(&self, mut project: Project) -> Project {
        let settled = self.units().filter(|it| !it.is_open());
        let standing = HashMap::from_iter(settled.map(|it| (it.slot, it.key)));
        let mut after = Self {
            standing,
            ..Self::new(project.clone(), self.log.clone())
        };
        after.refresh();
        for unit in after
            .units()
            .filter(|it| !project.edits.kept.contains_key(&it.own_key))
        {
            match unit.key == unit.own_key {
                true => project.carried.remove(&unit.own_key),
                false => project.carried.insert(unit.own_key, unit.key),
            };
        }
        project
    }
}

fn rewrite<T: Serialize + DeserializeOwned>(value: &mut T, rename: &Rename) {
    let mut json = json!(value);
    rename.apply(&mut json);
    if let Ok(renamed) = serde_json::from_value(json) {
        *value = renamed;
    }
}

fn rename_feature(nodes: &mut [FeatureNode], rename: &Rename) {
    for node in nodes {
        if !node.is_group() && node.made.name == rename.from {
            node.made.value.name.clone_from(&rename.to);
        }
        rename_feature(&mut node.children, rename);
    }
}
