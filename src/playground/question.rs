//! What is put to the resolver or a model.

use std::collections::HashSet;

use super::sample_for;
use crate::baseline::rules::UserAnswer;
use crate::call::Value;
use crate::dataset::{Dataset, HistoryItem, Profile, short_id};
use crate::model::Prompt;
use crate::run::Template;

/// A run has nobody to ask, so only the playground's prompt has this.
const LEAVE_TO_ASK: &str = "\nIf a required value is in neither the request nor the profile, reply with one short question instead.";

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The sample whose platforms and tools are on offer.
    pub stage: usize,
    pub query: String,
    /// History from other scenarios is switched off, not removed, so that indices stay the same.
    pub profile: Profile,
    /// To the built-in assistant's questions. A model has a conversation of its own.
    pub answers: Vec<UserAnswer>,
}

/// A user's profile as the dataset has it, with their history in every scenario.
pub fn original_profile(dataset: &Dataset, user: usize, stage: usize) -> Profile {
    let read = |part| {
        let value = dataset.part(part).value();
        Profile::read(&value)
            .map(Profile::with_one_section)
            .unwrap_or_else(|| Profile {
                basic_features: vec![("profile".to_owned(), value.clone())],
                ..Profile::default()
            })
    };
    // Such a sample's profile differs from its user's on purpose.
    let staged = &dataset.samples[stage];
    if staged.user == user && (staged.probe.is_some() || !staged.expected_action.is_call()) {
        return read(staged.profile);
    }
    if let Some(whole) = dataset.users[user].whole_profile {
        return read(whole);
    }
    let own = || dataset.samples.iter().filter(|it| it.user == user);
    let nearest = [
        stage,
        sample_for(dataset, Some(user), dataset.samples[stage].scenario),
    ];
    let nearest = nearest
        .map(|index| &dataset.samples[index])
        .into_iter()
        .filter(|it| it.user == user);
    let mut seen = HashSet::new();
    let mut profiles = nearest
        .chain(own())
        .filter(|it| seen.insert(it.profile))
        .map(|it| read(it.profile));
    let mut profile = profiles.next().unwrap_or_default();
    for other in profiles {
        let known = HashSet::<_>::from_iter(profile.history.iter().map(|it| it.scenario.clone()));
        let is_new = |it: &HistoryItem| it.scenario.is_some() && !known.contains(&it.scenario);
        profile
            .history
            .extend(other.history.into_iter().filter(is_new));
    }
    profile
}

impl Question {
    pub fn new(dataset: &Dataset, stage: usize, query: String, mut profile: Profile) -> Self {
        let shown = Self::history_shown(dataset, stage, &profile);
        for (index, item) in profile.history.iter_mut().enumerate() {
            item.is_off |= !shown.contains(&index);
        }
        Self {
            stage,
            query,
            profile,
            answers: Vec::new(),
        }
    }

    /// The history items that belong on this stage: those of the scenarios that its own sample
    /// shows, and those of none.
    pub fn history_shown(dataset: &Dataset, stage: usize, profile: &Profile) -> Vec<usize> {
        let sample = &dataset.samples[stage];
        let own = dataset.profile(sample).unwrap_or_default().history;
        let is_shown = |name: &String| {
            *name == dataset.scenarios[sample.scenario]
                || own.iter().any(|it| it.scenario.as_ref() == Some(name))
        };
        let items = profile.history.iter().enumerate();
        items
            .filter(|(_, it)| it.scenario.as_ref().is_none_or(is_shown))
            .map(|(index, _)| index)
            .collect()
    }

    pub fn without_profile(&self) -> Self {
        Self {
            profile: Profile::default(),
            answers: Vec::new(),
            ..self.clone()
        }
    }

    /// The sample in which `user` asks this very query, whose answer is then the reference.
    pub fn sample_of(&self, dataset: &Dataset, user: usize) -> Option<usize> {
        let stage = &dataset.samples[self.stage];
        [self.stage]
            .into_iter()
            .chain(0..dataset.samples.len())
            .find(|index| {
                let sample = &dataset.samples[*index];
                (sample.user, sample.tools, sample.platforms)
                    == (user, stage.tools, stage.platforms)
                    && sample.query.trim() == self.query.trim()
            })
    }

    pub fn prompt(&self, dataset: &Dataset) -> Prompt {
        let stage = &dataset.samples[self.stage];
        let [platforms, tools] = [stage.platforms, stage.tools].map(|id| dataset.part(id).value());
        let mut template = Template::default();
        template.format = template.format.trim_end().to_owned() + LEAVE_TO_ASK;
        template.fill([&self.profile_shown(), &platforms, &tools], &self.query)
    }

    /// The same for two questions exactly if their prompts are the same, and far quicker to make.
    pub fn prompt_key(&self, dataset: &Dataset) -> String {
        let (id, stage) = (&dataset.summary.id, &dataset.samples[self.stage]);
        let offered = (stage.platforms, stage.tools);
        short_id(&format!(
            "{id} {offered:?} {} {}",
            self.profile_shown(),
            self.query.trim()
        ))
    }

    /// A model reads each history item for itself.
    fn profile_shown(&self) -> Value {
        let mut profile = self.profile.clone();
        profile.history.retain(|item| !item.is_off);
        profile.history.iter_mut().for_each(|item| item.tone = None);
        profile.to_value()
    }
}
