//! Native tool calling: platforms and functions as legal tool names, and calls back as text.

use indexmap::IndexMap;

use crate::call::{Call, Invocation, Value};
use crate::dataset::{Platform, SOLE_PLATFORM, Tool};
use crate::model::{Completion, NativeCall, NativeTool};

/// Providers allow 64, and a name that is taken needs room for a number.
const MAX_NAME_CHARACTERS: usize = 58;

/// Each platform's version of each function, by its tool name.
pub struct Toolbox(IndexMap<String, (String, Tool)>);

impl Toolbox {
    /// Empty if the tools are of an unknown shape.
    pub fn new(platforms: &Value, tools: &Value) -> Self {
        let mut platforms = Vec::from_iter(
            Platform::read_all(platforms)
                .into_iter()
                .flatten()
                .map(|it| it.name),
        );
        platforms.extend(platforms.is_empty().then(|| SOLE_PLATFORM.to_owned()));
        let mut named = IndexMap::new();
        for tool in Tool::read_all(tools).unwrap_or_default() {
            for platform in tool
                .platform
                .clone()
                .map_or_else(|| platforms.clone(), |it| vec![it])
            {
                let stem = legal_name(&format!("{platform}__{}", tool.name));
                let mut names = std::iter::once(stem.clone())
                    .chain((2..).map(|number| format!("{stem}_{number}")));
                if let Some(name) = names.find(|it| !named.contains_key(it)) {
                    named.insert(name, (platform, tool.clone()));
                }
            }
        }
        Self(named)
    }

    pub fn definitions(&self) -> Vec<NativeTool> {
        let definition = |(name, (platform, tool)): (&String, &(String, Tool))| NativeTool {
            name: name.clone(),
            description: format!(
                "{} on the platform {platform}. {}",
                tool.name, tool.description
            ),
            parameters: tool.json_schema(Some("string")),
        };
        self.0.iter().map(definition).collect()
    }

    /// Puts the calls in place of the text, in the notation that the scorers read. Any prose that
    /// came with them joins the reasoning.
    pub fn translate(&self, completion: &mut Completion) {
        let mut platforms: IndexMap<&str, Vec<String>> = IndexMap::new();
        for NativeCall { name, arguments } in &completion.native_calls {
            let (platform, function) = match self.0.get(name) {
                Some((platform, tool)) => (platform.as_str(), tool.name.clone()),
                None => ("unknown", legal_name(name).replace('-', "_")),
            };
            platforms
                .entry(platform)
                .or_default()
                .push(call_text(function, arguments));
        }
        let entries = platforms.into_iter().map(|(platform, calls)| {
            let label = Invocation {
                platform: platform.into(),
                calls: Vec::new(),
            }
            .to_string();
            format!("{}{}]", label.trim_end_matches(']'), calls.join(", "))
        });
        // A call that the server could not read spoils the answer, as it would in text.
        let unread = completion
            .malformed_call
            .as_ref()
            .map(|_| "<a malformed call>".to_owned());
        let text = Vec::from_iter(unread.into_iter().chain(entries)).join(", ");
        let prose = std::mem::replace(&mut completion.text, text);
        completion.reasoning.push_str(&prose);
    }
}

/// Arguments that are no JSON object make a malformed answer, as they would in text.
fn call_text(function: String, arguments: &str) -> String {
    match Value::from_json(if arguments.trim().is_empty() {
        "{}"
    } else {
        arguments
    }) {
        Ok(object @ Value::Dict(_)) => {
            let arguments = object
                .fields()
                .map(|(name, it)| (name.to_owned(), it.clone()))
                .collect();
            Call {
                function,
                arguments,
            }
            .to_string()
        }
        _ => format!("{function}(<not a JSON object>)"),
    }
}

/// Gemini wants a letter or an underscore first.
fn legal_name(text: &str) -> String {
    let legal = text.chars().map(|it| {
        if it.is_ascii_alphanumeric() || it == '-' {
            it
        } else {
            '_'
        }
    });
    let prefix = (!text.starts_with(|it: char| it.is_ascii_alphabetic())).then_some('_');
    prefix
        .into_iter()
        .chain(legal)
        .take(MAX_NAME_CHARACTERS)
        .collect()
}
