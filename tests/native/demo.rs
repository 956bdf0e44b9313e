//! The demo data is consistent enough to teach from.

use ptool_studio::call::Value;
use ptool_studio::dataset::{Dataset, Origin, Parameter, Tag, read_demo};
use ptool_studio::score::Scorer;

pub fn demo() -> Dataset {
    read_demo(include_str!("../../public/demo.json")).unwrap()
}

fn has_type(value: &Value, kind: &str) -> bool {
    matches!(
        (kind, value),
        ("string", Value::Text(_))
            | ("boolean", Value::Bool(_))
            | ("integer" | "number", Value::Int(_))
            | ("number", Value::Float(_))
    )
}

fn fits(value: &Value, parameter: &Parameter) -> bool {
    let is_allowed = |it: &Value| parameter.choices.is_empty() || parameter.choices.contains(it);
    match value.as_items() {
        Some(items) => items
            .iter()
            .all(|it| has_type(it, &parameter.item_kind) && is_allowed(it)),
        None => has_type(value, &parameter.kind) && is_allowed(value),
    }
}

fn holds(feature: &Value, value: &Value) -> bool {
    feature == value || feature.fields().any(|(_, inner)| holds(inner, value))
}

#[test]
fn it_covers_the_papers_scenarios() {
    let demo = demo();
    assert_eq!(demo.summary.origin, Origin::Demo);
    assert_eq!(
        (demo.scenarios.len(), demo.users.len(), demo.splits.len()),
        (5, 12, 2)
    );
    assert!(demo.samples.len() >= 150);
    assert!(
        demo.users
            .iter()
            .all(|user| user.implicit_features.is_some())
    );
}

#[test]
fn every_answer_obeys_its_schema_and_its_profile() {
    let demo = demo();
    for sample in &demo.samples {
        let query = &sample.query;
        let (tools, profile) = (demo.tools(sample).unwrap(), demo.profile(sample).unwrap());
        assert!(
            demo.platforms(sample)
                .unwrap()
                .iter()
                .any(|it| it.name == sample.answer.platform)
        );
        for call in &sample.answer.calls {
            let tool = tools
                .iter()
                .find(|tool| tool.name == call.function)
                .unwrap();
            let mut required = tool.parameters.iter().filter(|it| it.required);
            assert!(
                required.all(|it| call.parameters.contains_key(&it.name)),
                "{query}"
            );
            for (name, accepted) in &call.parameters {
                let parameter = tool.parameters.iter().find(|it| it.name == *name).unwrap();
                assert!(
                    accepted.iter().all(|value| fits(value, parameter)),
                    "{name} of {query}"
                );
                let is_held = profile
                    .basic_features
                    .iter()
                    .any(|(_, it)| holds(it, &accepted[0]));
                assert!(
                    sample.tag(name) == Tag::Query || is_held,
                    "{name} of {query}"
                );
            }
        }
    }
}

#[test]
fn both_scorers_accept_every_reference_answer() {
    let demo = demo();
    for sample in &demo.samples {
        let reply = sample.answer.invocation().to_string();
        for scorer in Scorer::ALL {
            assert!(scorer.judge(&demo, sample, &reply).is_right(), "{reply}");
        }
    }
}
