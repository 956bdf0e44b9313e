//! Starting from tools that exist already: a dataset's, or the user's own definitions.

use serde_json::json;

use super::api::{Function, Rival};
use super::{GivenTools, Topic};
use crate::call::Value;
use crate::dataset::{Dataset, Tool};
use crate::tree::Catalogue;

impl Topic {
    pub fn of_dataset(dataset: &Dataset) -> Vec<Self> {
        let catalogue = Catalogue::new(dataset);
        let topic = |(scenario, name): (usize, &String)| {
            let platforms = catalogue.platforms(scenario).map(|it| Rival {
                name: it.name.clone(),
                profile: it.characteristics.clone(),
            });
            let functions = catalogue.all_tools(scenario).map(Function::from);
            Self {
                name: name.clone(),
                given: Some(GivenTools {
                    platforms: platforms.collect(),
                    functions: functions.collect(),
                }),
            }
        };
        dataset.scenarios.iter().enumerate().map(topic).collect()
    }

    /// From OpenAI's `tools`, or from the result of an MCP server's `tools/list`. They become the
    /// functions of a single platform.
    pub fn of_definitions(name: &str, text: &str) -> Result<Self, String> {
        let value = Value::from_json(text.trim_start_matches('\u{feff}'))
            .map_err(|it| format!("The definitions are not JSON: {it}."))?;
        let list = value.get("result").unwrap_or(&value);
        let tools = Tool::read_all(list.get("tools").or(list.get("functions")).unwrap_or(list))
            .filter(|it| !it.is_empty());
        let tools = tools.ok_or(
            "No function definitions were found. Give OpenAI’s “tools” list, or an MCP server’s.",
        )?;
        let functions: Vec<Function> = tools
            .iter()
            .map(|it| Function {
                platform: None,
                ..it.into()
            })
            .collect();
        if let Some(twin) = (0..functions.len()).find(|it| {
            functions[..*it]
                .iter()
                .any(|other| other.name == functions[*it].name)
        }) {
            return Err(format!(
                "The function {} is defined twice.",
                functions[twin].name
            ));
        }
        let platforms = vec![Rival {
            name: name.trim().to_owned(),
            profile: indexmap::IndexMap::new(),
        }];
        Ok(Self {
            given: Some(GivenTools {
                platforms,
                functions,
            }),
            ..Self::named(name)
        })
    }
}

impl From<&Tool> for Function {
    fn from(tool: &Tool) -> Self {
        let none = || json!({ "type": "object", "properties": {} });
        Self {
            name: tool.name.clone(),
            description: tool.description.clone(),
            parameters: tool
                .schema
                .as_deref()
                .map(Value::to_json)
                .filter(|it| it.is_object())
                .unwrap_or_else(none),
            platform: tool.platform.clone(),
        }
    }
}
