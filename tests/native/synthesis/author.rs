//! A scripted model for every step. A reply depends on its prompt alone.

use ptool_studio::model::Prompt;
use ptool_studio::synthesis::{Digest, prompt_digest};
use serde_json::{Value as Json, json};

/// In the value of every implicit feature, and nowhere else.
pub const SECRET: &str = "secretly";

pub fn reply(prompt: &Prompt) -> Json {
    let schema = &prompt.reply_schema.as_ref().unwrap()["properties"];
    let (key, list) = schema.as_object().unwrap().iter().next().unwrap();
    let (item, seed) = (&list["items"]["properties"], prompt_digest(prompt));
    let count = list["minItems"].as_u64().unwrap_or(0) as usize;
    let batch = |make: &dyn Fn(usize, Digest) -> Json| json!({ key: Json::from_iter((0..count).map(|index| make(index, seed.numbered(index)))) });
    let platform = &item["platform"]["enum"][0];
    match key.as_str() {
        "platforms" => batch(
            &|index, tag| json!({ "name": format!("P{tag}"), "characteristics": [{ "name": "price", "value": format!("Level {index}.") }] }),
        ),
        "groups" if item.get("members").is_some() => clusters(choices(&item["members"]), seed),
        "groups" => batch(
            &|_, tag| json!({ "name": format!("Group {tag}"), "description": "Some functions." }),
        ),
        "functions" => batch(&|index, tag| function(index, tag)),
        "features" => features(choices(&item["members"])),
        "people" => batch(&|_, tag| {
            let value = |name: &str| {
                if name.contains("taste") {
                    format!("{SECRET} likes {tag}")
                } else {
                    format!("{name} {tag}")
                }
            };
            item.as_object()
                .unwrap()
                .keys()
                .map(|name| (name, value(name)))
                .collect()
        }),
        "history" => batch(&|index, tag| {
            // The first platform is always the right one, so a story that turns begins on the second.
            let turns = ["The story: the first", "the very last"]
                .iter()
                .any(|it| prompt.user().contains(it));
            let platform = &item["platform"]["enum"][usize::from(turns && index <= count / 2)];
            json!({ "platform": platform, "action": format!("Bought {tag}.") })
        }),
        "requests" => batch(&|index, tag| {
            let brief = prompt
                .user()
                .lines()
                .filter(|it| it.contains(". It needs "))
                .nth(index)
                .unwrap();
            let function = brief
                .split([' ', '.'])
                .find_map(|it| it.strip_prefix("do_"))
                .unwrap();
            let times = if brief.contains("two calls") {
                "twice"
            } else {
                "once"
            };
            json!({ "query": format!("{function} {tag} {times}"), "platform": platform })
        }),
        "platform" => answer(prompt, &list["enum"][0]),
        _ => {
            json!({ "reason": "Fine.", "values_right": true, "nothing_invented": true, "query_solved": true, "platform_suits": true, "best_platform": schema["best_platform"]["enum"][0], "fair_alternatives": [1] })
        }
    }
}

fn choices(list: &Json) -> Vec<&str> {
    list["items"]["enum"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Json::as_str)
        .collect()
}

fn function(index: usize, tag: Digest) -> Json {
    let parameter = |name: &str, kind: &str, required: bool, choices: &[&str]| json!({ "name": name, "type": kind, "description": "A value.", "choices": choices, "required": required });
    let parameters = [
        parameter("item", "string", true, &[]),
        parameter("address", "string", true, &[]),
        parameter("count", "integer", false, &[]),
        parameter("size", "string", false, &["small", "large"]),
        parameter(&format!("code_{index}"), "string", false, &[]),
    ];
    json!({ "name": format!("do_{tag}"), "description": "Does a thing.", "parameters": parameters })
}

fn features(leaves: Vec<&str>) -> Json {
    let (unrelated, leaves): (Vec<_>, Vec<_>) = leaves
        .into_iter()
        .partition(|it| ["item", "count"].contains(it));
    let feature = |leaf: &str| {
        let (name, kind) = leaf
            .strip_prefix("platform ")
            .map_or((leaf.to_owned(), "basic"), |it| {
                (format!("{it}_taste"), "implicit")
            });
        json!({ "name": name, "kind": kind, "description": "A feature.", "members": [leaf] })
    };
    json!({ "features": Json::from_iter(leaves.into_iter().map(feature)), "unrelated": unrelated })
}

fn clusters(nodes: Vec<&str>, seed: Digest) -> Json {
    let group = |(index, members)| json!({ "name": format!("Cluster {}", seed.numbered(index)), "description": "Alike.", "members": members });
    json!({ "groups": Json::from_iter(nodes.chunks(3).enumerate().map(group)) })
}

fn answer(prompt: &Prompt, platform: &Json) -> Json {
    let profile: Json = serde_json::from_str(prompt.system().lines().last().unwrap()).unwrap();
    let words: Vec<&str> = prompt.user().split_whitespace().collect();
    let features = profile["basic_features"].as_object().unwrap();
    let (field, address) = features
        .iter()
        .find(|(name, _)| name.starts_with("address"))
        .map_or(("address", &Json::Null), |(name, it)| (name, it));
    let mut arguments = vec![
        json!({ "name": "item", "value": words[1], "source": "query" }),
        json!({ "name": "address", "value": address, "source": "profile", "fields": [field] }),
    ];
    if prompt.system().contains(r#""from":"#) {
        arguments.push(json!({ "name": "from", "value": words[2], "source": "query" }));
        arguments.push(json!({ "name": "stop-list", "value": [{ "place": words[1], "kind": "depot" }], "source": "query" }));
    }
    let call = json!({ "function": format!("do_{}", words[0]), "arguments": arguments });
    json!({ "platform": platform, "calls": vec![call; if words[2] == "twice" { 2 } else { 1 }] })
}
