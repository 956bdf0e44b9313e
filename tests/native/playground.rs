//! Editing profiles, and carrying them in files and links.

use ptool_studio::call::Value;
use ptool_studio::dataset::{Builder, Profile};
use ptool_studio::playground::*;
use serde_json::json;

use crate::demo::demo;
use crate::support::{assert_contains, dataset, record_with};

const PROFILE: &str = r#"{
    "basic_features": { "age": 30, "zip": "90210", "pets": ["cat"], "car": { "make": "Kite" } },
    "user_history": { "shop": [{ "platform": "P", "action": "bought tea", "switched_off": true }] }
}"#;

fn profile() -> Profile {
    profile_from_text(PROFILE).unwrap()
}

fn features_after(edits: impl IntoIterator<Item = Edit>) -> String {
    let edited = edits
        .into_iter()
        .fold(profile(), |profile, edit| edit.apply(&profile).unwrap());
    edited.to_value().get("basic_features").unwrap().to_string()
}

fn set(path: &[usize], text: &str) -> Edit {
    Edit::SetFeature(path.to_vec(), text.to_owned())
}

#[test]
fn features_are_changed_added_and_removed_at_any_depth() {
    let edits = [
        set(&[0], "31."),
        set(&[0], "31.5"),
        set(&[1], "10001"),
        Edit::AddFeature(vec![2], String::new(), NewFeature::Value),
        set(&[2, 1], "dog"),
        Edit::RemoveFeature(vec![2, 0]),
        Edit::AddFeature(vec![3], " seats ".to_owned(), NewFeature::List),
    ];
    assert_eq!(
        features_after(edits),
        "{'age': 31.5, 'zip': '10001', 'pets': ['dog'], 'car': {'make': 'Kite', 'seats': []}}"
    );
}

#[test]
fn an_impossible_edit_says_why() {
    let add = |name: &str| Edit::AddFeature(Vec::new(), name.to_owned(), NewFeature::Value);
    let edits = [
        add("age"),
        add(" "),
        Edit::RemoveFeature(vec![2, 9]),
        Edit::RemoveHistory(1),
    ];
    assert_eq!(
        edits.map(|edit| edit.apply(&profile()).unwrap_err()),
        [
            EditError::NameTaken("age".to_owned()),
            EditError::NoName,
            EditError::Gone,
            EditError::Gone
        ]
    );
}

#[test]
fn one_undo_takes_back_a_run_of_typing() {
    let mut timeline = Timeline::default();
    let edits = [set(&[0], "4"), set(&[0], "41"), set(&[1], "x")];
    let last = edits
        .into_iter()
        .fold(profile(), |it, edit| timeline.apply(&it, edit).unwrap());
    let middle = timeline.undo(last.clone()).unwrap();
    assert_eq!(middle.feature(&[0]), Some(&Value::Int(41.into())));
    assert_eq!(timeline.undo(middle.clone()), Some(profile()));
    assert!(!timeline.can_undo());
    assert_eq!(timeline.redo(profile()), Some(middle.clone()));
    assert_eq!(timeline.redo(middle), Some(last));
}

#[test]
fn a_profile_survives_a_file_and_a_link() {
    assert!(profile().history[0].is_off);
    let demo = demo();
    for profile in [
        profile(),
        profile().blanked(),
        Profile::default(),
        original_profile(&demo, 0, 0),
    ] {
        let text = unpack(&pack(&profile_to_text(&profile))).unwrap();
        assert_eq!(profile_from_text(&text).unwrap(), profile);
    }
}

#[test]
fn released_links_unpack_and_damaged_ones_are_refused() {
    assert_eq!(unpack("1.q1ZKTE9VsjI2qAUA").unwrap(), r#"{"age":30}"#);
    for packed in ["", "2.q1ZKTE9VsjI2qAUA", "1.!", "1.q1ZKTE"] {
        assert!(
            unpack(packed)
                .and_then(|text| profile_from_text(&text))
                .is_err(),
            "{packed}"
        );
    }
}

#[test]
fn a_record_in_a_link_becomes_a_dataset_of_one() {
    let demo = demo();
    let record = demo.record_json(&demo.samples[3]);
    let single = Builder::single(&record).unwrap();
    assert_eq!(single.record_json(&single.samples[0]), record);
    assert!(Builder::single("{}").is_none());
}

#[test]
fn a_model_sees_only_the_history_that_is_on_and_on_stage() {
    let demo = demo();
    let whole = original_profile(&demo, 0, 0);
    let edited = Edit::SwitchHistory {
        items: vec![0],
        on: false,
    }
    .apply(&whole)
    .unwrap();
    let prompt = Question::new(&demo, 0, "Hello".to_owned(), edited)
        .prompt(&demo)
        .system()
        .to_owned();
    let seen = whole
        .history
        .iter()
        .map(|item| prompt.contains(&item.action));
    assert_eq!(
        Vec::from_iter(seen.take(6)),
        [false, true, true, true, false, false]
    );
}

#[test]
fn a_users_history_is_gathered_from_all_their_samples() {
    let record = |scenario: &str| {
        let profile = json!({ "basic_features": { "name": "Ada" }, "user_history": { scenario: [scenario] } });
        record_with(json!({ "user_profile": profile, "scenario": scenario }))
    };
    let dataset = dataset([record("shop"), record("travel")]);
    assert_contains(profile_to_text(&original_profile(&dataset, 0, 0)), "travel");
}

#[test]
fn a_typed_query_is_followed_to_its_scenario() {
    let demo = demo();
    let guide = ScenarioGuide::new(&demo);
    let followed = |query| {
        guide
            .better_than(0, query)
            .map(|it| demo.scenarios[it].as_str())
    };
    assert_eq!(
        followed("Book a hotel in Oslo for 2 nights"),
        Some("travel")
    );
    assert_eq!(followed("Schedule a meeting on Friday"), Some("work"));
    assert_eq!(
        [
            "Order me a pizza",
            "Book",
            "Cancel my order",
            "Send a salad to my office"
        ]
        .map(followed),
        [None; 4]
    );
}
