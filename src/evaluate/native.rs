//! Native tool calling: platforms and functions as legal tool names, and calls back as text.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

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
            parameters: parameters(tool),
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
        let prose = std::mem::replace(&mut completion.text, Vec::from_iter(entries).join(", "));
        completion.reasoning.push_str(&prose);
    }
}

/// Arguments that are no JSON object make a malformed answer, as they would in text.
fn call_text(function: String, arguments: &str) -> String {
    match Value::from_json(
        Some(arguments)
            .filter(|it| !it.trim().is_empty())
            .unwrap_or("{}"),
    ) {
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

fn parameters(tool: &Tool) -> Json {
    let written = tool
        .schema
        .as_deref()
        .map(Value::to_json)
        .unwrap_or_default();
    let properties = written.get("properties").unwrap_or(&written);
    let properties = tool
        .parameters
        .iter()
        .map(|it| (&it.name, standard(properties[&it.name].clone())));
    let required = tool
        .parameters
        .iter()
        .filter(|it| it.required)
        .map(|it| it.name.as_str());
    json!({ "type": "object", "properties": Json::from_iter(properties), "required": Json::from_iter(required) })
}

/// Datasets write Python's type names and leave out `items`, both of which providers refuse.
fn standard(mut schema: Json) -> Json {
    let Some(members) = schema.as_object_mut() else {
        return schema;
    };
    members.retain(|key, value| key != "required" || value.is_array());
    let kind = members
        .get("type")
        .and_then(Json::as_str)
        .map(str::to_lowercase);
    let kind = kind.as_deref().map(|kind| match kind {
        "int" | "integer" => "integer",
        "float" | "number" => "number",
        "bool" | "boolean" => "boolean",
        "list" | "tuple" | "array" => "array",
        "dict" | "object" => "object",
        _ => "string",
    });
    members.extend(kind.map(|it| ("type".to_owned(), it.into())));
    if kind == Some("array") {
        let items = members.entry("items").or_insert(json!({}));
        *items = standard(items.take());
    }
    let inner = members
        .get_mut("properties")
        .and_then(Json::as_object_mut)
        .into_iter()
        .flatten();
    inner.for_each(|(_, property)| *property = standard(property.take()));
    schema
}
