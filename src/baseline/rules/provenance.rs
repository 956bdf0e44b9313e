//! Finding a model's or a reference's values in the query and the profile, by their text.

use std::ops::Range;

use super::mention::{self, Mention, Shape};
use super::{TracedAnswer, TracedArgument, TracedCall, ValueSource, clock};
use crate::call::{Invocation, Value};
use crate::dataset::{Feature, Profile};
use crate::language::{find_phrases, words};

/// Shorter text turns up inside other text by chance.
const LEAST_CHARACTERS_TO_SEARCH: usize = 3;

/// `answers` are what the user said when the model asked.
pub fn trace(
    invocation: &Invocation,
    query: &str,
    profile: &Profile,
    answers: &[&str],
) -> TracedAnswer {
    let texts = Texts {
        query,
        features: profile.features(),
        profile,
        answers,
    };
    let argument = |(name, value): (&String, &Value)| {
        let (source, reason) = texts.find(name, value).unzip();
        TracedArgument {
            name: name.clone(),
            value: Some(value.clone()),
            source,
            reason: reason.unwrap_or("its text is in neither the query nor the profile".to_owned()),
            question: None,
        }
    };
    let calls = invocation.calls.iter().map(|call| TracedCall {
        function: call.function.clone(),
        reason: None,
        arguments: call.arguments.iter().map(argument).collect(),
    });
    TracedAnswer {
        platform: Some(invocation.platform.to_plain_text()),
        calls: calls.collect(),
    }
}

/// The features that are text, then the history.
pub fn profile_texts(profile: &Profile) -> impl Iterator<Item = (ValueSource, &str)> {
    let features = profile.features().into_iter();
    let history = profile.active_history();
    features
        .filter_map(|it| Some((ValueSource::Feature(it.path), it.value.as_text()?)))
        .chain(history.map(|(index, it)| (ValueSource::History(index), it.action.as_str())))
}

/// A source, and the reason for giving it.
type Found = Option<(ValueSource, String)>;

struct Texts<'a> {
    query: &'a str,
    features: Vec<Feature<'a>>,
    profile: &'a Profile,
    answers: &'a [&'a str],
}

impl Texts<'_> {
    fn find(&self, name: &str, value: &Value) -> Found {
        self.in_conversation(value)
            .or_else(|| self.as_feature(name, value))
            .or_else(|| self.inside_profile(value))
            .or_else(|| self.item_by_item(name, value))
    }

    fn in_conversation(&self, value: &Value) -> Found {
        let text = value.to_plain_text();
        let place_in = |said| find_whole(said, &text).or_else(|| spelled_otherwise(value, said));
        if let Some(index) = self.answers.iter().position(|it| place_in(it).is_some()) {
            return Some((
                ValueSource::Answer(index),
                "its text is in your answer".to_owned(),
            ));
        }
        let span = place_in(self.query)?;
        let reason = format!(
            "its text matches “{}” in the query",
            &self.query[span.clone()]
        );
        Some((ValueSource::Query(span), reason))
    }

    fn as_feature(&self, name: &str, value: &Value) -> Found {
        let (text, name) = (value.to_plain_text().to_lowercase(), words(name));
        let shared_words = |feature: &&Feature<'_>| {
            words(&feature.name)
                .iter()
                .filter(|it| name.contains(it))
                .count()
        };
        let equal = self
            .features
            .iter()
            .filter(|it| it.value.to_plain_text().to_lowercase() == text);
        // Any flag equals "True", so there the names must agree too.
        let equal = equal
            .filter(|it| !matches!(value, Value::Bool(_) | Value::None) || shared_words(it) > 0);
        equal.rev().max_by_key(shared_words).map(in_feature)
    }

    fn inside_profile(&self, value: &Value) -> Found {
        let text = value
            .as_text()
            .filter(|it| it.chars().count() >= LEAST_CHARACTERS_TO_SEARCH)?;
        let has_it = |other: &str| find_whole(other, text).is_some();
        let mut features = self.features.iter();
        if let Some(feature) = features.find(|it| it.value.as_text().is_some_and(has_it)) {
            return Some(in_feature(feature));
        }
        let (index, _) = self
            .profile
            .active_history()
            .find(|(_, it)| has_it(&it.action))?;
        Some((
            ValueSource::History(index),
            "its text is in the history".to_owned(),
        ))
    }

    /// The source of a list's first item, if every item has one.
    fn item_by_item(&self, name: &str, value: &Value) -> Found {
        let items = value.as_items()?.iter().map(|it| self.find(name, it));
        items.collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}

fn in_feature(feature: &Feature<'_>) -> (ValueSource, String) {
    let reason = format!("its text matches {} in the profile", feature.name);
    (ValueSource::Feature(feature.path.clone()), reason)
}

/// Where `text` has the value as more than a fragment of a number, a code or an email address.
fn find_whole(text: &str, value: &str) -> Option<Range<usize>> {
    let is_number = !value.contains(char::is_alphabetic);
    let goes_on = |rest: &mut dyn Iterator<Item = char>| match (rest.next(), rest.next()) {
        (Some('@' | '_' | '.'), Some(next)) => next.is_alphanumeric(),
        (Some('-' | '/' | ':'), Some(next)) if is_number => next.is_alphanumeric(),
        (Some(' ' | ')' | '('), Some(next)) if is_number => {
            next.is_ascii_digit() || next == ' ' || next == ')'
        }
        _ => false,
    };
    find_phrases(text, value).find(|span| {
        !goes_on(&mut text[..span.start].chars().rev()) && !goes_on(&mut text[span.end..].chars())
    })
}

/// "two" for `2`, and "8pm" for `"20:00"`.
fn spelled_otherwise(value: &Value, text: &str) -> Option<Range<usize>> {
    let time = value.as_text().and_then(clock::minutes);
    let is_value = |it: &Mention| match it.shape {
        Shape::Number(number) => value.as_text().is_none() && value.as_double() == Some(number),
        Shape::Time(_) | Shape::Hour => [0, 12].into_iter().any(|last| {
            time.is_some() && time == clock::spoken(&text[it.span.clone()], text, last)
        }),
        _ => false,
    };
    let is_comparable = time.is_some() || matches!(value, Value::Int(_) | Value::Float(_));
    let mentions = is_comparable.then(|| mention::find_all(text))?;
    mentions.into_iter().find(is_value).map(|it| it.span)
}
