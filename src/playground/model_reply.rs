//! What a language model's reply amounts to, and what is wrong with it.

use super::Question;
use crate::baseline::rules::{Resolver, TracedAnswer, TracedCall, trace};
use crate::call::{Action, Value, read_offered, read_prose, split_reasoning};
use crate::dataset::{Parameter, Tool};

#[derive(Clone, Debug, PartialEq)]
pub enum ModelReply {
    Calls {
        answer: TracedAnswer,
        /// A sentence for each.
        faults: Vec<String>,
    },
    Question(String),
    /// Why it cannot be read.
    Malformed(String),
}

impl ModelReply {
    /// `answers` are what the user has said to the model's questions.
    pub fn read(text: &str, question: &Question, offered: &Resolver, answers: &[&str]) -> Self {
        let names = Vec::from_iter(offered.platforms.iter().map(|it| it.name.as_str()));
        let read = read_offered(text, &names, || Tool::awkward_names(offered.tools.iter())).map(
            |mut reading| {
                reading.invocation.calls.append(&mut reading.stray_calls);
                trace(
                    &reading.invocation,
                    &question.query,
                    &question.profile,
                    answers,
                )
            },
        );
        let asks = || read_prose(text).is_some_and(|it| it.action == Action::Ask);
        match read {
            Ok(answer) if !answer.calls.is_empty() => Self::Calls {
                faults: faults(&answer, offered),
                answer,
            },
            _ if asks() => Self::Question(split_reasoning(text).1.trim().to_owned()),
            Ok(_) => Self::Calls {
                answer: TracedAnswer::default(),
                faults: Vec::new(),
            },
            Err(error) => Self::Malformed(error.to_string()),
        }
    }
}

/// A platform list or a tool list of an unknown shape is empty, and proves nothing.
fn faults(answer: &TracedAnswer, offered: &Resolver) -> Vec<String> {
    let platform = answer.platform.as_deref().unwrap_or_default();
    let is_known = offered.platforms.iter().any(|it| it.name == platform);
    let mut faults = Vec::new();
    if !is_known && !offered.platforms.is_empty() {
        faults.push(format!("Invented platform: “{platform}” is not on offer."));
    }
    for call in answer.calls.iter().filter(|_| !offered.tools.is_empty()) {
        let mut named = offered.tools.iter().filter(|it| it.name == call.function);
        match named.find(|it| !is_known || it.is_offered_by(platform)) {
            Some(tool) => faults.extend(argument_faults(call, tool)),
            None => faults.push(format!(
                "Invented function: {} is not on offer.",
                call.function
            )),
        }
    }
    faults
}

fn argument_faults(call: &TracedCall, tool: &Tool) -> Vec<String> {
    let given = call.arguments.iter().filter_map(|argument| {
        let (name, value) = (&argument.name, argument.value.as_ref()?);
        match tool.parameters.iter().find(|it| it.name == *name) {
            None => Some(format!("Unknown argument: {} has no {name}.", tool.name)),
            Some(parameter) if !is_allowed(value, parameter) => {
                Some(format!("Unlisted value: {value} is not one of the choices for {name}."))
            }
            // A flag or a listed value is chosen, not copied.
            Some(parameter) if !parameter.choices.is_empty() || matches!(value, Value::Bool(_)) => None,
            Some(_) => argument.source.is_none().then(|| {
                format!("Value found nowhere: {name} is {value}, which is in neither the query nor the profile.")
            }),
        }
    });
    let is_missing =
        |it: &&Parameter| it.required && call.arguments.iter().all(|given| given.name != it.name);
    let missing = tool.parameters.iter().filter(is_missing);
    given
        .chain(missing.map(|it| format!("Missing argument: {} requires {}.", tool.name, it.name)))
        .collect()
}

fn is_allowed(value: &Value, parameter: &Parameter) -> bool {
    let items = value.as_items().unwrap_or(std::slice::from_ref(value));
    parameter.choices.is_empty() || items.iter().all(|it| parameter.choices.contains(it))
}
