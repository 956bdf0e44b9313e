//! The built-in recording, and the project file of each released format.

use ptool_studio::synthesis::{
    ArgumentSource, Pipeline, ProjectEstimate, ProjectFile, Stage, as_text,
};

use super::{drive, start};
use crate::support::assert_contains;

fn replayed() -> Pipeline {
    let file = ProjectFile::read(include_str!("../../../public/recording.json")).unwrap();
    let (recording, mut pipeline) = (file.recording(Default::default()), start(file.project.plan));
    drive(&mut pipeline, Stage::Splits, |task| {
        match recording.reply(&task.request.prompt()) {
            Some(reply) => reply.text.clone(),
            None => panic!(
                "The prompt of “{}” has changed. Renew the recording: see docs/synthesis.md.",
                task.unit.title()
            ),
        }
    });
    pipeline
}

#[test]
fn the_recording_answers_todays_prompts() {
    let pipeline = replayed();
    let accepted = Vec::from_iter(pipeline.accepted());
    assert!(accepted.len() >= 20);
    assert!(
        accepted
            .iter()
            .filter(|(.., draft)| draft.needs_profile())
            .count()
            * 2
            > accepted.len()
    );
    assert!(accepted.iter().any(|(.., draft)| draft.calls.len() > 1));
    for (pair, candidate, draft) in accepted {
        assert!(
            draft
                .parameters_from(ArgumentSource::Query)
                .is_disjoint(&draft.parameters_from(ArgumentSource::Profile))
        );
        for argument in draft
            .arguments()
            .filter(|it| it.source == ArgumentSource::Profile && it.value.is_string())
        {
            let is_choice = pair
                .view(candidate)
                .toolkit
                .json
                .as_str()
                .contains(&argument.value.to_string());
            assert!(is_choice || pair.profile.as_str().contains(&as_text(&argument.value)));
        }
    }
}

#[test]
fn a_project_of_format_1_opens_whole() {
    let mut pipeline = Pipeline::from(
        ProjectFile::read(include_str!("../../fixtures/projects/format-1.json")).unwrap(),
    );
    pipeline.refresh();
    assert!(pipeline.is_finished());
    assert_eq!(
        (pipeline.people().len(), pipeline.accepted().count()),
        (2, 3)
    );
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let error = |text| ProjectFile::read(text).err().unwrap();
    assert_contains(error("[]"), "no synthesis project");
    assert_contains(error(r#"{"version":99,"data":{}}"#), "newer PTool Studio");
}

#[test]
fn the_estimate_is_near_the_recordings_tokens() {
    let pipeline = replayed();
    let (estimate, used) = (
        ProjectEstimate::of(&pipeline.project().plan),
        pipeline.log().usage(),
    );
    for (expected, used) in [
        (estimate.prompt_tokens, used.prompt_tokens),
        (estimate.reply_tokens, used.completion_tokens),
    ] {
        assert!(
            expected.abs_diff(used) * 4 < used,
            "{expected} against {used}"
        );
    }
}
