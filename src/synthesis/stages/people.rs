//! Stage 3: values are assigned top down. Upper layers sketch kinds of people over the groups of
//! the feature tree, and the last layer gives every feature a value.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::synthesis::domain::{
    Digest, FeatureNode, Item, Person, Persona, Text, Values, all_values, as_text, check_text,
    identity, is_name, plain, schema,
};
use crate::synthesis::engine::{Flaws, Order, Planner, UnitSpec, listed};
use crate::synthesis::project::Step;
use crate::tree::Side;
use crate::wording::shortened;

/// Features in one request.
pub const BATCH: usize = 30;
const MAX_VALUE_CHARACTERS: usize = 300;
const MAX_ABOVE_CHARACTERS: usize = 8_000;
const MAX_BEGUN_CHARACTERS: usize = 1_000;

#[derive(Deserialize)]
struct PeopleReply {
    people: Vec<Values>,
}

/// One request's place in the fan of choices.
struct Layer<'a> {
    step: Step,
    nodes: Vec<&'a FeatureNode>,
    lineage: &'a [(usize, Values)],
    must_wait: bool,
}

impl Planner<'_> {
    pub fn people(&mut self, tree: &[FeatureNode]) -> Vec<Person> {
        let (list, mut people) = (Person::list(self.project.root()), Vec::new());
        if !tree.is_empty() {
            self.assign(list.child("top"), tree, &[], self.units.len(), &mut people);
        }
        let added = self.edited(list, Vec::new());
        people.extend(added.into_iter().map(|made| Person {
            made,
            lineage: Vec::new(),
        }));
        people
    }

    /// Each request waits for all since `start`, so that it sees the names that they have taken.
    fn assign(
        &mut self,
        slot: Digest,
        tree: &[FeatureNode],
        lineage: &[(usize, Values)],
        start: usize,
        people: &mut Vec<Person>,
    ) {
        let (layers, depth) = (&self.project.plan.layers, lineage.len());
        let (count, must_wait) = (layers[depth], self.is_open_since(start));
        if depth + 1 < layers.len() {
            let layer = Layer {
                step: Step::Sketches,
                nodes: FeatureNode::cut(tree, depth),
                lineage,
                must_wait,
            };
            let sketches = self.ask_values(&layer, &Order::new(slot, count, &[]));
            for (index, sketch) in sketches.into_iter().flatten().enumerate() {
                let lineage = [lineage, &[(index + 1, sketch)]].concat();
                self.assign(slot.numbered(index), tree, &lineage, start, people);
            }
            return;
        }
        let mut nodes = FeatureNode::features(tree);
        nodes.sort_by_key(|it| !is_name(&it.made.name));
        let layer = Layer {
            step: Step::People,
            nodes,
            lineage,
            must_wait,
        };
        let taken = Vec::from_iter(people.iter().map(|it| it.made.name()));
        let made = self.list(&Order::new(slot, count, &taken), |planner, order| {
            let sets = planner.ask_values(&layer, order)?.into_iter();
            Some(sets.map(|it| Persona::new(it, &layer.nodes)).collect())
        });
        people.extend(made.into_iter().map(|made| Person {
            made,
            lineage: lineage.to_vec(),
        }));
    }

    /// A set of values for each of `order.count` people, a batch of features at a time.
    fn ask_values(&mut self, layer: &Layer<'_>, order: &Order<'_>) -> Option<Vec<Values>> {
        let (mark, mut sets) = (self.units.len(), Vec::<Values>::new());
        let numbers = Vec::from_iter(layer.lineage.iter().map(|(number, _)| number.to_string()));
        let subject = if numbers.is_empty() {
            "top layer".to_owned()
        } else {
            format!("kind {}", numbers.join("."))
        };
        for (index, nodes) in layer.nodes.chunks(BATCH).enumerate() {
            let count = if index == 0 { order.count } else { sets.len() };
            let members = nodes
                .iter()
                .map(|it| (it.made.name.as_str(), schema::text()));
            let lines = Vec::from_iter(nodes.iter().map(|it| line(it, layer.step)));
            let question = UnitSpec {
                step: layer.step,
                subject: subject.as_str().into(),
                slot: order.slot.child("batch").numbered(index),
                inputs: vec![
                    ("above", above(layer.lineage)),
                    ("count", count.into()),
                    ("features", lines.join("\n").into()),
                    ("begun", begun(&sets)),
                    self.language(),
                ],
                context: vec![("taken", listed(order.taken))],
                schema: schema::batch("people", count, schema::object(members)).into(),
                must_wait: layer.must_wait || self.is_open_since(mark),
            };
            let batch = self.ask(question, |reply: PeopleReply, flaws| {
                let people = reply.people.into_iter();
                let read = Vec::from_iter(people.map(|it| read_values(it, nodes, flaws)));
                match index {
                    0 if layer.step == Step::People => {
                        flaws.sift(read, identity, order.taken, count)
                    }
                    0 => flaws.sift(read, all_values, order.taken, count),
                    _ if read.len() == count => read.into_iter().collect(),
                    _ => Err(format!("it gives {} people and not {count}", read.len())),
                }
            })?;
            sets.resize_with(batch.len(), Values::new);
            sets.iter_mut()
                .zip(batch)
                .for_each(|(set, more)| set.extend(more));
        }
        Some(sets)
    }
}

fn above(lineage: &[(usize, Values)]) -> Text {
    let nearest_first = Json::from_iter(lineage.iter().rev().map(|(_, values)| json!(values)));
    match lineage {
        [] => "nothing".into(),
        _ => shortened(&nearest_first.to_string(), MAX_ABOVE_CHARACTERS).into(),
    }
}

fn begun(sets: &[Values]) -> Text {
    if sets.is_empty() {
        return "".into();
    }
    let mut text = "You have begun these. Continue them, in this order:".to_owned();
    for set in sets {
        text += "\n- ";
        text += &shortened(&json!(set).to_string(), MAX_BEGUN_CHARACTERS);
    }
    text.into()
}

fn line(node: &FeatureNode, step: Step) -> String {
    let (name, description) = (Json::from(node.made.name.as_str()), &node.made.description);
    if step == Step::Sketches {
        return format!("- {name}: {description}");
    }
    let kind = node.made.kind;
    let mut line = format!("- {name} ({}): {description}", kind.word());
    let choices = node.leaves.iter().flat_map(|it| &it.choices);
    let choices: IndexSet<&str> = choices.map(String::as_str).collect();
    if kind == Side::Basic && !choices.is_empty() {
        line += " Choices: ";
        line += &shortened(&Vec::from_iter(choices).join(", "), MAX_VALUE_CHARACTERS);
    }
    line
}

/// Keeps the features that were asked for, under their own spelling.
fn read_values(
    written: Values,
    nodes: &[&FeatureNode],
    flaws: &mut Flaws,
) -> Result<Values, String> {
    let mut written: Values = written
        .into_iter()
        .map(|(name, it)| (plain(&name), it))
        .collect();
    let mut values = Values::new();
    for name in nodes.iter().map(|it| &it.made.name) {
        let value = written.swap_remove(&plain(name)).filter(|it| !it.is_null());
        let text = value.as_ref().map(as_text).unwrap_or_default();
        let what = format!("the value of “{name}”");
        match check_text(&what, &text, MAX_VALUE_CHARACTERS) {
            Ok(()) => values.extend(value.map(|it| (name.clone(), it))),
            Err(problem) if is_name(name) => return Err(problem),
            Err(flaw) => flaws.note(flaw),
        }
    }
    if values.len() * 2 < nodes.len() {
        return Err("most features have no value".to_owned());
    }
    Ok(values)
}
