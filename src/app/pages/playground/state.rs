//! The playground's state. Who asks what is in the route, and everything else derives from it.

use std::sync::Arc;

use indexmap::IndexMap;
use leptos::prelude::*;
use ptool_studio::dataset::{Origin, Profile};
use ptool_studio::playground::{
    Edit, EditError, Question, Timeline, original_profile, pack, profile_from_text,
    profile_to_text, unpack,
};
use ptool_studio::resolve::{Resolution, Resolver, ValueSource};
use ptool_studio::route::Route;
use ptool_studio::wording::unique;

use super::live::LiveAnswers;
use crate::state::{Data, Navigation, SavedProfiles, Studio, studio};

/// Profiles by name, which are stored as they change.
#[derive(Clone, Copy)]
pub struct Profiles {
    saved: StoredValue<SavedProfiles>,
    pub all: RwSignal<IndexMap<String, Profile>>,
}

impl Profiles {
    fn new(saved: SavedProfiles) -> Self {
        Self {
            all: RwSignal::new(saved.all()),
            saved: StoredValue::new(saved),
        }
    }

    pub fn get(self, name: &str) -> Option<Profile> {
        self.all.read().get(name).cloned()
    }

    fn put(self, name: &str, profile: Option<Profile>) {
        self.saved.read_value().put(name, profile.as_ref());
        match profile {
            Some(profile) => self.all.write().insert(name.to_owned(), profile),
            None => self.all.write().shift_remove(name),
        };
    }
}

#[derive(Clone, Copy)]
pub struct PlaygroundState {
    pub studio: Studio,
    pub navigation: Navigation,
    pub data: Data,
    /// The sample whose platforms and tools are on offer.
    pub stage: Memo<usize>,
    pub person: Memo<String>,
    /// The person's index, if they are one of the dataset's users.
    pub user: Memo<Option<usize>>,
    pub query: Memo<String>,
    pub original: Memo<Profile>,
    pub profile: Memo<Profile>,
    pub question: Memo<Question>,
    /// The same question with the unedited profile, if that makes a difference.
    pub original_question: Memo<Option<Question>>,
    /// The sample that holds the reference answer for this person and query.
    pub reference: Memo<Option<usize>>,
    pub resolver: Memo<Arc<Resolver>>,
    pub resolution: Memo<Resolution>,
    pub live: LiveAnswers,
    pub own_people: Profiles,
    pub edits: Profiles,
    /// The source that the user points at, from either end of its line.
    pub active: RwSignal<Option<ValueSource>>,
    pub is_your_turn: RwSignal<bool>,
}

impl PlaygroundState {
    pub fn new(data: Data) -> Self {
        let studio = studio();
        let (navigation, notices) = (studio.navigation, studio.notices);
        let own_people = Profiles::new(SavedProfiles::own_people(notices));
        let dataset_id = &data.read_value().summary.id;
        let edits = Profiles::new(SavedProfiles::edits_to(dataset_id, notices));

        let stage_in = move |route: &Route| {
            let count = data.read_value().samples.len();
            route.sample.filter(|it| *it < count).unwrap_or(0)
        };
        let stage = navigation.watch(stage_in);
        let query = navigation.watch(move |route| {
            let own = &data.read_value().samples[stage_in(route)].query;
            route.query.as_ref().unwrap_or(own).clone()
        });
        let person = navigation.watch(move |route| {
            let dataset = data.read_value();
            let own = &dataset.users[dataset.samples[stage_in(route)].user].name;
            route.person.as_ref().unwrap_or(own).clone()
        });
        let user = Memo::new(move |_| {
            let users = &data.read_value().users;
            users.iter().position(|it| it.name == *person.read())
        });
        let original = Memo::new(move |_| match user.get() {
            Some(user) => original_profile(&data.read_value(), user, stage.get()),
            None => own_people.get(&person.read()).unwrap_or_default(),
        });
        let profile =
            Memo::new(move |_| edits.get(&person.read()).unwrap_or_else(|| original.get()));

        let ask = move |profile: Memo<Profile>| {
            Question::new(&data.read_value(), stage.get(), query.get(), profile.get())
        };
        let question = Memo::new(move |_| ask(profile));
        let resolver = Memo::new_with_compare(
            move |_| {
                let dataset = data.read_value();
                Arc::new(Resolver::for_sample(
                    &dataset,
                    &dataset.samples[stage.get()],
                ))
            },
            |_, _| true,
        );
        let play = Self {
            studio,
            navigation,
            data,
            stage,
            person,
            user,
            query,
            original,
            profile,
            question,
            original_question: Memo::new(move |_| {
                Some(ask(original)).filter(|it| *it != *question.read())
            }),
            reference: Memo::new(move |_| {
                question.read().sample_of(&data.read_value(), user.get()?)
            }),
            resolver,
            resolution: Memo::new(move |_| {
                question.with(|it| resolver.read().resolve(&it.query, &it.profile))
            }),
            live: LiveAnswers::new(data, question),
            own_people,
            edits,
            active: RwSignal::new(None),
            is_your_turn: RwSignal::new(false),
        };
        let packed = navigation.watch(|route| route.edits.clone());
        Effect::watch(
            move || packed.get(),
            move |packed, _, _| packed.iter().for_each(|it| play.take_in(it)),
            true,
        );
        Effect::watch(
            move || (stage.track(), person.track(), query.track()),
            move |_, _, _| play.point_at(None),
            false,
        );
        play
    }

    /// Keeps the profile that a link brought, beside whatever this browser already has.
    fn take_in(self, packed: &str) {
        let profile = match unpack(packed).and_then(|text| profile_from_text(&text)) {
            Ok(profile) => profile,
            Err(error) => {
                let message = format!("The link’s profile was left out. {error}");
                return self.studio.notices.warn(message);
            }
        };
        let person = self.person.get_untracked();
        let own_people = self.own_people.all.get_untracked();
        let is_known = self.user.get_untracked().is_some();
        if !is_known && !own_people.contains_key(&person) {
            self.own_people.put(&person, Some(profile));
        } else if profile == self.profile.get_untracked() {
            // It is already here.
        } else if is_known && !self.edits.all.read_untracked().contains_key(&person) {
            self.edit(Edit::Replace(profile));
        } else {
            let name = match own_people.into_iter().find(|(_, it)| *it == profile) {
                Some((name, _)) => name,
                None => self.free_name(&format!("{person} from a link")),
            };
            self.own_people.put(&name, Some(profile));
            self.navigation
                .adjust(|route| (route.person, route.edits) = (Some(name), None));
        }
    }

    pub fn resolve(self, question: &Question) -> Resolution {
        self.resolver
            .read()
            .resolve(&question.query, &question.profile)
    }

    pub fn choose_person(self, name: String) {
        self.navigation
            .go(|route| (route.person, route.edits) = (Some(name), None));
    }

    pub fn try_edit(self, edit: Edit) -> Result<(), EditError> {
        let edited = self.on_timeline(|timeline, current| timeline.apply(&current, edit))?;
        self.keep(edited);
        Ok(())
    }

    /// For edits that can only fail if their control has just gone from the page.
    pub fn edit(self, edit: Edit) {
        _ = self.try_edit(edit);
    }

    /// Takes `Timeline::undo` or `Timeline::redo`.
    pub fn step(self, direction: fn(&mut Timeline, Profile) -> Option<Profile>) {
        if let Some(profile) = self.on_timeline(direction) {
            self.keep(profile);
        }
    }

    fn on_timeline<T>(self, act: impl FnOnce(&mut Timeline, Profile) -> T) -> T {
        let (person, current) = (self.person.get_untracked(), self.profile.get_untracked());
        let mut timelines = self.studio.timelines.write();
        let timeline = timelines.entry(self.timeline_key(&person)).or_default();
        act(timeline, current)
    }

    fn keep(self, profile: Profile) {
        let (person, original) = (self.person.get_untracked(), self.original.get_untracked());
        self.edits
            .put(&person, (profile != original).then_some(profile));
        if self.navigation.current().edits.is_some() {
            self.navigation.adjust(|route| route.edits = None);
        }
    }

    fn free_name(self, wanted: &str) -> String {
        let (own_people, dataset) = (self.own_people.all.read_untracked(), self.data.read_value());
        unique(wanted, |name| {
            own_people.contains_key(name) || dataset.users.iter().any(|it| it.name == name)
        })
    }

    /// Adds one of the user's own people, and shows them.
    pub fn add_person(self, wanted_name: &str, profile: Profile) {
        let name = self.free_name(wanted_name);
        self.own_people.put(&name, Some(profile));
        self.choose_person(name);
    }

    /// Saves the profile as one of the user's own people, named as it says. It replaces the
    /// person shown if they are one already.
    pub fn save(self) {
        let (person, profile) = (self.person.get_untracked(), self.profile.get_untracked());
        if self.user.get_untracked().is_none() {
            self.forget(&person);
        }
        self.add_person(profile.name().unwrap_or(&person), profile.clone());
    }

    pub fn delete_person(self) {
        let person = self.person.get_untracked();
        self.navigation
            .go(|route| (route.person, route.edits) = (None, None));
        self.forget(&person);
    }

    fn forget(self, person: &str) {
        let key = self.timeline_key(person);
        self.studio.timelines.write().remove(&key);
        self.own_people.put(person, None);
        self.edits.put(person, None);
    }

    fn timeline_key(self, person: &str) -> String {
        format!("{}/{person}", self.data.read_value().summary.id)
    }

    /// Takes `Timeline::can_undo` or `Timeline::can_redo`.
    pub fn can(self, ability: fn(&Timeline) -> bool) -> bool {
        let key = self.timeline_key(&self.person.read());
        self.studio.timelines.read().get(&key).is_some_and(ability)
    }

    /// A route that brings all of this back in a browser that has none of it.
    pub fn link(self) -> Route {
        let dataset = self.data.read_value();
        let (sample, profile) = (&dataset.samples[self.stage.get()], self.profile.get());
        let is_demo = dataset.summary.origin == Origin::Demo;
        let is_own_sample = self.user.get() == Some(sample.user);
        let is_known = is_own_sample || (is_demo && self.user.get().is_some());
        let is_known_as_is = is_known && profile == self.original.get();
        Route {
            person: (!is_own_sample).then(|| self.person.get()),
            edits: (!is_known_as_is).then(|| pack(&profile_to_text(&profile))),
            record: (!is_demo).then(|| pack(&dataset.record_json(sample))),
            ..self.navigation.current()
        }
    }
}
