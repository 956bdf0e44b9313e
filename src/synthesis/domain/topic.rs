//! A scenario as the user names it, perhaps with tools that exist already:
//! a dataset's, or the user's own definitions.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Function, Item, check_text};
use crate::call::Value;
use crate::dataset::{Dataset, Platform, Tool};
use crate::tree::Catalogue;

/// A scenario as the user gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub name: String,
    /// If it has these, the model makes no APIs for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<GivenTools>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenTools {
    pub platforms: Vec<Platform>,
    pub functions: Vec<Function>,
}

impl Topic {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.trim().to_owned(),
            given: None,
        }
    }

    pub fn of_dataset(dataset: &Dataset) -> Vec<Self> {
        let catalogue = Catalogue::new(dataset, &dataset.all_samples());
        let topic = |(scenario, name): (usize, &String)| {
            let platforms = catalogue.platforms(scenario).cloned();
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

    /// An MCP server gives its list a page at a time.
    pub fn partial_list_warning(text: &str) -> Option<&'static str> {
        let value = Value::from_json(text).ok()?;
        let cursor = value
            .get("result")
            .unwrap_or(&value)
            .get("nextCursor")?
            .as_text()?;
        (!cursor.is_empty()).then_some("This list has a “nextCursor”, so the server has more tools than it holds. Ask for the other pages, and join their lists.")
    }

    /// From OpenAI's `tools`, or from the result of an MCP server's `tools/list`. They become the
    /// functions of a single platform.
    pub fn of_definitions(name: &str, text: &str) -> Result<Self, String> {
        let value =
            Value::from_json(text).map_err(|it| format!("The definitions are not JSON: {it}."))?;
        let list = value.get("result").unwrap_or(&value);
        let tools = Tool::read_all(list.get("tools").or(list.get("functions")).unwrap_or(list))
            .filter(|it| !it.is_empty());
        let tools = tools.ok_or(
            "No function definitions were found. Give OpenAI’s “tools” list, or an MCP server’s.",
        )?;
        let mut names = HashSet::new();
        if let Some(twin) = tools.iter().find(|it| !names.insert(&it.name)) {
            return Err(format!("The function {} is defined twice.", twin.name));
        }
        let shared = |tool: &Tool| Function {
            platform: None,
            ..tool.into()
        };
        let platforms = vec![Platform {
            name: name.trim().to_owned(),
            characteristics: indexmap::IndexMap::new(),
        }];
        Ok(Self {
            given: Some(GivenTools {
                platforms,
                functions: tools.iter().map(shared).collect(),
            }),
            ..Self::named(name)
        })
    }
}

impl From<&Tool> for Function {
    fn from(tool: &Tool) -> Self {
        let schema = tool.schema.as_deref().map(Value::to_json);
        let none = || json!({ "type": "object", "properties": {} });
        Self {
            name: tool.name.clone(),
            description: tool.description.clone(),
            parameters: schema.filter(Json::is_object).unwrap_or_else(none),
            platform: tool.platform.clone(),
        }
    }
}

impl Item for Topic {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn check(&self) -> Result<(), String> {
        check_text("the scenario’s name", &self.name, 200)
    }
}
