//! Whatever the user does, in whatever order, their work stays and nothing is paid for twice.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;
use ptool_studio::synthesis::{
    CandidateStatus, Change, Digest, FeatureNode, Growth, ItemKind, Pipeline, Review, Stage, Step,
};
use serde_json::json;

use super::{edit, exported, finished, record, redo, reloaded, small_plan, usual};
use crate::support::seeded;

fn pick<T>(index: Index, items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = Vec::from_iter(items);
    (!items.is_empty()).then(|| items.swap_remove(index.index(items.len())))
}

/// `text` marks what the user types.
fn some_change(pipeline: &Pipeline, kind: usize, at: Index, text: &str) -> Option<Change> {
    let platform = || pick(at, pipeline.scenarios().iter().flat_map(|it| &it.platforms));
    let function = || {
        pick(
            at,
            pipeline
                .scenarios()
                .iter()
                .flat_map(|it| &it.groups)
                .flat_map(|it| &it.functions),
        )
    };
    let feature = || Some(&pick(at, FeatureNode::features(pipeline.features()))?.made);
    let person = || Some(&pick(at, pipeline.people())?.made);
    let sample = || pick(at, pipeline.accepted());
    Some(match kind {
        0 => edit(platform()?, ItemKind::Platform, "/name", text),
        1 => edit(platform()?, ItemKind::Platform, "/profile/price", text),
        2 => edit(function()?, ItemKind::Api, "/description", text),
        3 => edit(feature()?, ItemKind::Feature, "/description", text),
        4 => edit(person()?, ItemKind::Person, "/basic_features/name", text),
        5 | 6 => Change::Review(sample()?.1.id, Some(Review::Accepted(sample()?.2.clone()))),
        7 => Change::Review(sample()?.1.id, Some(Review::Rejected(text.to_owned()))),
        8 => Change::AskAgain(vec![
            pick(
                at,
                pipeline
                    .units()
                    .filter(|it| it.step.stage() < Stage::Answers),
            )?
            .slot,
        ]),
        9 => pick(at, Step::ALL)
            .map(|it| Change::Prompt(it, format!("{text} {}", it.default_prompt())))?,
        10 => Change::Prune(pick(at, [function()?.id, person()?.id])?),
        11 => Change::Grow(Growth {
            people: at.index(2),
            queries: 1,
        }),
        12 => Change::KeepStale(None),
        13 => Change::Undo,
        _ => return None,
    })
}

/// Every edit and review is in use, and only one whose subject the user took away may be set aside.
fn check_work(pipeline: &Pipeline) -> Result<(), TestCaseError> {
    let edits = &pipeline.project().edits;
    let mut items = Vec::from_iter(
        pipeline
            .people()
            .iter()
            .map(|it| (it.made.id, json!(it.made.value))),
    );
    items.extend(
        FeatureNode::features(pipeline.features())
            .iter()
            .map(|it| (it.made.id, json!(it.made.value))),
    );
    for scenario in pipeline.scenarios() {
        items.extend(scenario.platforms.iter().map(|it| (it.id, json!(it.value))));
        items.extend(
            scenario
                .groups
                .iter()
                .flat_map(|it| &it.functions)
                .map(|it| (it.id, json!(it.value))),
        );
    }
    for (id, json) in edits
        .replaced
        .iter()
        .filter(|(id, _)| !edits.pruned.contains(id))
    {
        let present = items.iter().find(|(own, _)| own == id).map(|(_, it)| it);
        // A person may have gained features since.
        let part =
            |it: &serde_json::Value| it.pointer("/basic_features/name").unwrap_or(it).clone();
        prop_assert_eq!(present.map(part), Some(part(json)));
    }
    let aside = HashSet::<Digest>::from_iter(pipeline.set_aside().iter().map(|it| it.id));
    for id in edits.reviews.keys() {
        match pipeline.candidate(*id).map(|(_, it)| &it.status) {
            Some(CandidateStatus::AcceptedByUser | CandidateStatus::RejectedByUser(_)) => {}
            Some(CandidateStatus::BreaksRule(_)) => prop_assert!(aside.contains(id)),
            other => {
                prop_assert!(other.is_none() && aside.contains(id) && !edits.pruned.is_empty())
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn no_work_is_lost_and_no_request_is_repeated(actions in prop::collection::vec((0..18_usize, any::<Index>()), 5..16)) {
        let mut pipeline = finished(small_plan());
        let first = exported(&pipeline);
        for (number, (kind, at)) in actions.into_iter().enumerate() {
            match (kind, some_change(&pipeline, kind, at, &format!("Typed{number}"))) {
                (_, Some(change)) => pipeline.changed(change).into_iter().for_each(|it| pipeline.set_project(it)),
                (14, _) => pipeline = reloaded(&pipeline),
                (15, _) => pipeline.due_tasks(Stage::Splits).iter().take(2).for_each(|it| record(&mut pipeline, it, usual(it))),
                _ => {
                    redo(&mut pipeline);
                    check_work(&pipeline)?;
                }
            }
            pipeline.refresh();
            prop_assert_eq!(pipeline.splits(), reloaded(&pipeline).splits());
        }
        redo(&mut pipeline);
        check_work(&pipeline)?;
        let mut keys = HashSet::new();
        prop_assert!(pipeline.log().entries().iter().all(|it| keys.insert(it.exchange.key)));

        while let Ok(project) = pipeline.changed(Change::Undo) {
            pipeline.set_project(project);
            pipeline.refresh();
        }
        prop_assert_eq!((redo(&mut pipeline), exported(&pipeline)), (vec![], first));
    }
}
