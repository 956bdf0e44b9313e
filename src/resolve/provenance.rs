//! Finding a model's or a reference's values in the query and the profile, by their text.

use std::ops::Range;

use super::mention::{self, Shape};
use super::text::find_phrase;
use super::{TracedAnswer, TracedArgument, TracedCall, ValueSource, clock};
use crate::call::{Invocation, Value};
use crate::dataset::{Feature, Profile};
use crate::wording::words;

/// Shorter text turns up inside other text by chance.
const LEAST_CHARACTERS_TO_SEARCH: usize = 3;

pub fn trace(invocation: &Invocation, query: &str, profile: &Profile) -> TracedAnswer {
    let features = profile.features();
    let argument = |(name, value): (&String, &Value)| {
        let (source, reason) = find(name, value, query, &features, profile).unzip();
        TracedArgument {
            name: name.clone(),
            value: Some(value.clone()),
            source,
            reason: reason.unwrap_or("its text is in neither the query nor the profile".to_owned()),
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

fn find(
    name: &str,
    value: &Value,
    query: &str,
    features: &[Feature<'_>],
    profile: &Profile,
) -> Option<(ValueSource, String)> {
    let text = value.to_plain_text();
    let shared_words = |feature: &&Feature<'_>| {
        words(&feature.name)
            .iter()
            .filter(|it| words(name).contains(it))
            .count()
    };
    let in_query = || {
        let span = find_phrase(query, &text).or_else(|| spelled_otherwise(value, query))?;
        let reason = format!("its text matches “{}” in the query", &query[span.clone()]);
        Some((ValueSource::Query(span), reason))
    };
    let in_feature = |feature: &Feature<'_>| {
        let reason = format!("its text matches {} in the profile", feature.name);
        (ValueSource::Feature(feature.path.clone()), reason)
    };
    let equal = features
        .iter()
        .filter(|it| it.value.to_plain_text().to_lowercase() == text.to_lowercase());
    // Any flag equals "True", so there the names must agree too.
    let equal =
        equal.filter(|it| !matches!(value, Value::Bool(_) | Value::None) || shared_words(it) > 0);
    let inside = || {
        let text = value
            .as_text()
            .filter(|it| it.chars().count() >= LEAST_CHARACTERS_TO_SEARCH)?;
        let has_it = |other: &str| find_phrase(other, text).is_some();
        if let Some(feature) = features
            .iter()
            .find(|it| it.value.as_text().is_some_and(has_it))
        {
            return Some(in_feature(feature));
        }
        let (index, _) = profile
            .active_history()
            .find(|(_, it)| has_it(&it.action))?;
        let reason = "its text is in the history".to_owned();
        Some((ValueSource::History(index), reason))
    };
    let of_an_item = || {
        let mut items = value.as_items()?.iter();
        items.find_map(|item| find(name, item, query, features, profile))
    };
    let whole_feature = equal.rev().max_by_key(shared_words).map(in_feature);
    in_query()
        .or(whole_feature)
        .or_else(inside)
        .or_else(of_an_item)
}

/// "two" for `2`, and "8pm" for `"20:00"`.
fn spelled_otherwise(value: &Value, query: &str) -> Option<Range<usize>> {
    let shape = match value {
        Value::Int(_) | Value::Float(_) => Shape::Number(value.as_double()?),
        _ => Shape::Time(clock::minutes(value.as_text()?)?),
    };
    mention::find_all(query)
        .into_iter()
        .find(|it| it.shape == shape)
        .map(|it| it.span)
}
