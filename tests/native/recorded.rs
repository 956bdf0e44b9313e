//! The recorded runs on the demo data.

use std::fs;

use ptool_studio::run::RecordedRuns;

use crate::demo::demo;
use crate::support::{dataset, record_with, repository};

fn recorded() -> RecordedRuns {
    serde_json::from_str(&fs::read_to_string(repository("public/recorded-runs.json")).unwrap())
        .unwrap()
}

#[test]
fn each_reply_answers_todays_prompt_and_is_credited() {
    let (demo, recorded) = (demo(), recorded());
    let runs = recorded.runs(&demo);
    assert_eq!(
        Vec::from_iter(runs.iter().map(|(it, _)| it.condition())),
        RecordedRuns::CONDITIONS
    );
    for (run, replies) in runs {
        let renew = "renew the recording, as docs/development.md describes";
        assert_eq!(
            recorded.conditions[&run.condition()].prompts,
            run.prompts_digest(&demo),
            "{renew}"
        );
        assert_eq!(replies.len(), demo.samples.len());
        assert!(run.is_built_in() && run.label().starts_with("recorded · Claude (model-written)"));
    }
}

#[test]
fn they_belong_to_no_other_dataset() {
    assert!(
        recorded()
            .runs(&dataset([record_with(serde_json::json!({}))]))
            .is_empty()
    );
}

#[test]
fn the_probes_answer_todays_prompts() {
    let (demo, recorded) = (demo(), recorded());
    let (probes, run, replies) = recorded.probe_run(&demo).unwrap();
    let renew = "renew the recording, as docs/development.md describes";
    assert_eq!(
        recorded.probes.prompts,
        run.prompts_digest(&probes),
        "{renew}"
    );
    assert_eq!(replies.len(), probes.samples.len());
    assert!(run.is_built_in() && run.label() == "recorded · Claude (model-written)");
}
