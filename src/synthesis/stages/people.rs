//! Stage 3: values are assigned top down. Upper layers sketch kinds of people over the groups of
//! the feature tree, and the last layer gives every feature a value.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::language::shortened;
use crate::synthesis::domain::{
    Digest, FeatureNode, Item, Person, Persona, Text, Values, all_values, as_text, check_text,
    identity, is_name, plain, schema,
};
use crate::synthesis::engine::{Flaws, Order, Planner, UnitSpec, listed};
use crate::synthesis::project::Step;
use crate::tree::Side;

/// Features in one request.
pub const BATCH: usize = 30;
/// People in one request, as in the widest layer.
const MOST_AT_ONCE: usize = 8;
/// People whom the user adds are numbered beyond any that a model writes.
const FIRST_ADDED: usize = 1 << 16;
const MAX_VALUE_CHARACTERS: usize = 300;
const MAX_ABOVE_CHARACTERS: usize = 8_000;
const MAX_BEGUN_CHARACTERS: usize = 1_000;

#[derive(Deserialize)]
pub(super) struct PeopleReply {
    pub people: Vec<Values>,
}

/// One request's place in the fan of choices.
struct Layer<'a> {
    step: Step,
    nodes: Vec<&'a FeatureNode>,
    branch: &'a Branch,
    must_wait: bool,
}

/// The choices that lead to some people.
#[derive(Clone, Default)]
struct Branch {
    lineage: Vec<(usize, Values)>,
    slots: Vec<Digest>,
    /// The number of its first person.
    first: usize,
}

impl Planner<'_> {
    pub fn people(&mut self, tree: &[FeatureNode]) -> Vec<Person> {
        let (project, start) = (self.project, self.units.len());
        let (list, mut people) = (Person::list(project.root()), Vec::new());
        let written_for = project.edits.people_tree.as_deref().unwrap_or(tree);
        if !written_for.is_empty() {
            self.assign(
                list.child("top"),
                written_for,
                &Branch::default(),
                start,
                &mut people,
            );
            let mut first = project.plan.people();
            for growth in &project.edits.growth {
                for done in (0..growth.people).step_by(MOST_AT_ONCE) {
                    let count = MOST_AT_ONCE.min(growth.people - done);
                    let (slot, branch) = (
                        list.child("more").numbered(first),
                        Branch {
                            first,
                            ..Branch::default()
                        },
                    );
                    self.individuals(slot, count, written_for, &branch, start, &mut people);
                    first += count;
                }
            }
        }
        let added = self.edited(list, Vec::new());
        people.extend(added.into_iter().map(|made| Person {
            number: FIRST_ADDED + made.id.below(FIRST_ADDED),
            made,
            lineage: Vec::new(),
            sketched_in: Vec::new(),
            awaited: Vec::new(),
        }));
        if project.edits.people_tree.is_some() {
            self.bring_up_to_date(&mut people, written_for, tree);
        }
        people
    }

    /// Each request waits for all since `start`, so that it sees the names that they have taken.
    fn assign(
        &mut self,
        slot: Digest,
        tree: &[FeatureNode],
        branch: &Branch,
        start: usize,
        people: &mut Vec<Person>,
    ) {
        let depth = branch.lineage.len();
        let Some((&count, below)) = self.project.plan.layers[depth..].split_first() else {
            return;
        };
        if below.is_empty() {
            return self.individuals(slot, count, tree, branch, start, people);
        }
        let layer = Layer {
            step: Step::Sketches,
            nodes: FeatureNode::cut(tree, depth),
            branch,
            must_wait: self.is_open_since(start),
        };
        let mark = self.units.len();
        let sketches = self.ask_values(&layer, &Order::new(slot, count, &[]));
        let slots = self.origin_since(mark).slots;
        for (index, sketch) in sketches.into_iter().flatten().enumerate() {
            let mut branch = branch.clone();
            branch.lineage.push((index + 1, sketch));
            branch.slots.extend(&slots);
            branch.first += index * below.iter().product::<usize>();
            self.assign(slot.numbered(index), tree, &branch, start, people);
        }
    }

    fn individuals(
        &mut self,
        slot: Digest,
        count: usize,
        tree: &[FeatureNode],
        branch: &Branch,
        start: usize,
        people: &mut Vec<Person>,
    ) {
        let mut nodes = FeatureNode::features(tree);
        nodes.sort_by_key(|it| !is_name(&it.made.name));
        let layer = Layer {
            step: Step::People,
            nodes,
            branch,
            must_wait: self.is_open_since(start),
        };
        let taken = Vec::from_iter(people.iter().map(|it| it.made.name()));
        let made = self.list(&Order::new(slot, count, &taken), |planner, order| {
            let sets = planner.ask_values(&layer, order)?.into_iter();
            Some(sets.map(|it| Persona::new(it, &layer.nodes)).collect())
        });
        people.extend(made.into_iter().map(|made| Person {
            number: branch.first + made.origin.place.map_or(0, |(_, position)| position),
            made,
            lineage: branch.lineage.clone(),
            sketched_in: branch.slots.clone(),
            awaited: Vec::new(),
        }));
    }

    /// A set of values for each of `order.count` people, a batch of features at a time.
    fn ask_values(&mut self, layer: &Layer<'_>, order: &Order<'_>) -> Option<Vec<Values>> {
        let (mark, mut sets) = (self.units.len(), Vec::<Values>::new());
        let numbers = Vec::from_iter(
            layer
                .branch
                .lineage
                .iter()
                .map(|(number, _)| number.to_string()),
        );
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
                    ("above", above(&layer.branch.lineage)),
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

pub(super) fn above(lineage: &[(usize, Values)]) -> Text {
    let nearest_first = Json::from_iter(lineage.iter().rev().map(|(_, values)| json!(values)));
    match lineage {
        [] => "nothing".into(),
        _ => shortened(&nearest_first.to_string(), MAX_ABOVE_CHARACTERS).into(),
    }
}

pub(super) fn begun(sets: &[Values]) -> Text {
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

pub(super) fn line(node: &FeatureNode, step: Step) -> String {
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
pub(super) fn read_values(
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
