//! Calls that stand in prose, with no platform before them.

use std::collections::HashSet;
use std::ops::Range;

use super::is_name_character;
use crate::call::evaluate::Evaluator;
use crate::call::syntax::{Grammar, Parser};
use crate::call::{Call, SyntaxError};

/// Adds those in `reply[span]` to `calls`, since dropping one could turn a wrong reply into a
/// right one. An explanation that repeats a call, or mentions it as `name()`, adds nothing.
pub fn add_loose_calls(
    reply: &str,
    span: Range<usize>,
    names: &[String],
    calls: &mut Vec<Call>,
) -> Result<(), SyntaxError> {
    let (mut known, mut end) = (None, span.start);
    let evaluator = Evaluator::new(reply, Grammar::Tolerant);
    for (at, _) in reply[span.clone()].match_indices('(') {
        let at = span.start + at;
        let Some(start) = reply
            .get(end..at)
            .and_then(|it| name_start(it, names))
            .map(|it| end + it)
        else {
            continue;
        };
        let inside = reply[at + 1..].trim_start();
        let after_name = inside.trim_start_matches(|it| is_name_character(it) || it == '-');
        if !(inside.starts_with(')')
            || after_name.len() < inside.len() && after_name.trim_start().starts_with('='))
        {
            continue;
        }
        let mut parser = Parser::knowing(reply, start, Grammar::Tolerant, names);
        let forms = |it: &Call| [it.to_string(), format!("{}()", it.function)];
        let known: &mut HashSet<_> =
            known.get_or_insert_with(|| calls.iter().flat_map(forms).collect());
        for call in evaluator.calls(&parser.simple_call()?)? {
            if !known.contains(&call.to_string()) {
                known.extend(forms(&call));
                calls.push(call);
            }
        }
        end = parser.consumed();
    }
    Ok(())
}

/// Where the function's name begins that ends the text.
fn name_start(text: &str, names: &[String]) -> Option<usize> {
    let offered = names.iter().find_map(|it| text.strip_suffix(it.as_str()));
    // Prose with no spaces runs straight into a name.
    let is_ascii = text.ends_with(|it: char| it.is_ascii());
    let before = offered.unwrap_or_else(|| {
        text.trim_end_matches(|it| {
            (is_name_character(it) || it == '-') && (!is_ascii || it.is_ascii())
        })
    });
    let name = text[before.len()..].trim_start_matches(['.', '-']);
    name.starts_with(|it: char| it == '_' || it.is_alphabetic())
        .then(|| text.len() - name.len())
}
