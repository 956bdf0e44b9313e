//! Bids from the profile's features and history.

use super::slot::{Slot, SlotKind, name_meanings};
use super::{Bid, strength};
use crate::dataset::{Feature, Profile, Tool};
use crate::resolve::provenance::profile_texts;
use crate::resolve::text::{find_phrase, has_any, meanings};
use crate::resolve::{ValueSource, clock};

/// Words that match only when the rest of the two names agrees: a restaurant's name is not the
/// user's name.
const VAGUE_WORDS: [&str; 14] = [
    "home", "work", "size", "name", "number", "id", "type", "method", "status", "date", "time",
    "level", "hour", "quantity",
];
/// For a feature whose distinguishing word, such as "manager", is in the query.
const CUE_BONUS: f64 = 0.3;
const WHEREABOUTS_BONUS: f64 = 0.1;

pub struct Facts<'a> {
    profile: &'a Profile,
    features: Vec<(Feature<'a>, Vec<String>)>,
    query: Vec<String>,
    /// For a journey, the meanings of the words after "from" or "at", which name its start.
    journey_start: Option<Vec<String>>,
    /// "home" or "work", and why.
    whereabouts: (&'static str, Option<String>),
}

impl<'a> Facts<'a> {
    pub fn new(profile: &'a Profile, tool: &Tool, query: &str) -> Self {
        let named = profile.features().into_iter().filter(|it| it.key.is_some());
        let features = named
            .map(|it| (it.clone(), name_meanings(&it.name)))
            .collect();
        let lower_query = query.to_lowercase();
        // Food goes to where the person is. A parcel can wait at home.
        let purpose = meanings(&format!("{} {}", tool.name, tool.description));
        let is_for_now = has_any(&purpose, &["food", "taxi", "now"]);
        let whereabouts = match clock::is_at_work(profile) {
            Some((true, now)) if is_for_now => {
                ("work", Some(format!("{now} is within working hours")))
            }
            Some((false, now)) if is_for_now => {
                ("home", Some(format!("{now} is outside working hours")))
            }
            None if is_for_now && lower_query.contains("lunch") => {
                ("work", Some("lunch is usually eaten at work".to_owned()))
            }
            _ => ("home", None),
        };
        let is_journey = tool
            .parameters
            .iter()
            .any(|it| has_any(&meanings(&it.name), &["destination"]));
        let starts = [" from ", " at "]
            .iter()
            .flat_map(|it| lower_query.split(it).skip(1))
            .filter_map(|it| meanings(it).into_iter().next());
        Self {
            journey_start: is_journey.then(|| starts.collect()),
            profile,
            features,
            query: meanings(query),
            whereabouts,
        }
    }

    pub fn bids(&self, slot: &Slot<'_>) -> Vec<Bid> {
        let features = self.features.iter();
        let named = features.filter_map(|(feature, name)| self.named_feature(slot, feature, name));
        named.chain(self.listed_values(slot)).collect()
    }

    fn named_feature(
        &self,
        slot: &Slot<'_>,
        feature: &Feature<'_>,
        name: &[String],
    ) -> Option<Bid> {
        let mut strength = likeness(slot, name)?;
        let mut reason = format!("{} in the profile", feature.name);
        let mut own_words = name.iter().filter(|it| !slot.name.contains(it));
        if let Some(cue) = own_words.clone().find(|it| self.query.contains(it)) {
            let is_start = has_any(&slot.name, &["origin"]);
            if let Some(start) = &self.journey_start
                && start.contains(cue) != is_start
            {
                return None;
            }
            strength += CUE_BONUS;
            reason.push_str(", as the query suggests");
        } else if has_any(&slot.name, &["destination"]) {
            // Nobody goes home unless they say so.
            return None;
        } else if own_words.any(|it| it == self.whereabouts.0) {
            strength += WHEREABOUTS_BONUS;
            if let (SlotKind::Address, Some(why)) = (slot.kind, &self.whereabouts.1) {
                reason += &format!(", as {why}");
            }
        }
        Some(Bid {
            strength,
            value: slot.convert(feature.value)?,
            source: ValueSource::Feature(feature.path.clone()),
            reason,
        })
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
                let is_asked_about = slot.name.iter().any(|it| self.query.contains(it));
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
