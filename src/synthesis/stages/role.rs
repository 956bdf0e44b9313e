//! One person in one scenario, before any history or query.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::dataset::HistoryItem;
use crate::synthesis::domain::{
    Digest, FeatureNode, Item, Person, Scenario, Text, Values, as_text, in_batches,
};
use crate::synthesis::engine::PromptFields;
use crate::synthesis::project::Plan;

/// Of each kind of feature in a prompt. Those of the scenario at hand are kept first.
const MAX_FEATURE_CHARACTERS: usize = 6_000;

/// What a person-scenario pair starts from.
pub struct RoleContext {
    pub id: Digest,
    pub person: Arc<Person>,
    pub scenario: Arc<Scenario>,
    pub subject: Arc<str>,
    pub queries: usize,
    pub(crate) basic_features: Json,
    prompt_fields: PromptFields,
}

impl RoleContext {
    /// `None` if the person has no query in this scenario.
    pub fn new(
        plan: &Plan,
        features: &[&FeatureNode],
        person: &Arc<Person>,
        scenario: &Arc<Scenario>,
    ) -> Option<Self> {
        // The share follows the plan, so that pruning or adding a scenario changes no other's.
        let planned = plan.scenarios.len().max(1);
        let queries = match scenario.place {
            Some(place) => {
                let turn = (place + person.made.id.below(planned)) % planned;
                plan.queries / planned + usize::from(turn < plan.queries % planned)
            }
            None => plan.queries.div_ceil(planned),
        };
        if queries == 0 || !scenario.is_usable() {
            return None;
        }
        let basic_features = fitting(&person.made.basic_features, features, scenario);
        let implicit_features = fitting(&person.made.implicit_features, features, scenario);
        Some(Self {
            id: person.made.id.with([scenario.topic.id]),
            subject: format!("{}, {}", person.made.name(), scenario.name()).into(),
            prompt_fields: vec![
                ("platforms", scenario.platforms_json.clone()),
                ("basic_features", (&basic_features).into()),
                ("implicit_features", implicit_features.into()),
            ],
            person: Arc::clone(person),
            scenario: Arc::clone(scenario),
            queries,
            basic_features,
        })
    }

    /// What the model needs to play this person. Only stages 4 and 5 may use it.
    pub(crate) fn prompt_fields(&self) -> PromptFields {
        self.prompt_fields.clone()
    }

    pub fn history_slot(&self) -> Digest {
        self.id.child("history")
    }

    /// Changes whenever the person-scenario pair must be worked out again.
    pub(crate) fn digest(&self) -> Digest {
        self.scenario
            .digest()
            .with(self.prompt_fields.iter().map(|(_, it)| it.digest()))
            .numbered(self.queries)
    }

    pub(crate) fn profile(&self, history: &[HistoryItem]) -> Text {
        json!({ "basic_features": self.basic_features, "user_history": { self.scenario.name(): history } }).into()
    }
}

/// All of the values if they fit a prompt, and else those that matter most to the scenario.
fn fitting(values: &Values, features: &[&FeatureNode], scenario: &Scenario) -> Json {
    let size = |(name, value): &(&String, &Json)| name.len() + as_text(value).chars().count() + 6;
    let mut entries = Vec::from_iter(values);
    if entries.iter().map(size).sum::<usize>() > MAX_FEATURE_CHARACTERS {
        let is_foreign = |node: &&FeatureNode| {
            !node.leaves.is_empty() && node.leaves.iter().all(|it| it.scenario != scenario.name())
        };
        entries.sort_by_cached_key(|(name, _)| {
            let node = features.iter().find(|it| it.made.name == **name);
            node.is_some_and(is_foreign)
        });
    }
    let batches = in_batches(entries, MAX_FEATURE_CHARACTERS, size);
    let first = batches.into_iter().take(1).flatten();
    first.map(|(name, it)| (name, it.clone())).collect()
}
