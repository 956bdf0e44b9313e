//! Stage 3, after the feature tree has changed: people follow it, and are not written anew.

use indexmap::IndexMap;
use serde_json::json;

use super::people::{BATCH, PeopleReply, above, begun, line, read_values};
use crate::synthesis::domain::{
    Digest, FeatureNode, Item, ItemKind, Person, Persona, Text, Values, schema,
};
use crate::synthesis::engine::{Planner, UnitSpec};
use crate::synthesis::project::Step;
use crate::tree::Side;

impl Planner<'_> {
    pub(super) fn bring_up_to_date(
        &mut self,
        people: &mut [Person],
        written_for: &[FeatureNode],
        tree: &[FeatureNode],
    ) {
        let (old, features) = (
            FeatureNode::features(written_for),
            FeatureNode::features(tree),
        );
        // Features that came together are filled in together, so that later ones change none.
        let mut changed: IndexMap<Digest, Vec<&FeatureNode>> = IndexMap::new();
        for feature @ FeatureNode { made, .. } in features.iter().copied() {
            let cause = match old.iter().find(|it| it.made.name == made.name) {
                None => made.origin.slots.first().copied().unwrap_or(made.id),
                Some(was) if made.origin.is_edited && was.made.description != made.description => {
                    made.id
                }
                Some(_) => continue,
            };
            changed.entry(cause).or_default().push(feature);
        }
        let pruned = Vec::from_iter(self.project.edits.pruned_names(ItemKind::Feature));
        for person in people {
            let is_users = person.made.origin.is_held || person.made.origin.is_edited;
            let written = begun(&[all_features(&person.made)]);
            follow(&mut person.made.value, &features, |name| {
                is_users && !pruned.contains(&name)
            });
            for (cause, nodes) in &changed {
                for (index, batch) in nodes.chunks(BATCH).enumerate() {
                    let is_due = |it: &&FeatureNode| !is_users || !person.made.has(&it.made.name);
                    let due = Vec::from_iter(batch.iter().copied().filter(is_due));
                    if !due.is_empty() {
                        let slot = person.made.id.with([*cause]).numbered(index);
                        self.fill_in(slot, person, &written, &due);
                    }
                }
            }
        }
    }

    fn fill_in(
        &mut self,
        slot: Digest,
        person: &mut Person,
        written: &Text,
        nodes: &[&FeatureNode],
    ) {
        let lines = Vec::from_iter(nodes.iter().map(|it| line(it, Step::People)));
        let definitions =
            Vec::from_iter(nodes.iter().map(|it| (&it.made.name, &it.made.description)));
        let members = nodes
            .iter()
            .map(|it| (it.made.name.as_str(), schema::text()));
        let question = UnitSpec {
            step: Step::People,
            subject: format!("{}, later features", person.made.name()).into(),
            slot,
            inputs: vec![
                ("definitions", json!(definitions).into()),
                ("begun", written.clone()),
                self.language(),
            ],
            context: vec![
                ("above", above(&person.lineage)),
                ("count", 1.into()),
                ("features", lines.join("\n").into()),
                ("taken", "none".into()),
            ],
            schema: schema::batch("people", 1, schema::object(members)).into(),
            must_wait: false,
        };
        let mark = self.units.len();
        let values = self.ask(question, |reply: PeopleReply, flaws| {
            let first = reply.people.into_iter().next().ok_or("it gives nobody")?;
            read_values(first, nodes, flaws)
        });
        if self.is_open_since(mark) {
            person.made.origin.is_stale = true;
            let awaited = nodes.iter().map(|it| (it.made.name.clone(), it.made.kind));
            person.awaited.extend(awaited);
        }
        person.made.origin.slots.push(slot);
        for node in nodes {
            if let Some(value) = values.as_ref().and_then(|it| it.get(&node.made.name)) {
                person
                    .made
                    .value
                    .side(node.made.kind)
                    .insert(node.made.name.clone(), value.clone());
            }
        }
    }
}

fn all_features(persona: &Persona) -> Values {
    let both = persona
        .basic_features
        .iter()
        .chain(&persona.implicit_features);
    both.map(|(name, it)| (name.clone(), it.clone())).collect()
}

/// Moves each value to its feature's side. One whose feature has gone goes too, unless it `stays`.
fn follow(persona: &mut Persona, features: &[&FeatureNode], stays: impl Fn(&String) -> bool) {
    let sides = [Side::Basic, Side::Implicit].map(|it| (it, std::mem::take(persona.side(it))));
    for (side, values) in sides {
        for (name, value) in values {
            let feature = features.iter().find(|it| it.made.name == name);
            if let Some(side) = feature
                .map(|it| it.made.kind)
                .or(stays(&name).then_some(side))
            {
                persona.side(side).insert(name, value);
            }
        }
    }
}
