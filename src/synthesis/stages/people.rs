//! Stage 3: values are assigned top down. Upper layers sketch kinds of people over the groups of
//! the feature tree, and the last layer gives every feature a value.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::synthesis::domain::feature::{FeatureNode, is_name};
use crate::synthesis::domain::item::{check_text, names, plain};
use crate::synthesis::domain::person::{Person, Persona, Values, all_values, as_text, identity};
use crate::synthesis::domain::schema;
use crate::synthesis::domain::text::{Digest, Text};
use crate::synthesis::engine::list::{Order, listed};
use crate::synthesis::engine::planner::{Planner, UnitSpec};
use crate::synthesis::engine::reply::Flaws;
use crate::synthesis::project::stage::Step;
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
            let sketches = self.ask_values(
                &layer,
                &Order {
                    slot,
                    count,
                    taken: &[],
                },
            );
            for (index, sketch) in sketches.into_iter().flatten().enumerate() {
                self.assign(
                    slot.numbered(index),
                    tree,
                    &[lineage, &[(index + 1, sketch)]].concat(),
                    start,
                    people,
                );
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
        let taken: Vec<String> = people
            .iter()
            .flat_map(|it| names(std::slice::from_ref(&it.made)))
            .collect();
        let made = self.list(
            &Order {
                slot,
                count,
                taken: &taken,
            },
            |planner, order| {
                let personas = planner
                    .ask_values(&layer, order)?
                    .into_iter()
                    .map(|it| Persona::new(it, &layer.nodes));
                Some(personas.collect())
            },
        );
        people.extend(made.into_iter().map(|made| Person {
            made,
            lineage: lineage.to_vec(),
        }));
    }

    /// A set of values for each of `order.count` people, a batch of features at a time.
    fn ask_values(&mut self, layer: &Layer<'_>, order: &Order<'_>) -> Option<Vec<Values>> {
        let (mark, mut sets) = (self.units.len(), Vec::<Values>::new());
        let numbers: Vec<String> = layer
            .lineage
            .iter()
            .map(|(number, _)| number.to_string())
            .collect();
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
            let question = UnitSpec {
                step: layer.step,
                subject: subject.as_str().into(),
                slot: order.slot.child("batch").numbered(index),
                inputs: vec![
                    ("above", above(layer.lineage)),
                    ("count", count.into()),
                    (
                        "features",
                        Vec::from_iter(nodes.iter().map(|it| line(it, layer.step)))
                            .join("\n")
                            .into(),
                    ),
                    ("begun", begun(&sets)),
                    self.language(),
                ],
                context: vec![("taken", listed(order.taken))],
                schema: schema::batch("people", count, schema::object(members)).into(),
                must_wait: layer.must_wait || self.is_open_since(mark),
            };
            let batch = self.ask(question, |reply: PeopleReply, flaws| {
                let read: Vec<_> = reply
                    .people
                    .into_iter()
                    .map(|it| read_values(it, nodes, flaws))
                    .collect();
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
    let lines = sets.iter().map(|it| {
        format!(
            "\n- {}",
            shortened(&json!(it).to_string(), MAX_BEGUN_CHARACTERS)
        )
    });
    match sets {
        [] => "".into(),
        _ => format!(
            "You have begun these. Continue them, in this order:{}",
            String::from_iter(lines)
        )
        .into(),
    }
}

fn line(node: &FeatureNode, step: Step) -> String {
    let (name, description) = (Json::from(node.made.name.as_str()), &node.made.description);
    if step == Step::Sketches {
        return format!("- {name}: {description}");
    }
    let choices: IndexSet<&str> = node
        .leaves
        .iter()
        .flat_map(|it| &it.choices)
        .map(String::as_str)
        .collect();
    let choices = match node.made.kind {
        Side::Basic if !choices.is_empty() => format!(
            " Choices: {}",
            shortened(&Vec::from_iter(choices).join(", "), MAX_VALUE_CHARACTERS)
        ),
        _ => String::new(),
    };
    format!(
        "- {name} ({}): {description}{choices}",
        node.made.kind.word()
    )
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
        match (
            check_text(
                &format!("the value of “{name}”"),
                &text,
                MAX_VALUE_CHARACTERS,
            ),
            value,
        ) {
            (Ok(()), Some(value)) => _ = values.insert(name.clone(), value),
            (Err(problem), _) if is_name(name) => return Err(problem),
            (outcome, _) => outcome.unwrap_or_else(|flaw| flaws.note(flaw)),
        }
    }
    if values.len() * 2 < nodes.len() {
        return Err("most features have no value".to_owned());
    }
    Ok(values)
}
