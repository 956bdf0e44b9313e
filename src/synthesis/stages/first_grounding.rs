//! The first method's looser rules on where values come from. Its assistant cites no fields, and
//! the samples that it accepted must stay accepted.

use serde_json::Value as Json;

use super::grounding::Facts;
use super::rules::{Checked, Rule};
use crate::dataset::Tool;
use crate::language::find_phrase;
use crate::synthesis::domain::{ArgumentSource, DraftArgument, as_text, scalars};

pub fn check(argument: &DraftArgument, tool: &Tool, facts: Facts<'_>) -> Checked {
    let mut parameters = tool.parameters.iter();
    let is_choice = parameters.any(|it| it.name == argument.name && !it.choices.is_empty());
    let mut values = scalars(&argument.value).into_iter();
    values.try_for_each(|value| check_value(argument, value, is_choice, facts))
}

/// Flags, choices and numbers from a query can be worded in any way, and are left to the model.
fn check_value(
    argument: &DraftArgument,
    value: &Json,
    is_choice: bool,
    facts: Facts<'_>,
) -> Checked {
    let (name, written) = (&argument.name, as_text(value));
    let (query, features) = (facts.query, scalars(&facts.role.basic_features));
    let is_in_profile = || {
        features.iter().any(|it| as_text(it).contains(&written))
            || facts.actions.iter().any(|it| it.contains(&written))
    };
    let is_in_query = || find_phrase(query, &written).is_some();
    match (argument.source, value) {
        (_, Json::Bool(_) | Json::Null) => Ok(()),
        _ if !written.contains(char::is_alphanumeric) => {
            Err(Rule::TypeHolds.broken(format!("{name} is empty.")))
        }
        (ArgumentSource::Profile | ArgumentSource::Derived, _) => {
            Rule::GroundedInProfile.unless(is_choice || is_in_profile(), || {
                format!("The profile does not hold {name} = {value}.")
            })?;
            // A small number is as likely to be in the query for another reason.
            Rule::AbsentFromQuery.unless(
                value.is_number() && written.len() < 3 || !is_in_query(),
                || format!("The query already says {value}."),
            )
        }
        (ArgumentSource::Query, Json::String(_))
            if !is_choice && !is_in_query() && !is_date_or_time(&written) =>
        {
            Rule::OneSource.unless(!is_in_profile(), || {
                format!("{name} is marked as from the query, but only the profile has it.")
            })?;
            // A language without spaces may run the value together with other words.
            Rule::GroundedInQuery.unless(query.contains(&written), || {
                format!("The query does not say {value}.")
            })
        }
        (ArgumentSource::Query, _) => Ok(()),
    }
}

/// The assistant rewrites these in the parameter's format.
fn is_date_or_time(text: &str) -> bool {
    let shape = text.replace(|it: char| it.is_ascii_digit(), "0");
    ["0000-00-00", "00/00/0000", "00:00", "0:00"]
        .iter()
        .any(|it| shape.starts_with(it))
        || shape == "0000-00"
}
