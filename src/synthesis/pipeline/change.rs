//! What the user can do to a project, short of making requests.

use serde_json::Value as Json;

use super::Pipeline;
use crate::dataset::Platform;
use crate::synthesis::domain::{
    Digest, FeatureDefinition, FeatureNode, Function, Heading, Item, Made, Persona, Topic,
};
use crate::synthesis::project::{Project, Review, Stage, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Scenario,
    Platform,
    Group,
    Api,
    Feature,
    Person,
}

#[derive(Clone, Debug)]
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
    /// Has the model replace one item of a list, and leaves its siblings alone.
    Regenerate(Digest),
    /// Has the model answer these slots anew.
    AskAgain(Vec<Digest>),
    /// Reopens one failed unit, or with `None` all of them.
    Retry(Option<Digest>),
    /// Lets a stage's stale replies stand.
    KeepStale(Stage),
    Prompt(Step, String),
    Review(Digest, Option<Review>),
    AcceptCutPrompts,
}

impl ItemKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Platform => "platform",
            Self::Group => "group",
            Self::Api => "API",
            Self::Feature => "feature",
            Self::Person => "person",
        }
    }

    /// The item's name, if the JSON is a sound item.
    fn read(self, json: &Json) -> Result<String, String> {
        fn name<T: Item>(json: &Json) -> Result<String, String> {
            T::from_json(json).map(|it| it.name())
        }
        match self {
            Self::Scenario => name::<Topic>(json),
            Self::Platform => name::<Platform>(json),
            Self::Group => name::<Heading>(json),
            Self::Api => name::<Function>(json),
            Self::Feature => name::<FeatureDefinition>(json),
            Self::Person => name::<Persona>(json),
        }
    }
}

impl Pipeline {
    /// The project after a change, or why the change cannot be made.
    pub fn changed(&self, change: Change) -> Result<Project, String> {
        let mut project = self.project().clone();
        let edits = &mut project.edits;
        match change {
            Change::Replace { item, kind, json } => {
                self.check_item(kind, &json, item)?;
                edits.replaced.insert(item, json);
            }
            Change::Add { list, kind, json } => {
                self.check_item(kind, &json, list)?;
                edits.added.entry(list).or_default().push(json);
            }
            Change::Prune(item) => _ = edits.pruned.insert(item),
            Change::Regenerate(item) => {
                edits.replaced.remove(&item);
                *edits.regenerated.entry(item).or_default() += 1;
            }
            Change::AskAgain(slots) => {
                for slot in slots {
                    *edits.rounds.entry(slot).or_default() += 1;
                }
            }
            Change::Retry(slot) => {
                let failed = self
                    .units()
                    .filter(|it| it.fault().is_some() && slot.is_none_or(|slot| slot == it.slot));
                edits
                    .retried
                    .extend(failed.map(|it| (it.key, self.log().attempts(it.key).len())));
            }
            Change::KeepStale(stage) => {
                let of_stage = self.units().filter(|it| it.step.stage() == stage);
                edits
                    .kept
                    .extend(of_stage.filter_map(|it| Some((it.key, it.stale?))));
            }
            Change::Prompt(step, text)
                if text.trim() == self.project().first_prompt(step).trim() =>
            {
                _ = edits.prompts.remove(&step)
            }
            Change::Prompt(step, text) => {
                step.check_prompt(&text).map_err(|it| it.to_string())?;
                edits.prompts.insert(step, text);
            }
            Change::Review(id, Some(review)) => {
                if let (Review::Accepted(draft), Some((pair, candidate))) =
                    (&review, self.candidate(id))
                {
                    pair.check_edit(candidate, draft)
                        .map_err(|it| format!("{}. {}", it.rule.fault(), it.detail))?;
                }
                edits.reviews.insert(id, review);
            }
            Change::Review(id, None) => _ = edits.reviews.remove(&id),
            Change::AcceptCutPrompts => edits.accepts_cut_prompts = true,
        }
        Ok(project)
    }

    /// `place` is the item that is being replaced, or the list that is being added to.
    fn check_item(&self, kind: ItemKind, json: &Json, place: Digest) -> Result<(), String> {
        let name = kind
            .read(json)
            .map_err(|problem| format!("It cannot be saved, because {problem}."))?;
        let others = self.neighbours(kind, place);
        if others.iter().any(|(id, it)| *id != place && *it == name) {
            return Err(format!("There is another {} called “{name}”.", kind.noun()));
        }
        Ok(())
    }

    /// The items among which a name must be unique.
    fn neighbours(&self, kind: ItemKind, place: Digest) -> Vec<(Digest, String)> {
        fn named<'a, T: Item + 'a>(
            items: impl IntoIterator<Item = &'a Made<T>>,
        ) -> Vec<(Digest, String)> {
            items.into_iter().map(|it| (it.id, it.name())).collect()
        }
        let scenario = self.scenarios().iter().find(|it| it.holds(place));
        let groups = || scenario.into_iter().flat_map(|it| &it.groups);
        let features = FeatureNode::features(self.features());
        match kind {
            ItemKind::Scenario => named(self.scenarios().iter().map(|it| &it.topic)),
            ItemKind::Platform => named(scenario.into_iter().flat_map(|it| &it.platforms)),
            ItemKind::Group => named(groups().map(|it| &it.heading)),
            ItemKind::Api => named(groups().flat_map(|it| &it.functions)),
            ItemKind::Feature => named(features.iter().map(|it| &it.made)),
            ItemKind::Person => named(self.people().iter().map(|it| &it.made)),
        }
    }
}
