//! Taking a fact out of a profile, so that the right act is to ask for it.

use super::Skip;
use super::editing::{replace, texts, throughout};
use super::fact::Fact;
use super::fact_kind::{FactKind, go_together};
use super::fact_probes::{Facts, check_is_unmistakable, first_sound, remains, said_by_user};
use super::original::{Field, Original};
use crate::call::{Action, Value};
use crate::dataset::{Part, Variant};
use crate::language::{is_ideograph, lowercased, mentions, words};

/// What to do about other fields that a model could take for the missing one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandIns {
    /// A probe makes one change.
    Skip,
    RemoveToo,
}

pub fn removed(
    original: &Original<'_>,
    facts: &Facts<'_>,
    policy: StandIns,
) -> Result<Variant, Skip> {
    first_sound(original, facts, "removed", |fact| {
        let is_required = |name: &String| {
            let mut declared = fact
                .declared
                .iter()
                .filter(|(_, it)| it.name == *name)
                .peekable();
            declared.peek().is_some() && declared.all(|(_, it)| it.required)
        };
        if !fact.parameters.iter().all(is_required) {
            return Err(Skip::NotRequired);
        }
        let (stand_ins, used) = (stand_ins(original, fact), original.answer_text());
        let must_stay = |it: &&Field| policy == StandIns::Skip || mentions(&used, &it.text);
        if can_be_guessed(original, fact) || stand_ins.iter().any(must_stay) {
            return Err(Skip::StandIn);
        }
        check_is_unmistakable(original, fact)?;
        let mut profile = original.profile.clone();
        stand_ins
            .into_iter()
            .chain([fact.field])
            .for_each(|it| remove(&mut profile, &it.text));
        if texts(&profile)
            .iter()
            .any(|it| fact.shows_in(it) || fact.field.kind.shows_in(it))
        {
            return Err(Skip::StandIn);
        }
        if remains(fact, &profile) {
            return Err(Skip::Traces);
        }
        let mut variant = said_by_user(original.variant(), fact);
        variant.profile = Part::of(&profile);
        variant.sample.expected_action = Action::Ask;
        variant.sample.ask_for.clone_from(&fact.parameters);
        Ok(variant)
    })
}

/// A history item loses only the mention, since the rest may decide the platform.
fn remove(profile: &mut Value, text: &str) {
    let is_other =
        |it: &Value| it.scalars() != [it] || lowercased(&it.to_plain_text()) != lowercased(text);
    throughout(profile, &|value| match value {
        Value::Dict(entries) => entries.retain(|(_, it)| is_other(it)),
        Value::List(items) | Value::Tuple(items) => items.retain(is_other),
        _ => {}
    });
    replace(profile, text, "");
}

/// A query shows its own language, a choice from a list may follow from habits, a default needs no
/// question, and a history that speaks of a preference may speak of its alternatives too.
fn can_be_guessed(original: &Original<'_>, fact: &Fact<'_>) -> bool {
    let Field { kind, text, .. } = fact.field;
    *kind == FactKind::Language
        || *kind == FactKind::Other && original.places(text) > 1
        || fact.declared.iter().any(|(tool, it)| {
            let schema = tool.json_schema(None);
            !tool.choices(&it.name).is_empty()
                || !schema["properties"][&it.name]["default"].is_null()
        })
}

fn stand_ins<'a>(original: &'a Original<'_>, fact: &Fact<'_>) -> Vec<&'a Field> {
    let own = fact.field;
    let is_alike = |other: &Field| {
        let mut names = fact.parameters.iter().chain([&own.name]);
        other.kind == own.kind && names.any(|it| last_word(it) == last_word(&other.name))
    };
    let others = original
        .fields
        .iter()
        .filter(|it| lowercased(&it.text) != lowercased(&own.text));
    others
        .filter(|it| {
            is_alike(it)
                || go_together(&own.name, &it.name)
                || own.kind.is_stood_in_for_by(it.kind, &own.text)
                || fact.shows_in(&it.text)
        })
        .collect()
}

/// What a name is about: "size" for `shoe_size` and for `sizes 2`.
fn last_word(name: &str) -> String {
    let mut own = words(name)
        .into_iter()
        .filter(|it| it.parse::<usize>().is_err());
    let word = own.next_back().unwrap_or_default();
    let length = if word.contains(is_ideograph) {
        2
    } else {
        usize::MAX
    };
    word.trim_end_matches('s')
        .chars()
        .rev()
        .take(length)
        .collect()
}
