//! The tolerant views, identities and filters.

use ptool_studio::call::Value;
use ptool_studio::dataset::{Facet, Filter, Platform, Profile, Tool};
use serde_json::{Value as Json, json};

use crate::support::{dataset, record_with};

/// The value itself, as JSON text, and as Python-literal text with a full stop.
fn forms(json: &Json) -> [Value; 3] {
    let value = Value::from_json(&json.to_string()).unwrap();
    [
        Value::Text(json.to_string()),
        Value::Text(format!("{value}.")),
        value,
    ]
}

#[test]
fn profiles_are_read_in_every_shape() {
    let basic = json!({ "name": "Ada", "member": true });
    let item = json!({ "platform": "P", "action": "bought tea" });
    let shapes = [
        (
            json!({ "basic_features": basic, "user_history": { "shop": [item] } }),
            Some("shop"),
            Some("P"),
        ),
        (
            json!({ "basic_features": basic, "user_history": { "shop": ["bought tea"] } }),
            Some("shop"),
            None,
        ),
        (
            json!({ "basic_features": basic.to_string(), "user_history": [item] }),
            None,
            Some("P"),
        ),
        (
            json!({ "name": "Ada", "member": true, "history": ["bought tea"] }),
            None,
            None,
        ),
    ];
    for (shape, scenario, platform) in shapes {
        for value in forms(&shape) {
            let profile = Profile::read(&value).unwrap();
            assert_eq!(profile.name(), Some("Ada"));
            assert_eq!(
                profile.basic_features[1],
                ("member".to_owned(), Value::Bool(true))
            );
            let [item] = profile.history.as_slice() else {
                panic!("{profile:?}")
            };
            let found = (
                item.scenario.as_deref(),
                item.platform.as_deref(),
                item.action.as_str(),
            );
            assert_eq!(found, (scenario, platform, "bought tea"));
        }
    }
}

#[test]
fn extra_profile_sections_are_kept_apart() {
    let [.., value] = forms(&json!({ "basic_features": { "age": 3 }, "notes": ["x"] }));
    let profile = Profile::read(&value).unwrap();
    assert_eq!(
        (
            profile.basic_features.len(),
            profile.other_sections[0].0.as_str()
        ),
        (1, "notes")
    );
}

#[test]
fn platforms_are_read_in_every_shape() {
    let shapes = [
        (
            json!([{ "name": "P", "profile": { "price": "low" } }]),
            Some("price"),
        ),
        (
            json!([{ "name": "P", "description": "low" }]),
            Some("description"),
        ),
        (json!({ "P": { "price": "low" } }), Some("price")),
        (json!({ "P": "low" }), Some("description")),
        (json!(["P"]), None),
    ];
    for (shape, characteristic) in shapes {
        for value in forms(&shape) {
            let characteristics = characteristic.map(|it| (it.to_owned(), "low".to_owned()));
            let expected = Platform {
                name: "P".to_owned(),
                characteristics: characteristics.into_iter().collect(),
            };
            assert_eq!(Platform::read_all(&value), Some(vec![expected]), "{shape}");
        }
    }
}

#[test]
fn tools_are_read_in_every_shape() {
    let properties =
        json!({ "a": { "type": "array", "items": { "type": "string", "enum": ["x"] } } });
    let function =
        json!({ "name": "f", "parameters": { "properties": properties, "required": ["a"] } });
    let shapes = [
        (
            json!([{ "type": "function", "function": function, "response": {} }]),
            None,
        ),
        (json!([function]), None),
        (json!({ "P": [function] }), Some("P")),
        (
            json!([{ "platform": "P", "function": function }]),
            Some("P"),
        ),
    ];
    for (shape, platform) in shapes {
        for value in forms(&shape) {
            let tool = &Tool::read_all(&value).unwrap()[0];
            assert_eq!(
                (tool.name.as_str(), tool.platform.as_deref()),
                ("f", platform)
            );
            let parameter = &tool.parameters[0];
            assert_eq!(parameter.type_label(), "array of string");
            assert_eq!(
                (parameter.required, &parameter.choices[..]),
                (true, &["x".into()][..])
            );
        }
    }
}

#[test]
fn a_record_of_unknown_shape_loads_with_its_parts_as_they_came() {
    let dataset = dataset([record_with(
        json!({ "user_profile": 7, "platforms": "any", "tools": [[1]] }),
    )]);
    let sample = &dataset.samples[0];
    assert_eq!(
        (
            dataset.profile(sample),
            dataset.platforms(sample),
            dataset.tools(sample)
        ),
        (None, None, None)
    );
    assert_eq!(dataset.part(sample.tools).json(), "[[1]]");
}

#[test]
fn users_are_their_basic_features_and_scenarios_their_platforms() {
    let record = |basic: Json, scenario: &str, platforms: Json| {
        let history = json!({ scenario: [{ "platform": platforms[0], "action": "x" }] });
        let profile = json!({ "basic_features": basic, "user_history": history });
        record_with(json!({ "user_profile": profile, "platforms": platforms }))
    };
    let dataset = dataset([
        record(
            json!({ "name": "Sam", "age": 30 }),
            "shop",
            json!(["A", "B"]),
        ),
        record(json!({ "age": 30, "name": "Sam" }), "travel", json!(["C"])),
        record(
            json!({ "name": "Sam", "age": 31 }),
            "shop",
            json!(["B", "A"]),
        ),
    ]);
    assert_eq!(
        Vec::from_iter(dataset.users.iter().map(|it| &it.name)),
        ["Sam", "Sam (2)"]
    );
    assert_eq!(dataset.scenarios, ["shop", "travel"]);
    let found = dataset.samples.iter().map(|it| (it.user, it.scenario));
    assert_eq!(Vec::from_iter(found), [(0, 0), (0, 1), (1, 0)]);
}

#[test]
fn filters_combine_and_a_facets_counts_ignore_its_own_choice() {
    let dataset = dataset([
        record_with(json!({ "query": "Green tea", "profile_params": ["a"] })),
        record_with(json!({ "query": "tea, green", "answer": ["Q", [{ "g": {} }, { "g": {} }]] })),
        record_with(json!({ "query": "coffee" })),
    ]);
    let mut filter = Filter {
        search: "TEA green".to_owned(),
        ..Filter::default()
    };
    assert_eq!(filter.apply(&dataset), [0, 1]);
    filter.choose(Facet::Function, Some("g".to_owned()));
    assert_eq!(filter.apply(&dataset), [1]);
    assert_eq!(
        filter.counts(&dataset, Facet::Function),
        [("g".to_owned(), 1), ("f".to_owned(), 1)]
    );
    assert_eq!(
        filter.counts(&dataset, Facet::NeedsProfile),
        [("no".to_owned(), 1)]
    );
}
