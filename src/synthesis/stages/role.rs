//! One person in one scenario, before any history or query.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::synthesis::domain::{
    Cue, CueMix, Digest, FeatureNode, Item, Person, Scenario, Text, Values, as_text, in_batches,
};
use crate::synthesis::engine::{PromptFields, UnitSpec};
use crate::synthesis::project::{Method, Project};
use crate::tree::Side;

/// Of each kind of feature in a prompt. Those of the scenario at hand are kept first.
const MAX_FEATURE_CHARACTERS: usize = 6_000;
/// Two for the old platform, and one for the new.
const LEAST_ITEMS_FOR_A_TURN: usize = 3;

/// What a person-scenario pair starts from.
#[derive(Clone)]
pub struct RoleContext {
    pub id: Digest,
    pub person: Arc<Person>,
    pub scenario: Arc<Scenario>,
    pub subject: Arc<str>,
    /// A seat is the place of one sample. These are the plan's, then those of each growth.
    pub seats: Vec<Range<usize>>,
    /// What decides the platform where the query mentions no need.
    pub cue: Option<Cue>,
    /// For the cue `Trait`: the same person in the scenario whose history is shown.
    pub elsewhere: Option<Arc<Self>>,
    pub(super) method: Method,
    pub(super) is_english: bool,
    pub(super) basic_features: Json,
    pub(super) setting: Arc<Setting>,
    mix: CueMix,
    /// Where this scenario comes in the person's round of the planned ones.
    turn: Option<(usize, usize)>,
    basic_text: Text,
    implicit_text: Text,
}

/// A scenario, with what the feature tree says about it.
pub struct Setting {
    scenario: Arc<Scenario>,
    /// By parameter.
    pub(super) features: HashMap<String, String>,
    /// Features that other scenarios brought after people were written, and which stay out of it.
    hidden: Vec<String>,
    foreign: Vec<String>,
}

impl Setting {
    pub fn new(project: &Project, features: &[&FeatureNode], scenario: &Arc<Scenario>) -> Self {
        let foreign = features
            .iter()
            .filter(|it| it.is_foreign_to(scenario.name()));
        let foreign = Vec::from_iter(foreign.map(|it| it.made.name.clone()));
        let first = project
            .edits
            .people_tree
            .as_deref()
            .map(FeatureNode::features);
        let is_later = |node: &&&FeatureNode| {
            first
                .as_ref()
                .is_some_and(|all| all.iter().all(|it| it.made.name != node.made.name))
        };
        // One with no leaves belongs to the scenario whose leaves it was written with.
        let own_slots = features.iter().filter(|it| {
            it.leaves
                .iter()
                .any(|leaf| leaf.scenario == scenario.name())
        });
        let own_slots = Vec::from_iter(
            own_slots
                .filter(is_later)
                .flat_map(|it| &it.made.origin.slots),
        );
        let is_others = |node: &&&FeatureNode| {
            let origin = node.made.origin.slots.first();
            node.is_foreign_to(scenario.name())
                || node.leaves.is_empty() && origin.is_some_and(|it| !own_slots.contains(&it))
        };
        let hidden = features.iter().filter(is_later).filter(is_others);
        let parameters = features.iter().flat_map(|feature| {
            let own = feature
                .leaves
                .iter()
                .filter(|it| it.is_parameter() && it.scenario == scenario.name());
            own.map(|it| (it.name.clone(), feature.made.name.clone()))
        });
        Self {
            scenario: Arc::clone(scenario),
            features: parameters.collect(),
            hidden: hidden.map(|it| it.made.name.clone()).collect(),
            foreign,
        }
    }

    /// All of the values if they fit a prompt, and else those that matter most to the scenario.
    fn fitting(&self, values: &Values) -> Json {
        let size =
            |(name, value): &(&String, &Json)| name.len() + as_text(value).chars().count() + 6;
        let mut entries = Vec::from_iter(
            values
                .iter()
                .filter(|(name, _)| !self.hidden.contains(name)),
        );
        if entries.iter().map(size).sum::<usize>() > MAX_FEATURE_CHARACTERS {
            entries.sort_by_cached_key(|(name, _)| self.foreign.contains(name));
        }
        let batches = in_batches(entries, MAX_FEATURE_CHARACTERS, size);
        let first = batches.into_iter().take(1).flatten();
        first.map(|(name, it)| (name, it.clone())).collect()
    }
}

impl RoleContext {
    /// One for each scenario in which the person has a query.
    pub fn all(
        project: &Project,
        person: &Arc<Person>,
        settings: &[Arc<Setting>],
    ) -> Vec<Arc<Self>> {
        let usable = settings.iter().filter(|it| it.scenario.is_usable());
        let mut roles = Vec::from_iter(usable.map(|it| Self::new(project, person, it)));
        roles.retain(|it| it.queries() > 0);
        // Only what the plan has can show a trait, so that growth changes no cue.
        let shows_traits =
            |it: &&Self| it.cue != Some(Cue::Trait) && it.turn.is_some() && !it.seats[0].is_empty();
        let source = roles.iter().find(shows_traits).cloned().map(Arc::new);
        for role in roles.iter_mut().filter(|it| it.cue == Some(Cue::Trait)) {
            role.elsewhere.clone_from(&source);
            role.cue = Some(if source.is_some() {
                Cue::Trait
            } else {
                Cue::Habit
            });
        }
        roles.into_iter().map(Arc::new).collect()
    }

    fn new(project: &Project, person: &Arc<Person>, setting: &Arc<Setting>) -> Self {
        let (plan, scenario) = (&project.plan, &setting.scenario);
        // The share follows the plan, so that pruning or adding a scenario changes no other's.
        let planned = plan.scenarios.len().max(1);
        let turn = scenario
            .place
            .map(|it| (it + person.made.id.below(planned)) % planned);
        let seats = project.query_counts().scan(0, |first, count| {
            let start = *first;
            *first += turn.map_or(count.div_ceil(planned), |turn| {
                count / planned + usize::from(turn < count % planned)
            });
            Some(start..*first)
        });
        let is_possible = |cue| match cue {
            Cue::Habit => true,
            Cue::Need => false,
            Cue::Trait => planned.min(plan.queries) > 1 || turn.is_none(),
            Cue::Change | Cue::Complaint => plan.history_items >= LEAST_ITEMS_FOR_A_TURN,
        };
        let (lot, position) = match scenario.place {
            Some(place) => (project.root(), person.number * planned + place),
            None => (scenario.topic.id, person.number),
        };
        let has_choice = project.is_cued() && scenario.platforms.len() > 1;
        let basic_features = setting.fitting(&person.made.basic_features);
        Self {
            id: person.made.id.with([scenario.topic.id]),
            person: Arc::clone(person),
            scenario: Arc::clone(scenario),
            subject: format!("{}, {}", person.made.name(), scenario.name()).into(),
            seats: seats.collect(),
            cue: has_choice.then(|| plan.cues.draw(lot, position, is_possible)),
            elsewhere: None,
            method: project.method,
            is_english: plan.language.to_lowercase().contains("english"),
            basic_text: (&basic_features).into(),
            implicit_text: setting.fitting(&person.made.implicit_features).into(),
            basic_features,
            setting: Arc::clone(setting),
            mix: plan.cues,
            turn: turn.map(|it| (it, planned)),
        }
    }

    pub fn queries(&self) -> usize {
        self.seats.last().map_or(0, |it| it.end)
    }

    /// Whether a value on this side of the profile is about to change.
    pub(crate) fn awaits(&self, side: Side) -> bool {
        let is_shown = |name| !self.setting.hidden.contains(name);
        let mut awaited = self.person.awaited.iter();
        awaited.any(|(name, kind)| *kind == side && is_shown(name))
    }

    pub(super) fn has_need(&self, seat: usize) -> bool {
        self.cue.is_some() && self.mix.draw(self.id, seat, |_| true) == Cue::Need
    }

    /// Whether a seat is in its person's test share. It depends on no other seat.
    pub fn is_tested(&self, seat: usize, percent: usize) -> bool {
        let (lot, rank) = match self.turn {
            Some((turn, planned)) => (self.person.made.id.child("test"), seat * planned + turn),
            None => (self.id.child("test"), seat),
        };
        (lot.below(100) + rank * percent) % 100 < percent
    }

    /// Gives a request of stage 4 or 5 what the model needs to play this person.
    pub(super) fn cast(&self, question: &mut UnitSpec) {
        let basic = ("basic_features", self.basic_text.clone());
        let fields: PromptFields = vec![
            ("platforms", self.scenario.platforms_json.clone()),
            match self.method {
                Method::First => basic.clone(),
                // A history and its queries leave out a person's facts, so they outlast a new address.
                Method::Cued => ("person", self.person.made.name().into()),
            },
            ("implicit_features", self.implicit_text.clone()),
        ];
        question.inputs.extend(fields);
        question.context.push(basic);
    }

    pub fn history_slot(&self) -> Digest {
        self.elsewhere
            .as_deref()
            .unwrap_or(self)
            .id
            .child("history")
    }

    /// Changes whenever the person-scenario pair must be worked out again.
    pub(crate) fn digest(&self) -> Digest {
        let texts = [&self.basic_text, &self.implicit_text].map(Text::digest);
        let elsewhere = self.elsewhere.as_ref().map(|it| it.digest());
        let own = self
            .scenario
            .digest()
            .with(texts.into_iter().chain(elsewhere));
        own.child(json!((self.queries(), self.cue, self.setting.features.len())).to_string())
    }
}
