//! Asking for a required value that is in neither the query nor the profile.

use super::from_profile::Facts;
use super::pointing::is_relative;
use super::reply::value_in;
use super::slot::{Slot, SlotKind};
use super::stated::Stated;
use crate::baseline::rules::lexicon::has_any;
use crate::baseline::rules::{OpenQuestion, TracedArgument, UserAnswer, ValueSource};
use crate::call::Value;
use crate::language::words;

/// Why a parameter may be left with no value.
pub enum Gap<'a> {
    /// The profile lacks it. The query may have said which is meant, such as "work".
    Fact(Vec<String>),
    /// The query gives these words for it, and they will not do.
    Unreadable(&'a str),
}

pub fn ask(
    slot: &Slot<'_>,
    gap: &Gap<'_>,
    facts: &Facts<'_>,
    answers: &[UserAnswer],
) -> TracedArgument {
    let name = &slot.parameter.name;
    let (reason, wanted) = match gap {
        Gap::Fact(wanted) => (
            "required, but found in neither the query nor the profile".to_owned(),
            &wanted[..],
        ),
        Gap::Unreadable(words) => (refusal(words, slot), &[][..]),
    };
    let unanswered = TracedArgument {
        name: name.clone(),
        value: None,
        source: None,
        reason,
        question: Some(OpenQuestion {
            is_for_profile: matches!(gap, Gap::Fact(_)),
            ..question(slot, wanted, facts)
        }),
    };
    let Some(index) = answers.iter().position(|it| it.parameter == *name) else {
        return unanswered;
    };
    let Some(text) = value_in(&answers[index].text, slot) else {
        return TracedArgument {
            reason: "the call cannot be made without it, and the assistant will not guess"
                .to_owned(),
            ..unanswered
        };
    };
    let stated = match slot.is_list() {
        true => list(slot, text),
        false => Stated::read(text, slot, facts, text),
    };
    let said = format!("you answered “{text}”");
    match stated.bid(slot, facts, ValueSource::Answer(index), said) {
        Some(bid) => TracedArgument {
            question: unanswered.question,
            ..bid.into_argument(name)
        },
        None => TracedArgument {
            reason: refusal(text, slot),
            ..unanswered
        },
    }
}

fn list(slot: &Slot<'_>, text: &str) -> Stated {
    let is_empty = ["none", "no", "nothing"].contains(&text.trim().to_lowercase().as_str());
    let text = text.replace(" and ", ",");
    let items = text
        .split([',', ';'])
        .filter(|it| !is_empty && !it.trim().is_empty())
        .map(|it| it.trim().into());
    let items: Option<Vec<Value>> = items.map(|it: Value| slot.convert(&it, "")).collect();
    let items = items.map(|it| {
        it.iter()
            .filter_map(Value::as_items)
            .flatten()
            .cloned()
            .collect()
    });
    items.map_or(Stated::Unreadable, |it| Stated::Value(Value::List(it)))
}

fn refusal(text: &str, slot: &Slot<'_>) -> String {
    let needs = match slot.kind {
        SlotKind::Number if slot.parameter.kind == "integer" => "it must be one whole number",
        SlotKind::Number => "it must be one number",
        SlotKind::Boolean => "it must be yes or no",
        SlotKind::Email => "it must be an email address",
        SlotKind::Phone => "it must be a phone number",
        SlotKind::Identifier => "it must be a code, with a digit or in capitals",
        _ if slot.is_closed => "it must be one of the choices",
        _ => "it must be the value itself, and short",
    };
    format!("“{text}” will not do: {needs}")
}

fn question(slot: &Slot<'_>, wanted: &[String], facts: &Facts<'_>) -> OpenQuestion {
    let parameter = slot.parameter;
    let unusable = facts.unusable_feature(slot, wanted);
    let subject = match slot.kind {
        _ if wanted.is_empty() => None,
        SlotKind::Email => Some("email"),
        SlotKind::Phone => Some("phone"),
        _ if slot.is_body_size() => Some(parameter.name.as_str()),
        _ if has_any(&slot.description, &["address"]) => Some("address"),
        _ => Some("city"),
    };
    let feature = match (unusable, subject) {
        (Some(feature), _) => feature.name.clone(),
        (_, Some(subject)) => format!("{}_{subject}", wanted.join("_")),
        _ if slot.is_about_user() => parameter.name.clone(),
        // A taxi's destination must not become a flight's.
        _ => facts.own_feature(slot),
    };
    let is_about_user = unusable.is_some() || subject.is_some() || slot.is_about_user();
    let name = spoken(
        if is_about_user {
            &feature
        } else {
            &parameter.name
        },
        slot,
    );
    let choices = match slot.kind {
        SlotKind::Boolean => vec!["yes".to_owned(), "no".to_owned()],
        _ => parameter.choices.iter().map(Value::to_plain_text).collect(),
    };
    OpenQuestion {
        text: match slot.kind {
            SlotKind::Boolean => format!("Yes or no: {name}?"),
            _ if is_about_user && slot.is_list() => format!("What are your {name}?"),
            _ if is_about_user => format!("What is your {name}?"),
            SlotKind::Number if name.ends_with('s') => format!("How many {name}?"),
            _ if !choices.is_empty() => format!("Which {name}?"),
            _ => format!("What {name} should I use?"),
        },
        about: parameter.description.clone(),
        choices,
        is_for_profile: true,
        feature,
        path: unusable.map(|it| it.path.clone()),
    }
}

/// A feature's or a parameter's name as one would say it: `mum_phone` is "mum's phone number".
fn spoken(name: &str, slot: &Slot<'_>) -> String {
    let mut words = words(name);
    if let [owner, _, ..] = &mut words[..]
        && (is_relative(owner) || owner == "manager")
    {
        owner.push_str("'s");
    }
    let noun = match (slot.kind, words.last().map(String::as_str)) {
        (_, Some("phone")) => Some("number"),
        (_, Some("email")) => Some("address"),
        (SlotKind::Date, Some("in" | "out")) => Some("date"),
        _ => None,
    };
    words.extend(noun.map(str::to_owned));
    words.join(" ")
}
