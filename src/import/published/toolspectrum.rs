//! ToolSpectrum's persona records. Apps that share the name of an API are rivals.

use serde_json::{Map, Value as Json, json};

use super::{Benchmark, accepted, has};
use crate::dataset::Fields;

const FROM_QUERY: &str = "required_arguments";
const FROM_PROFILE: &str = "personalized_arguments";

pub const BENCHMARK: Benchmark = Benchmark {
    name: "ToolSpectrum",
    split: "persona",
    has_platforms: true,
    root: "BUAA-IRIP-LLM/ToolSpectrum/83585ddaef64aa02e9cdf8cc3c58627ee94cf50a",
    paths: ["data/dataset_persona.json", "api/API_description_persona.json"],
    signs: [|it| has(it, &["instruction", "toolCall"]), describes_apps],
    record,
};

fn describes_apps(fields: &Fields<'_>) -> bool {
    fields.values().any(|it| serde_json::from_str(it.get()).is_ok_and(|app| has(&app, &["APIs"])))
}

fn record(question: &Json, descriptions: &[&Json]) -> Result<Json, String> {
    let call = &question["toolCall"];
    let (app, function) = call["APP"]
        .as_str()
        .zip(call["API"].as_str())
        .ok_or("its toolCall names no APP and API")?;
    let apps = || descriptions.iter().flat_map(|it| members(it));
    let (_, own) = apps()
        .find(|(name, _)| *name == app)
        .ok_or(format!("the API descriptions have no app “{app}”"))?;
    let rivals = || {
        apps()
            .filter(|(_, it)| members(&it["APIs"]).any(|(name, _)| own["APIs"].get(name).is_some()))
    };
    let names = |section: &str| {
        let is_declared = |name: &&String| {
            members(&own["APIs"][function][section]).any(|(it, _)| split(it).0 == *name)
        };
        Vec::from_iter(
            members(&call["params"])
                .map(|(name, _)| name)
                .filter(is_declared),
        )
    };
    Ok(json!({
        "user_profile": question["persona"],
        "platforms": Json::from_iter(rivals().map(platform)),
        "tools": Json::from_iter(rivals().map(|(name, it)| (name, Json::from_iter(members(&it["APIs"]).map(tool))))),
        "query": question["instruction"],
        "answer": [app, [{ function: accepted(&call["params"])? }]],
        "query_params": names(FROM_QUERY),
        "profile_params": names(FROM_PROFILE),
    }))
}

fn members(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

fn platform((name, app): (&String, &Json)) -> Json {
    json!({ "name": name, "description": app["desc"] })
}

fn tool((name, api): (&String, &Json)) -> Json {
    let declared = members(&api[FROM_QUERY]).chain(members(&api[FROM_PROFILE]));
    let properties: Map<_, _> = declared
        .map(|(declaration, description)| {
            let (name, kind) = split(declaration);
            (
                name.to_owned(),
                json!({ "type": kind, "description": description }),
            )
        })
        .collect();
    let required = Vec::from_iter(members(&api[FROM_QUERY]).map(|(it, _)| split(it).0));
    json!({ "name": name, "description": api["desc"], "parameters": { "type": "object", "properties": properties, "required": required } })
}

/// `count (int)` as a name and a JSON Schema type.
fn split(declaration: &str) -> (&str, &'static str) {
    let (name, kind) = declaration.split_once('(').unwrap_or((declaration, ""));
    let kind = match kind.trim_end_matches(')') {
        "int" => "integer",
        "float" => "number",
        "bool" => "boolean",
        "list" => "array",
        "dict" => "object",
        _ => "string",
    };
    (name.trim(), kind)
}
