//! Answers given as `{"platform": …, "functions": [{"name": …, "parameters": {…}}]}`.

use crate::call::syntax::{Grammar, Parser};
use crate::call::{Call, Invocation, Value, evaluate::Evaluator};

const MAX_OBJECTS_TRIED: usize = 8;

/// The first object in `text` that is an answer.
pub fn read(text: &str) -> Option<Invocation> {
    let mut starts = text.match_indices('{').take(MAX_OBJECTS_TRIED);
    starts.find_map(|(at, _)| read_after(&text[..at], &text[at..]))
}

fn read_after(before: &str, text: &str) -> Option<Invocation> {
    // An object inside a call is an argument, whatever its keys are.
    if before.matches('(').count() > before.matches(')').count() {
        return None;
    }
    let object = first_object(text)?;
    let calls = object.get("functions")?.as_items()?;
    Some(Invocation {
        platform: object.get("platform")?.as_text()?.into(),
        calls: calls.iter().map(call).collect::<Option<_>>()?,
    })
}

fn first_object(text: &str) -> Option<Value> {
    let object = Parser::new(text, 0, Grammar::Tolerant).atom().ok()?;
    // JSON comes first because its escapes differ from Python's: `\/` is a slash.
    Value::from_json(&text[object.span.clone()])
        .ok()
        .or_else(|| Evaluator::new(text, Grammar::Tolerant).value(&object).ok())
}

fn call(function: &Value) -> Option<Call> {
    let arguments = match function.get("parameters").or(function.get("arguments")) {
        Some(object @ Value::Dict(_)) => object,
        Some(_) => return None,
        None => &Value::None,
    };
    Some(Call {
        function: function.get("name")?.as_text()?.to_owned(),
        arguments: arguments
            .fields()
            .map(|(name, value)| (name.to_owned(), value.clone()))
            .collect(),
    })
}
