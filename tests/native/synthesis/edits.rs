//! An edit makes stale only what depends on it.

use ptool_studio::synthesis::{
    CandidateStatus, Change, Item, ItemKind, Pipeline, Review, SampleDraft, Stage, Step,
};
use serde_json::json;

use super::{apply, drive, exported, finished, small_plan, usual};
use crate::support::assert_contains;

fn redo(pipeline: &mut Pipeline) -> Vec<Step> {
    drive(pipeline, Stage::Splits, usual)
}

fn move_house(pipeline: &mut Pipeline) {
    let person = &pipeline.people()[0].made;
    let mut json = json!(person.value);
    json["basic_features"]["address"] = "4 Quay Street".into();
    apply(
        pipeline,
        Change::Replace {
            item: person.id,
            kind: ItemKind::Person,
            json,
        },
    );
}

#[test]
fn editing_a_person_redoes_only_their_samples() {
    let mut pipeline = finished(small_plan());
    move_house(&mut pipeline);
    let name = pipeline.people()[0].made.name();
    let stale = Vec::from_iter(pipeline.units().filter(|it| it.stale.is_some()));
    assert!(!stale.is_empty() && stale.iter().all(|it| it.subject.starts_with(&name)));
    // A history and a batch of queries in each of two scenarios, then four answers and checks.
    assert_eq!(redo(&mut pipeline).len(), 12);
    assert_eq!(pipeline.accepted().count(), 16);
    assert_contains(exported(&pipeline), "4 Quay Street");
}

#[test]
fn undoing_an_edit_costs_nothing() {
    let mut pipeline = finished(small_plan());
    let (project, before) = (pipeline.project().clone(), exported(&pipeline));
    move_house(&mut pipeline);
    redo(&mut pipeline);
    pipeline.set_project(project);
    assert_eq!(redo(&mut pipeline), []);
    assert_eq!(exported(&pipeline), before);
}

#[test]
fn stale_replies_can_be_kept() {
    let mut pipeline = finished(small_plan());
    move_house(&mut pipeline);
    let stale = |pipeline: &Pipeline| pipeline.unit_counts()[Stage::Behaviour as usize].stale;
    assert_eq!(stale(&pipeline), 2);
    apply(&mut pipeline, Change::KeepStale(Stage::Behaviour));
    assert_eq!(stale(&pipeline), 0);
    assert!(!redo(&mut pipeline).contains(&Step::Behaviour));
}

#[test]
fn pruning_a_person_asks_for_nothing() {
    let mut pipeline = finished(small_plan());
    let change = Change::Prune(pipeline.people()[0].made.id);
    apply(&mut pipeline, change);
    assert_eq!(redo(&mut pipeline), []);
    assert_eq!(pipeline.accepted().count(), 12);
}

#[test]
fn regenerating_an_api_leaves_its_siblings_and_the_other_scenario() {
    let mut pipeline = finished(small_plan());
    let names = |pipeline: &Pipeline| {
        Vec::from_iter(pipeline.scenarios()[0].tools().map(|it| it.name.clone()))
    };
    let (before, change) = (
        names(&pipeline),
        Change::Regenerate(pipeline.scenarios()[0].groups[0].functions[0].id),
    );
    apply(&mut pipeline, change);
    drive(&mut pipeline, Stage::Splits, |task| {
        assert_contains(&task.unit.subject, "takeout");
        usual(task)
    });
    let after = names(&pipeline);
    assert!(before[0] != after[0] && before[1..] == after[1..]);
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let pipeline = finished(small_plan());
    let platforms = &pipeline.scenarios()[0].platforms;
    let change = Change::Replace {
        item: platforms[0].id,
        kind: ItemKind::Platform,
        json: json!(platforms[1].value),
    };
    assert_contains(
        pipeline.changed(change).unwrap_err(),
        "There is another platform",
    );
}

#[test]
fn an_edited_prompt_redoes_its_step_and_cannot_reach_hidden_fields() {
    let mut pipeline = finished(small_plan());
    let edit =
        |step: Step, more: &str| Change::Prompt(step, format!("{more} {}", step.default_prompt()));
    assert_contains(
        pipeline
            .changed(edit(Step::Answer, "{{implicit_features}}"))
            .unwrap_err(),
        "has no field",
    );
    apply(&mut pipeline, edit(Step::Verdict, "Be harsh."));
    assert_eq!(redo(&mut pipeline), [Step::Verdict; 16]);
}

#[test]
fn a_review_has_the_last_word_within_the_rules() {
    let mut pipeline = finished(small_plan());
    let samples = Vec::from_iter(
        pipeline
            .accepted()
            .map(|(_, it, draft)| (it.id, draft.clone())),
    );
    let (id, draft) = &samples[0];
    let accept = |query: String| {
        Change::Review(
            *id,
            Some(Review::Accepted(SampleDraft {
                query,
                ..draft.clone()
            })),
        )
    };
    assert_contains(
        pipeline
            .changed(accept("Something else".to_owned()))
            .unwrap_err(),
        "Value not in the query",
    );

    apply(&mut pipeline, accept(format!("{}, please", draft.query)));
    apply(
        &mut pipeline,
        Change::Review(samples[1].0, Some(Review::Rejected("Dull".to_owned()))),
    );
    assert_eq!(redo(&mut pipeline), []);
    assert_contains(exported(&pipeline), ", please");
    assert_eq!(
        pipeline.candidate(samples[1].0).unwrap().1.status,
        CandidateStatus::RejectedByUser("Dull".to_owned())
    );
    assert_eq!(
        pipeline.funnel().losses,
        [("Rejected by you".to_owned(), 1)]
    );
}
