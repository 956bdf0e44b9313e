//! Bids from the profile's features and history.

use super::pointing::{Pointing, other_person};
use super::slot::{Slot, SlotKind, name_meanings};
use super::{Bid, strength};
use crate::baseline::rules::lexicon::{has_any, meanings};
use crate::baseline::rules::provenance::profile_texts;
use crate::baseline::rules::{ValueSource, clock};
use crate::dataset::{Feature, Profile, Tool};
use crate::language::find_phrase;

/// Words that match only when the rest of the two names agrees: a restaurant's name is not the
/// user's name.
const VAGUE_WORDS: [&str; 14] = [
    "home", "work", "size", "name", "number", "id", "type", "method", "status", "date", "time",
    "level", "hour", "quantity",
];
/// For a feature whose distinguishing word, such as "manager", is in the query.
const CUE_BONUS: f64 = 0.3;
const WHEREABOUTS_BONUS: f64 = 0.1;
const PLACES: [&str; 2] = ["home", "work"];
/// Joins a function and a parameter in the name of a feature that is for them alone.
const ONLY_FOR: &str = " › ";

pub struct Facts<'a> {
    profile: &'a Profile,
    features: Vec<(Feature<'a>, Vec<String>)>,
    request: &'a str,
    meanings: Vec<String>,
    function: &'a str,
    /// Whether the request names a day or a time, which the present one must not stand in for.
    names_a_time: bool,
    pub pointing: Pointing,
    /// Whether the person is at work, and the time that says so.
    is_at_work: Option<(bool, String)>,
}

impl<'a> Facts<'a> {
    pub fn new(profile: &'a Profile, tool: &'a Tool, request: &'a str, names_a_time: bool) -> Self {
        let named = profile.features().into_iter().filter(|it| it.key.is_some());
        let features = named
            .map(|it| (it.clone(), name_meanings(&it.name)))
            .collect();
        Self {
            profile,
            features,
            request,
            meanings: meanings(request),
            function: &tool.name,
            names_a_time,
            pointing: Pointing::new(tool, request),
            is_at_work: clock::is_at_work(profile),
        }
    }

    pub fn bids(&self, slot: &Slot<'_>) -> Vec<Bid> {
        let wanted = Vec::from_iter(self.pointing.wanted(slot));
        let mut bids = self.bids_from(slot, &wanted);
        if wanted.is_empty() {
            bids.extend(self.listed_values(slot));
        }
        bids
    }

    /// From features whose names have all the `wanted` meanings.
    pub fn bids_from(&self, slot: &Slot<'_>, wanted: &[String]) -> Vec<Bid> {
        let bid = |(feature, strength, why): (&Feature<'_>, f64, String)| {
            let value = slot.convert(feature.value, "")?;
            let written = feature.value.to_plain_text();
            let is_converted = !slot.is_list() && value.to_plain_text() != written;
            let origin = is_converted.then(|| format!(", which says “{written}”"));
            Some(Bid {
                strength,
                value,
                source: ValueSource::Feature(feature.path.clone()),
                reason: format!(
                    "{} in the profile{}{why}",
                    feature.name,
                    origin.unwrap_or_default()
                ),
            })
        };
        self.candidates(slot, wanted)
            .into_iter()
            .filter_map(bid)
            .collect()
    }

    /// The feature that would fill the slot if it held something of use.
    pub fn unusable_feature(&self, slot: &Slot<'_>, wanted: &[String]) -> Option<&Feature<'a>> {
        let mut candidates = self.candidates(slot, wanted);
        candidates.retain(|(it, ..)| {
            slot.convert(it.value, "").is_none() && it.value.fields().next().is_none()
        });
        let best = candidates
            .into_iter()
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(feature, ..)| feature)
    }

    /// The name of a feature that fills this parameter of this function, and nothing else.
    pub fn own_feature(&self, slot: &Slot<'_>) -> String {
        [self.function, &slot.parameter.name].join(ONLY_FOR)
    }

    /// The features that could fill the slot, each with its strength and the end of its reason.
    fn candidates(&self, slot: &Slot<'_>, wanted: &[String]) -> Vec<(&Feature<'a>, f64, String)> {
        let rated = self.features.iter().filter_map(|(feature, name)| {
            if feature.name.contains(ONLY_FOR) {
                let applies = wanted.is_empty() && feature.name == self.own_feature(slot);
                return applies.then(|| (feature, strength::NAMED_FEATURE, String::new()));
            }
            let (bonus, why) = self.suitability(slot, name, wanted)?;
            let is_the_time = clock::is_the_present(name) && has_any(&slot.description, &["time"]);
            let strength =
                likeness(slot, name).or(is_the_time.then_some(strength::HINT_IN_PROFILE))?;
            Some((feature, strength + bonus, why))
        });
        rated.collect()
    }

    /// `None` for a feature that would be wrong here, however like the parameter its name is.
    fn suitability(
        &self,
        slot: &Slot<'_>,
        name: &[String],
        wanted: &[String],
    ) -> Option<(f64, String)> {
        let cued = Some((CUE_BONUS, ", as the query suggests".to_owned()));
        if !wanted.is_empty() {
            // An address that is not said to be anything else is the home's.
            let is_plain_home = wanted == ["home"] && name == ["address"];
            let is_theirs = other_person(name).is_none_or(|it| wanted.contains(it));
            let has_all = wanted.iter().all(|it| name.contains(it));
            return cued.filter(|_| is_plain_home || (is_theirs && has_all));
        }

        if name == slot.name {
            return Some((0.0, String::new()));
        }
        let own_words = Vec::from_iter(name.iter().filter(|it| !slot.name.contains(it)));
        let is_cue = |it: &&String| {
            self.meanings.contains(it) && !(slot.is_whereabouts() && PLACES.contains(&it.as_str()))
        };
        if clock::is_the_present(name) {
            let is_about_now = has_any(&slot.purpose, &["taxi", "now", "open"])
                || has_any(&self.meanings, &["now"]);
            return (is_about_now && slot.kind != SlotKind::Number && !self.names_a_time)
                .then(Default::default);
        }
        if own_words.iter().any(is_cue) {
            return cued;
        }

        // Nobody goes home, or to a hotel in their own town, unless they say so.
        let is_away = has_any(&slot.name, &["destination"])
            || (slot.kind == SlotKind::Place && has_any(&slot.purpose, &["hotel"]));
        if is_away || other_person(name) != other_person(&slot.name) {
            return None;
        }

        let (place, why) = self.whereabouts(slot);
        Some(match own_words.iter().any(|it| *it == place) {
            true if slot.kind == SlotKind::Address => (WHEREABOUTS_BONUS, why),
            true => (WHEREABOUTS_BONUS, String::new()),
            false => Default::default(),
        })
    }

    /// Home or work, and why. Food goes to where the person is, while a parcel can wait at home.
    fn whereabouts(&self, slot: &Slot<'_>) -> (&'static str, String) {
        match &self.is_at_work {
            _ if !has_any(&slot.purpose, &["food", "taxi", "now"]) => ("home", String::new()),
            Some((true, now)) => ("work", format!(", as {now} is within working hours")),
            Some((false, now)) => ("home", format!(", as {now} is outside working hours")),
            None if self.request.to_lowercase().contains("lunch") => {
                ("work", ", as lunch is usually eaten at work".to_owned())
            }
            None => ("home", String::new()),
        }
    }

    /// Listed values that the profile mentions, best where it also has the parameter's name.
    fn listed_values(&self, slot: &Slot<'_>) -> Vec<Bid> {
        if slot.choices.is_empty() || slot.kind != SlotKind::Text {
            return Vec::new();
        }
        let mut bids = Vec::new();
        for (source, text) in profile_texts(self.profile) {
            for choice in &slot.choices {
                let written = choice.to_plain_text();
                if find_phrase(text, &written).is_none() {
                    continue;
                }
                let words = meanings(text);
                let on_topic = slot.name.iter().filter(|it| words.contains(it)).count() as f64
                    / slot.name.len().max(1) as f64;
                let is_asked_about = slot.name.iter().any(|it| self.meanings.contains(it));
                let base = if is_asked_about && on_topic > 0.0 {
                    strength::ENOUGH_FOR_OPTIONAL
                } else {
                    strength::HINT_IN_PROFILE
                };
                bids.push(Bid {
                    strength: base + on_topic / 2.0,
                    value: slot.wrap(vec![choice.clone()]),
                    reason: format!("the {} mentions “{written}”", source.label()),
                    source: source.clone(),
                });
            }
        }
        bids
    }
}

/// How strongly a feature's name says that it is the parameter's value.
fn likeness(slot: &Slot<'_>, feature: &[String]) -> Option<f64> {
    let is_telling = |word: &String| !VAGUE_WORDS.contains(&word.as_str());
    let shared: Vec<&String> = feature.iter().filter(|it| slot.name.contains(it)).collect();
    let overlap = 2.0 * shared.len() as f64 / (feature.len() + slot.name.len()) as f64;
    // The last word of a name says what the thing is: a shoe size is a size, not a shoe.
    let head = feature
        .iter()
        .rfind(|it| !matches!(it.as_str(), "method" | "status" | "type"))
        .or(feature.last())?;
    let shares_telling_word = shared.iter().any(|it| is_telling(it));
    let covers_name = shared.len() == slot.name.len();

    let is_named = feature == slot.name || (slot.name.contains(head) && shares_telling_word);
    let is_described = slot.description.contains(head)
        && (shares_telling_word || (is_telling(head) && slot.kind != SlotKind::Text));
    let is_spelled_out =
        feature.len() > 1 && feature.iter().all(|it| slot.description.contains(it));
    if is_named && (covers_name || slot.parameter.required) {
        Some(strength::NAMED_FEATURE + overlap)
    } else {
        (is_described || is_spelled_out || (covers_name && slot.name.contains(head)))
            .then_some(strength::HINT_IN_PROFILE + overlap)
    }
}
