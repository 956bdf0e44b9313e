//! A tool's parameters as standard JSON Schema, and values checked against it.

use std::cell::RefCell;
use std::collections::HashMap;

use boon::{Compiler, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::{Value as Json, json};

use super::{Parameter, Tool};
use crate::call::Value;

const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
const MAX_COMPILED: usize = 2_000;

thread_local! {
    /// By their text. Compiling costs far more than checking, and most parameters are alike.
    static COMPILED: RefCell<HashMap<String, Option<(Schemas, SchemaIndex)>>> = RefCell::default();
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SchemaFault {
    Type,
    Choice,
    /// Such as a bound or a pattern, in the validator's words.
    Other(String),
}

impl Tool {
    /// A type that JSON Schema lacks becomes `unknown_type`, or with `None` takes any value.
    pub fn json_schema(&self, unknown_type: Option<&str>) -> Json {
        self.schema_of(&self.parameters, unknown_type)
    }

    fn schema_of(&self, parameters: &[Parameter], unknown_type: Option<&str>) -> Json {
        let written = self
            .schema
            .as_deref()
            .map(Value::to_json)
            .unwrap_or_default();
        let properties = written.get("properties").unwrap_or(&written);
        let properties = parameters
            .iter()
            .map(|it| (&it.name, properties[&it.name].clone()));
        let required = parameters
            .iter()
            .filter(|it| it.required)
            .map(|it| it.name.as_str());
        let mut schema = json!({ "type": "object", "properties": Json::from_iter(properties), "required": Json::from_iter(required) });
        for key in DEFINITIONS
            .into_iter()
            .filter(|it| written.get("properties").is_some() && written[it].is_object())
        {
            schema[key] = written[key].clone();
        }
        standardise(&mut schema, unknown_type);
        schema
    }

    /// A schema that is itself unsound takes any value.
    pub fn violation(&self, parameter: &str, value: &Value) -> Option<SchemaFault> {
        let own = self.parameters.iter().find(|it| it.name == parameter)?;
        let mut whole = self.schema_of(std::slice::from_ref(own), None);
        let mut schema = json!({ "allOf": [whole["properties"].get_mut(parameter)?.take()] });
        schema["allOf"][0]
            .as_object_mut()?
            .shift_remove("description");
        for key in DEFINITIONS {
            if let Some(definitions) = whole.get_mut(key) {
                schema[key] = definitions.take();
            }
        }
        COMPILED.with_borrow_mut(|compiled| {
            if compiled.len() >= MAX_COMPILED {
                compiled.clear();
            }
            let (schemas, index) = compiled
                .entry(schema.to_string())
                .or_insert_with(|| compile(schema))
                .as_ref()?;
            Some(gravest(&schemas.validate(&value.to_json(), *index).err()?))
        })
    }
}

fn compile(schema: Json) -> Option<(Schemas, SchemaIndex)> {
    const LOCATION: &str = "urn:parameter";
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // With no scheme, a reference reaches no file and no server.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(LOCATION, schema).ok()?;
    let index = compiler.compile(LOCATION, &mut schemas).ok()?;
    Some((schemas, index))
}

fn gravest(error: &ValidationError<'_, '_>) -> SchemaFault {
    let causes = error.causes.iter().map(gravest);
    // Among alternatives, the one that came nearest says most.
    let cause = if matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_)) {
        causes.max()
    } else {
        causes.min()
    };
    cause.unwrap_or_else(|| match &error.kind {
        ErrorKind::Type { .. } => SchemaFault::Type,
        ErrorKind::Enum { .. } | ErrorKind::Const { .. } => SchemaFault::Choice,
        other => SchemaFault::Other(other.to_string()),
    })
}

/// Datasets write Python's type names, leave out `items` and give a list its items' choices.
fn standardise(schema: &mut Json, unknown_type: Option<&str>) {
    let Some(members) = schema.as_object_mut() else {
        return;
    };
    members.retain(|keyword, value| match (keyword.as_str(), value) {
        ("required", value) => value.is_array(),
        ("type", Json::String(written)) => standard_type(written)
            .or(unknown_type)
            .map(|it| it.clone_into(written))
            .is_some(),
        _ => true,
    });
    let kind = members.get("type").unwrap_or(&Json::Null);
    if kind == "array"
        || kind
            .as_array()
            .is_some_and(|it| it.contains(&"array".into()))
    {
        let are_for_items = members.get("enum").is_some_and(|it| !it[0].is_array());
        let choices = are_for_items
            .then(|| members.shift_remove("enum"))
            .flatten();
        if let Json::Object(items) = members.entry("items").or_insert(json!({})) {
            items.extend(choices.map(|it| ("enum".to_owned(), it)));
        }
    }
    for (keyword, inner) in members {
        let inner: Vec<&mut Json> = match (keyword.as_str(), inner) {
            ("properties" | "$defs" | "definitions", Json::Object(schemas)) => {
                schemas.values_mut().collect()
            }
            ("anyOf" | "oneOf" | "allOf", Json::Array(schemas)) => schemas.iter_mut().collect(),
            ("items", items) => vec![items],
            _ => continue,
        };
        inner
            .into_iter()
            .for_each(|it| standardise(it, unknown_type));
    }
}

fn standard_type(written: &str) -> Option<&'static str> {
    Some(match written.to_lowercase().as_str() {
        "str" | "string" => "string",
        "int" | "integer" => "integer",
        "float" | "number" => "number",
        "bool" | "boolean" => "boolean",
        "list" | "tuple" | "array" => "array",
        "dict" | "object" => "object",
        "null" => "null",
        _ => return None,
    })
}
