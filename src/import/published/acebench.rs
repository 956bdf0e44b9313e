//! ACEBench's preference questions. They have no platforms, and do not tag their parameters.

use serde_json::{Value as Json, json};

use super::{Benchmark, accepted, has};
use crate::dataset::SOLE_PLATFORM;

pub const BENCHMARK: Benchmark = Benchmark {
    name: "ACEBench",
    split: "preference",
    has_platforms: false,
    root: "chenchen0103/ACEBench/56dd66cf6439b0d9655ee1b353e4cd745c6f664e/data_all/data_en",
    paths: ["data_normal_preference.json", "possible_answer/data_normal_preference.json"],
    signs: [|it| has(it, &["id", "question", "function"]), |it| has(it, &["id", "ground_truth"])],
    record,
};

fn record(question: &Json, answers: &[&Json]) -> Result<Json, String> {
    let id = &question["id"];
    let answer = answers
        .iter()
        .find(|it| it["id"] == *id)
        .ok_or(format!("the file of answers has no id {id}"))?;
    let calls = answer["ground_truth"]
        .as_object()
        .ok_or("its ground truth is not one set of calls")?;
    let query = question["question"].as_str().unwrap_or_default();
    let query = query.strip_prefix("user:").unwrap_or(query).trim();

    // A parameter is from the profile if its text stands there and not in the query.
    let (said, known) = (
        query.to_lowercase(),
        question["profile"]
            .as_str()
            .unwrap_or_default()
            .to_lowercase(),
    );
    let is_known = |value: &Json| {
        value
            .as_str()
            .map(str::to_lowercase)
            .is_some_and(|it| known.contains(&it) && !said.contains(&it))
    };
    let arguments = || calls.values().filter_map(Json::as_object).flatten();
    let names = |from_profile: bool| {
        Vec::from_iter(
            arguments()
                .filter(|(_, it)| is_known(it) == from_profile)
                .map(|(name, _)| name),
        )
    };
    let calls: Result<Json, String> = calls
        .iter()
        .map(|(function, arguments)| Ok(json!({ function: accepted(arguments)? })))
        .collect();
    Ok(json!({
        "id": id,
        "user_profile": question["profile"],
        "platforms": [{ "name": SOLE_PLATFORM }],
        "tools": question["function"],
        "query": query,
        "answer": [SOLE_PLATFORM, calls?],
        "query_params": names(false),
        "profile_params": names(true),
    }))
}
