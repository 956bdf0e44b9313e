//! A sample in the making: a query, and the answer to it.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{as_text, plain, schema};
use crate::call::{Call, Invocation, Value};

/// A query, and the platform that the person has in mind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryDraft {
    pub query: String,
    pub platform: String,
}

/// A query with its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleDraft {
    #[serde(default)]
    pub query: String,
    pub platform: String,
    pub calls: Vec<DraftCall>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftCall {
    pub function: String,
    pub arguments: Vec<DraftArgument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftArgument {
    pub name: String,
    pub value: Json,
    pub source: ArgumentSource,
    /// The basic features that the value rests on, or `history`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// Other values that are as right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Json>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_omit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArgumentSource {
    Query,
    /// Copied from the profile.
    Profile,
    /// Chosen among the profile's facts, or worked out from them.
    Derived,
}

/// The texts, numbers and flags in a value.
pub fn scalars(value: &Json) -> Vec<&Json> {
    match value {
        Json::Array(items) => items.iter().flat_map(scalars).collect(),
        Json::Object(members) => members.values().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}

/// With `has_notes`, each argument cites its fields and offers alternatives.
pub fn answer_schema<'a>(
    platforms: impl IntoIterator<Item = &'a str>,
    functions: impl IntoIterator<Item = &'a str>,
    has_notes: bool,
) -> Json {
    let kinds = ["string", "number", "boolean", "array", "object"].map(schema::of_type);
    let value = json!({ "anyOf": kinds });
    let mut members = vec![("name", schema::text()), ("value", value)];
    if has_notes {
        let wording = json!({ "anyOf": [schema::text(), schema::list(schema::text())] });
        members.extend([
            ("source", schema::one_of(["query", "profile", "derived"])),
            ("fields", schema::list(schema::text())),
            ("also", schema::list(wording)),
            ("may_omit", schema::of_type("boolean")),
        ]);
    } else {
        members.push(("source", schema::one_of(["query", "profile"])));
    }
    let argument = schema::object(members);
    let call = schema::object([
        ("function", schema::one_of(functions)),
        ("arguments", schema::list(argument)),
    ]);
    schema::object([
        ("platform", schema::one_of(platforms)),
        ("calls", schema::list(call)),
    ])
}

impl SampleDraft {
    /// Of calls that the user typed. What they left as it was keeps its notes from `earlier`.
    pub fn typed(query: &str, typed: Invocation, earlier: Option<&Self>) -> Self {
        let argument = |(name, value): (String, Value)| {
            let value = value.to_json();
            let namesakes = || {
                earlier
                    .into_iter()
                    .flat_map(Self::arguments)
                    .filter(|it| it.name == name)
            };
            match namesakes().find(|it| it.value == value) {
                Some(same) => same.clone(),
                None => DraftArgument {
                    source: namesakes()
                        .next()
                        .map_or(ArgumentSource::Query, |it| it.source),
                    name,
                    value,
                    fields: Vec::new(),
                    also: Vec::new(),
                    may_omit: false,
                },
            }
        };
        let call = |call: Call| DraftCall {
            function: call.function,
            arguments: call.arguments.into_iter().map(argument).collect(),
        };
        Self {
            query: query.trim().to_owned(),
            platform: typed.platform.to_plain_text(),
            calls: typed.calls.into_iter().map(call).collect(),
        }
    }

    pub fn arguments_mut(&mut self) -> impl Iterator<Item = &mut DraftArgument> {
        self.calls.iter_mut().flat_map(|it| &mut it.arguments)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &DraftArgument> {
        self.calls.iter().flat_map(|it| &it.arguments)
    }

    /// What is derived is from the profile too.
    pub fn parameters_from(&self, source: ArgumentSource) -> IndexSet<&str> {
        use ArgumentSource::{Derived, Profile};
        self.arguments()
            .filter(|it| it.source == source || (it.source, source) == (Derived, Profile))
            .map(|it| it.name.as_str())
            .collect()
    }

    pub fn needs_profile(&self) -> bool {
        self.arguments()
            .any(|it| it.source != ArgumentSource::Query)
    }

    pub fn invocation(&self) -> Invocation {
        let argument = |it: &DraftArgument| (it.name.clone(), it.python_value());
        let call = |call: &DraftCall| Call {
            function: call.function.clone(),
            arguments: call.arguments.iter().map(argument).collect(),
        };
        Invocation {
            platform: self.platform.as_str().into(),
            calls: self.calls.iter().map(call).collect(),
        }
    }

    /// In PTBench's layout, where each parameter has a list of accepted values.
    pub fn answer_json(&self) -> Json {
        let call = |call: &DraftCall| {
            let parameters = call.arguments.iter().map(|it| (&it.name, it.accepted()));
            json!({ &call.function: Json::from_iter(parameters) })
        };
        json!([self.platform, Json::from_iter(self.calls.iter().map(call))])
    }
}

impl DraftArgument {
    /// A copy of a basic feature takes that feature's new value.
    pub(crate) fn follow(&mut self, old_features: &Json, new_features: &Json) {
        let is_cited = |field: &str| {
            let mut cited = self.fields.iter();
            self.fields.is_empty() || cited.any(|it| plain(it).ends_with(&plain(field)))
        };
        let mut old = old_features.as_object().into_iter().flatten();
        let copied = old.find(|(field, it)| {
            is_cited(field) && plain(&as_text(it)) == plain(&as_text(&self.value))
        });
        if self.source != ArgumentSource::Query
            && (self.value.is_string() || self.value.is_number())
            && let Some((field, old)) = copied
            && let Some(new) = new_features.get(field).filter(|it| *it != old)
        {
            let text = as_text(new);
            let typed = text.parse().ok().filter(|_| !self.value.is_string());
            self.value = typed.unwrap_or(Json::String(text));
            self.also.clear();
        }
    }

    /// An empty text among them lets the argument be left out.
    fn accepted(&self) -> Json {
        let values = [&self.value].into_iter().chain(&self.also).cloned();
        values.chain(self.may_omit.then(|| "".into())).collect()
    }

    pub fn python_value(&self) -> Value {
        python_value(&self.value)
    }
}

pub fn python_value(json: &Json) -> Value {
    let json = json.to_string();
    Value::from_json(&json).unwrap_or(Value::Text(json))
}
