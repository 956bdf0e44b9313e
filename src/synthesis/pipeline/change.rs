//! What the user can do to a project, short of making requests.

use serde_json::Value as Json;

use super::Pipeline;
use super::items::AnyItem;
use crate::dataset::Platform;
use crate::language::{pluralized, shortened};
use crate::synthesis::domain::{
    Digest, FeatureDefinition, FeatureNode, Function, Heading, Item, ItemKind, Persona, Topic,
    is_name, plain,
};
use crate::synthesis::project::{Edits, Growth, Plan, Project, Rename, Review, Stage, Step, Undo};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Replace {
        item: Digest,
        kind: ItemKind,
        json: Json,
    },
    Add {
        list: Digest,
        kind: ItemKind,
        json: Json,
    },
    Prune(Digest),
    /// Brings a pruned item back.
    Restore(Digest),
    /// Has the model replace one item of a list, and leaves its siblings alone.
    Regenerate(Digest),
    /// Has the model answer these slots anew.
    AskAgain(Vec<Digest>),
    /// Reopens one failed unit, or with `None` all of them.
    Retry(Option<Digest>),
    /// Lets the job go on without the units of the trees that have failed.
    PassOver,
    /// Lets stale replies stand: one stage's, or with `None` all.
    KeepStale(Option<Stage>),
    Prompt(Step, String),
    Review(Digest, Option<Review>),
    Grow(Growth),
    AcceptCutPrompts,
    /// Takes back the latest change.
    Undo,
}

/// A change in the making.
struct Draft<'a> {
    pipeline: &'a Pipeline,
    items: Vec<AnyItem>,
    project: Project,
    rename: Option<Rename>,
    /// Whether every reply stands, although what it was asked with has changed.
    is_free: bool,
}

impl Pipeline {
    /// The project after a change, or why the change cannot be made.
    pub fn changed(&self, change: Change) -> Result<Project, String> {
        let mut draft = Draft {
            pipeline: self,
            items: Vec::new(),
            project: self.project().clone(),
            rename: None,
            is_free: false,
        };
        let reaches_down = match &change {
            Change::Undo => return self.undone(),
            Change::Review(..) | Change::AcceptCutPrompts | Change::PassOver => false,
            Change::Retry(_) => self.failed_tree_units().next().is_some(),
            _ => true,
        };
        if reaches_down {
            draft.items = self.items();
            self.settle(&mut draft.project.edits, &draft.items);
        }
        let title = draft.make(change)?;
        let Draft {
            mut project,
            rename,
            is_free,
            ..
        } = draft;
        if let Some(title) = title {
            self.settle_splits(&mut project.edits);
            let mut undo = Undo::new(title, &self.project.edits, &project.edits);
            (undo.rename, undo.was_free) = (rename.clone(), is_free);
            project.undos.extend(Some(undo).filter(|it| !it.is_empty()));
        }
        if project.edits != self.project.edits {
            self.outgrow_cap(&mut project);
        }
        project.renames.extend(rename);
        Ok(if is_free {
            self.carry_over(project)
        } else {
            project
        })
    }

    fn undone(&self) -> Result<Project, String> {
        let mut project = self.project().clone();
        let undo = project.undos.pop().ok_or("There is nothing to undo.")?;
        project.edits = undo
            .applied_to(&project.edits)
            .ok_or("This change cannot be undone, as its record is damaged.")?;
        project
            .renames
            .extend(undo.rename.map(|it| it.reversed(self.log.entries().len())));
        Ok(if undo.was_free {
            self.carry_over(project)
        } else {
            project
        })
    }
}

impl Draft<'_> {
    /// Returns what to call it among the changes that can be undone, if it is one of those.
    fn make(&mut self, change: Change) -> Result<Option<String>, String> {
        let (pipeline, edits) = (self.pipeline, &mut self.project.edits);
        Ok(Some(match change {
            Change::Replace { item, kind, json } => self.replace(item, kind, json)?,
            Change::Add { list, kind, json } => self.add(list, kind, json)?,
            Change::Prune(item) => self.prune(item)?,
            Change::Restore(item) => {
                edits.pruned.remove(&item);
                let label = edits.labels.get(&item);
                self.is_free = label.is_some_and(|(kind, _)| *kind != ItemKind::Platform);
                format!(
                    "Restore “{}”",
                    label.map_or("a pruned item", |(_, name)| name)
                )
            }
            Change::Regenerate(item) => self.regenerate(item)?,
            Change::AskAgain(slots) => {
                for slot in &slots {
                    *edits.rounds.entry(*slot).or_default() += 1;
                }
                let first = slots.first().and_then(|it| pipeline.unit(*it));
                self.project.wanted = slots;
                format!(
                    "Ask again for {}",
                    first.map(|it| it.title()).unwrap_or_default()
                )
            }
            Change::Retry(slot) => {
                let failed = pipeline
                    .units()
                    .filter(|it| it.fault().is_some() && slot.is_none_or(|slot| slot == it.slot));
                edits
                    .retried
                    .extend(failed.map(|it| (it.key, pipeline.log().attempts(it.key).len())));
                let of_trees = pipeline.failed_tree_units().map(|it| it.slot);
                self.project.wanted = slot.map_or_else(|| of_trees.collect(), |it| vec![it]);
                return Ok(None);
            }
            Change::PassOver => {
                edits
                    .passed_over
                    .extend(pipeline.failed_tree_units().map(|it| it.key));
                return Ok(None);
            }
            Change::KeepStale(stage) => {
                let units = pipeline
                    .units()
                    .filter(|it| stage.is_none_or(|stage| it.step.stage() == stage));
                let kept = Vec::from_iter(units.filter_map(|it| Some((it.own_key, it.stale?))));
                edits.kept.extend(kept.iter().copied());
                format!("Keep {}", pluralized(kept.len(), "stale reply"))
            }
            Change::Prompt(step, text) => {
                if text.trim() == pipeline.project().first_prompt(step).trim() {
                    edits.prompts.remove(&step);
                } else {
                    pipeline
                        .project()
                        .check_prompt(step, &text)
                        .map_err(|it| it.to_string())?;
                    edits.prompts.insert(step, text);
                }
                format!("Edit the prompt “{}”", step.title())
            }
            Change::Review(id, review) => review_sample(pipeline, edits, id, review)?,
            Change::Grow(growth) => self.grow(growth)?,
            // `changed` takes this one before there is anything to make.
            Change::Undo => return Ok(None),
            Change::AcceptCutPrompts => {
                edits.accepts_cut_prompts = true;
                return Ok(None);
            }
        }))
    }

    fn replace(&mut self, id: Digest, kind: ItemKind, json: Json) -> Result<String, String> {
        let name = self.checked_name(kind, &json, id)?;
        let (item, edits) = (find(&self.items, id)?, &mut self.project.edits);
        let is_feature = self.pipeline.features_under(id) == [id];
        if is_feature
            && is_name(&item.name)
            && (!is_name(&name) || json["kind"] != item.value["kind"])
        {
            return Err(NEEDS_A_NAME.to_owned());
        }
        self.pipeline.hold(edits, &self.items, item);
        let title = match (item.value["name"].as_str(), json["name"].as_str()) {
            (Some(from), Some(to)) if from != to => {
                let mut renamed = item.value.clone();
                renamed["name"] = to.into();
                self.is_free = renamed == json;
                let is_quoted = is_feature || matches!(kind, ItemKind::Platform | ItemKind::Api);
                self.rename = is_quoted.then(|| Rename {
                    kind,
                    scenario: item.scenario,
                    platform: item.value["platform"].as_str().map(str::to_owned),
                    from: from.to_owned(),
                    to: to.to_owned(),
                    after: self.pipeline.log().entries().len(),
                });
                format!("Rename {} to “{to}”", item.title())
            }
            _ => format!("Edit {}", item.title()),
        };
        if let Some(rename) = &self.rename {
            self.pipeline.rename_in_edits(edits, &self.items, rename);
        }
        if kind == ItemKind::Person {
            self.pipeline.correct_reviews(edits, item, &json);
        }
        edits.labels.insert(id, (kind, name));
        edits.replaced.insert(id, json);
        Ok(title)
    }

    fn add(&mut self, list: Digest, kind: ItemKind, json: Json) -> Result<String, String> {
        let name = self.checked_name(kind, &json, list)?;
        let edits = &mut self.project.edits;
        if let Some(group) = self.pipeline.group_of_list(list) {
            self.pipeline.pin(edits, find(&self.items, group)?, true);
        }
        let added = edits.added.entry(list).or_default();
        let title = format!("Add the {} “{name}”", kind.noun());
        edits
            .labels
            .insert(list.numbered(added.len()), (kind, name));
        added.push(json);
        Ok(title)
    }

    fn prune(&mut self, id: Digest) -> Result<String, String> {
        let (item, edits) = (find(&self.items, id)?, &mut self.project.edits);
        // A group of features may be clustered anew, but its features last.
        let mut ids = match item.kind {
            ItemKind::Feature => self.pipeline.features_under(id),
            _ => vec![id],
        };
        ids.retain(|it| {
            !find(&self.items, *it)
                .is_ok_and(|it| it.kind == ItemKind::Feature && is_name(&it.name))
        });
        if ids.is_empty() {
            return Err(NEEDS_A_NAME.to_owned());
        }
        for pruned in self.items.iter().filter(|it| ids.contains(&it.id)) {
            self.pipeline.hold(edits, &self.items, pruned);
            edits
                .labels
                .insert(pruned.id, (pruned.kind, pruned.name.clone()));
            edits.pruned.insert(pruned.id);
        }
        // Samples that needed it break a rule, and the rest are as good as they were. Only a
        // platform is woven into every history.
        self.is_free = item.kind != ItemKind::Platform;
        Ok(format!("Prune {}", item.title()))
    }

    fn regenerate(&mut self, id: Digest) -> Result<String, String> {
        let (item, edits) = (find(&self.items, id)?, &mut self.project.edits);
        self.pipeline.hold(edits, &self.items, item);
        self.pipeline.pin(edits, item, false);
        edits.replaced.remove(&id);
        *edits.regenerated.entry(id).or_default() += 1;
        for pair in self
            .pipeline
            .pairs()
            .iter()
            .filter(|it| it.role.person.made.id == id)
        {
            let pins = edits
                .query_pins
                .get_mut(&pair.role.id)
                .into_iter()
                .flatten();
            pins.for_each(|(_, it)| it.is_held = false);
        }
        self.project.wanted = vec![id];
        Ok(format!("Regenerate {}", item.title()))
    }

    fn grow(&mut self, growth: Growth) -> Result<String, String> {
        let parts = [(growth.people, "person"), (growth.queries, "query")];
        let parts = Vec::from_iter(
            parts
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, noun)| pluralized(count, noun)),
        );
        if parts.is_empty() {
            return Err("Give a number of people or of queries.".to_owned());
        }
        let queries = self.project.planned_queries();
        Plan::check_size(
            self.project.planned_people().saturating_add(growth.people),
            queries.saturating_add(growth.queries),
        )?;
        self.project.edits.growth.push(growth);
        let each = if growth.queries > 0 { " a person" } else { "" };
        Ok(format!("Add {}{each}", parts.join(" and ")))
    }

    /// `place` is the item that is being replaced, or the list that is being added to.
    fn checked_name(&self, kind: ItemKind, json: &Json, place: Digest) -> Result<String, String> {
        fn read<T: Item>(json: &Json) -> Result<String, String> {
            T::from_json(json).map(|it| it.name())
        }
        let name = match kind {
            ItemKind::Scenario => read::<Topic>(json),
            ItemKind::Platform => read::<Platform>(json),
            ItemKind::Group => read::<Heading>(json),
            ItemKind::Api => read::<Function>(json),
            ItemKind::Feature => read::<FeatureDefinition>(json),
            ItemKind::Person => read::<Persona>(json),
        };
        let name = name.map_err(|problem| format!("It cannot be saved, because {problem}."))?;
        let scenario = self
            .pipeline
            .scenarios()
            .iter()
            .find(|it| it.holds(place))
            .map(|it| it.topic.id);
        let groups = Vec::from_iter(
            FeatureNode::all(self.pipeline.features())
                .into_iter()
                .filter(|it| it.is_group())
                .map(|it| it.made.id),
        );
        // Replies name platforms and features in any letter case.
        let folded = |name: &str| {
            if kind == ItemKind::Api {
                name.to_owned()
            } else {
                plain(name)
            }
        };
        let is_renamed = find(&self.items, place).map_or(true, |it| it.name != name);
        let mut others = self.items.iter().filter(|it| {
            it.id != place && it.kind == kind && it.scenario == scenario && !groups.contains(&it.id)
        });
        if is_renamed && others.any(|it| folded(&it.name) == folded(&name)) {
            return Err(format!("There is another {} called “{name}”.", kind.noun()));
        }
        Ok(name)
    }
}

const NEEDS_A_NAME: &str = "Every person needs the basic feature “name”.";

fn find(items: &[AnyItem], id: Digest) -> Result<&AnyItem, String> {
    let item = items.iter().find(|it| it.id == id);
    item.ok_or("That item is no longer in the project.".to_owned())
}

fn review_sample(
    pipeline: &Pipeline,
    edits: &mut Edits,
    id: Digest,
    review: Option<Review>,
) -> Result<String, String> {
    let (pair, candidate) = pipeline
        .candidate(id)
        .ok_or("That query is no longer in the project.")?;
    let verb = match &review {
        Some(Review::Accepted(draft)) => {
            pair.check_edit(candidate, draft)
                .map_err(|it| it.to_string())?;
            "Accept"
        }
        Some(Review::Rejected(_)) => "Reject",
        None => "Take back the review of",
    };
    pipeline.hold_query(edits, pair, candidate);
    match review {
        Some(review) => edits.reviews.insert(id, review),
        None => edits.reviews.remove(&id),
    };
    Ok(format!("{verb} “{}”", shortened(candidate.query(), 50)))
}
