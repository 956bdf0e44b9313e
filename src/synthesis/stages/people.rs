//! Stage 3: values are assigned top down. Upper layers sketch kinds of people over the groups of
//! the feature tree, and the last layer gives every feature a value.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::synthesis::feature::{FeatureNode, is_name};
use crate::synthesis::item::{Item, Made, Order, listed, names};
use crate::synthesis::reply::{Flaws, check_text, plain};
use crate::synthesis::unit::{Planner, UnitSpec};
use crate::synthesis::{Digest, Step, Text, schema};
use crate::tree::Side;
use crate::wording::shortened;

/// Features in one request.
pub const BATCH: usize = 30;
const MAX_VALUE_CHARACTERS: usize = 300;
const MAX_ABOVE_CHARACTERS: usize = 8_000;
const MAX_BEGUN_CHARACTERS: usize = 1_000;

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
}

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
                    0 => flaws.sift(read, |it| identity(it, layer.step), order.taken, count),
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

/// People are told apart by name, and sketches by all that they say.
fn identity(values: &Values, step: Step) -> String {
    let name = values
        .iter()
        .find(|(key, _)| step == Step::People && is_name(key));
    name.map_or_else(
        || Vec::from_iter(values.values().map(as_text)).join(" "),
        |(_, it)| as_text(it),
    )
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
    fn new(values: Values, features: &[&FeatureNode]) -> Self {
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
        identity(&self.basic_features, Step::People)
    }

    fn check(&self) -> Result<(), String> {
        check_text("the person’s name", &self.name(), 10_000)?;
        let twice = self
            .implicit_features
            .keys()
            .find(|it| self.basic_features.contains_key(*it));
        twice.map_or(Ok(()), |name| {
            Err(format!("“{name}” is both basic and implicit"))
        })
    }
}
