//! A sample in the making: a query, and the answer to it.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::schema;
use crate::call::{Call, Invocation, Value, read_tolerantly};

/// A query, and the platform that the person has in mind.
#[derive(Clone, Debug, PartialEq, Deserialize)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArgumentSource {
    Query,
    Profile,
}

pub fn answer_schema<'a>(
    platforms: impl IntoIterator<Item = &'a str>,
    functions: impl IntoIterator<Item = &'a str>,
) -> Json {
    let kinds = ["string", "number", "boolean", "array", "object"].map(schema::of_type);
    let value = json!({ "anyOf": kinds });
    let argument = schema::object([
        ("name", schema::text()),
        ("value", value),
        ("source", schema::one_of(["query", "profile"])),
    ]);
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
    /// From a call in the benchmark's notation, and the parameters that the profile fills.
    pub fn typed(
        query: &str,
        answer: &str,
        from_profile: &[String],
        platforms: &[&str],
    ) -> Result<Self, String> {
        let reading = read_tolerantly(answer, platforms)
            .map_err(|it| format!("The answer does not parse: {it}."))?;
        let argument = |(name, value): (String, Value)| DraftArgument {
            source: if from_profile.contains(&name) {
                ArgumentSource::Profile
            } else {
                ArgumentSource::Query
            },
            value: value.to_json(),
            name,
        };
        let call = |call: Call| DraftCall {
            function: call.function,
            arguments: call.arguments.into_iter().map(argument).collect(),
        };
        Ok(Self {
            query: query.trim().to_owned(),
            platform: reading.invocation.platform.to_plain_text(),
            calls: reading.invocation.calls.into_iter().map(call).collect(),
        })
    }

    pub fn arguments(&self) -> impl Iterator<Item = &DraftArgument> {
        self.calls.iter().flat_map(|it| &it.arguments)
    }

    pub fn parameters_from(&self, source: ArgumentSource) -> IndexSet<&str> {
        self.arguments()
            .filter(|it| it.source == source)
            .map(|it| it.name.as_str())
            .collect()
    }

    pub fn needs_profile(&self) -> bool {
        self.arguments()
            .any(|it| it.source == ArgumentSource::Profile)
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
            let parameters = call
                .arguments
                .iter()
                .map(|it| (&it.name, json!([it.value])));
            json!({ &call.function: Json::from_iter(parameters) })
        };
        json!([self.platform, Json::from_iter(self.calls.iter().map(call))])
    }
}

impl DraftArgument {
    pub fn python_value(&self) -> Value {
        let json = self.value.to_string();
        Value::from_json(&json).unwrap_or(Value::Text(json))
    }
}
