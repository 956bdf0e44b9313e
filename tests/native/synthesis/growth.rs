//! Topping up and growing pay only for what is new, and move no sample to another split.

use std::collections::HashMap;

use ptool_studio::synthesis::{
    Cap, Change, Digest, Growth, ItemKind, Pipeline, Plan, Project, ProjectFile, Review, Split,
    Stage, Step,
};
use serde_json::json;

use super::{apply, drive, edit, finished, records, redo, small_plan, start, usual};

#[track_caller]
fn assert_none_moved(before: &HashMap<Digest, Split>, pipeline: &Pipeline) {
    let moved = pipeline
        .splits()
        .into_iter()
        .find(|(id, split)| before.get(id).is_some_and(|it| it != split));
    assert_eq!(moved, None);
}

#[test]
fn rejected_samples_are_replaced_until_the_target_is_met() {
    let (mut pipeline, mut checks) = (start(small_plan()), 0);
    drive(&mut pipeline, Stage::Splits, |task| {
        checks += usize::from(task.unit.step == Step::Verdict);
        let is_harsh = task.unit.step == Step::Verdict && checks % 2 == 0;
        usual(task).replace(
            "\"query_solved\":true",
            &format!("\"query_solved\":{}", !is_harsh),
        )
    });
    assert_eq!(
        (pipeline.accepted().count(), pipeline.candidates().count()),
        (16, 31)
    );
}

#[test]
fn a_model_that_is_always_wrong_ends_without_a_cap() {
    let mut pipeline = start(Plan {
        layers: vec![1],
        queries: 1,
        ..small_plan()
    });
    drive(&mut pipeline, Stage::Splits, |task| {
        usual(task).replace("\"values_right\":true", "\"values_right\":false")
    });
    assert_eq!(
        (pipeline.accepted().count(), pipeline.candidates().count()),
        (0, 9)
    );
}

#[test]
fn a_rejection_moves_no_sample_in_either_method() {
    let first = ProjectFile::read(include_str!("../../../public/recording-first.json")).unwrap();
    for mut pipeline in [
        finished(Plan {
            queries: 8,
            ..small_plan()
        }),
        first.into(),
    ] {
        pipeline.refresh();
        let before = pipeline.splits();
        for (id, _) in before
            .iter()
            .filter(|(_, split)| **split == Split::TrainedUser)
        {
            apply(
                &mut pipeline,
                Change::Review(*id, Some(Review::Rejected(String::new()))),
            );
            assert_none_moved(&before, &pipeline);
        }
        let held_out = *pipeline.held_out().iter().next().unwrap();
        apply(&mut pipeline, Change::Prune(held_out));
        assert_none_moved(&before, &pipeline);
        assert!(pipeline.accepted().count() > 10);
    }
}

#[test]
fn growth_pays_only_for_what_is_new() {
    let mut pipeline = finished(small_plan());
    let scenario = Change::Add {
        list: pipeline.project().root(),
        kind: ItemKind::Scenario,
        json: json!({ "name": "banking" }),
    };
    let changes = [
        (
            Change::Grow(Growth {
                people: 2,
                queries: 0,
            }),
            24,
        ),
        (
            Change::Grow(Growth {
                people: 0,
                queries: 2,
            }),
            36,
        ),
        (scenario, 54),
    ];
    for (change, samples) in changes {
        let (before, splits) = (records(&pipeline), pipeline.splits());
        let announced = pipeline.forecast(change.clone()).unwrap().later_requests;
        apply(&mut pipeline, change);
        let steps = redo(&mut pipeline);
        let answers = steps.iter().filter(|it| **it == Step::Answer).count();
        assert_eq!(
            (pipeline.accepted().count(), answers),
            (samples, samples - before.len())
        );
        assert!(
            announced.abs_diff(steps.len()) * 5 < steps.len(),
            "{announced} against {}",
            steps.len()
        );
        let after = records(&pipeline);
        assert!(before.iter().all(|it| after.contains(it)));
        assert_none_moved(&splits, &pipeline);
    }
}

#[test]
fn a_usual_cap_makes_room_for_an_edit_and_a_chosen_one_does_not() {
    for (cap, has_room) in [
        (Cap::usual(10), true),
        (Cap::read("15", "").unwrap(), false),
    ] {
        let mut pipeline = finished(small_plan());
        pipeline.set_project(Project {
            cap,
            ..pipeline.project().clone()
        });
        assert_eq!(pipeline.with_room(), None);
        let change = edit(
            &pipeline.people()[0].made,
            ItemKind::Person,
            "/basic_features/address",
            "4 Quay Street",
        );
        apply(&mut pipeline, change);
        let limit = pipeline
            .with_room()
            .map_or(cap, |it| it.cap)
            .requests
            .unwrap();
        redo(&mut pipeline);
        assert_eq!(pipeline.log().requests() as u64 <= limit, has_room);
    }
    assert_eq!(Pipeline::with_room(&start(small_plan())), None);
}
