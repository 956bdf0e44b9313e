//! No command drops a run or overwrites a file of the user's.

use std::fs;

use ptool_studio::run::RunFile;
use serde_json::json;

use super::{contents, rightly, run, workplace};
use crate::command_line::{folder_with, ptool};
use crate::loopback::Loopback;
use crate::released::fixture;
use crate::scripted::says;
use crate::support::*;

#[test]
fn a_report_has_every_run_of_a_folder_and_names_an_unreadable_file() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &run(&server).replace("|out|", "|runs/live|"));
    fs::create_dir(folder.path().join("runs/offline")).unwrap();
    let replies = lines(vec![json!({ "predict": "P:[f(a=0)]" }); 6]);
    fs::write(folder.path().join("runs/offline/generation.jsonl"), replies).unwrap();
    let report = || ptool(folder.path(), "report|data.json|runs|--columns|overall");
    assert_eq!(report().code, 0);

    fs::write(
        folder.path().join("runs/torn.ptool-run.json"),
        &fixture("47f400d/run.ptool-run.json")[..900],
    )
    .unwrap();
    let report = report();
    assert_eq!(report.code, 1);
    assert_contains(report.errors, "torn.ptool-run.json");
    assert_contains(&report.out, "| small | 6 | **100.00");
    assert_contains(&report.out, "| offline | 6 | 16.67");
}

#[test]
fn replies_to_another_dataset_are_refused() {
    let replies = (20..26)
        .map(record)
        .map(|it| json!({ "query": it["query"], "label": it["answer"], "predict": "P:[]" }));
    let folder = folder_with(&[
        ("data.json", array((0..6).map(record))),
        ("generation.jsonl", lines(replies)),
    ]);
    for command in ["score", "report"] {
        let refused = ptool(
            folder.path(),
            &format!("{command}|data.json|generation.jsonl"),
        );
        assert_eq!((refused.code, refused.out.as_str()), (2, ""));
        assert_contains(refused.errors, "another dataset");
    }
}

#[test]
fn each_run_of_a_long_named_model_has_its_own_file() {
    let name = format!("/scratch/{}/checkpoint-1500", "personal-tools/".repeat(12));
    for flags in ["--repeats|3", "--ablation"] {
        let (folder, server) = (workplace(), rightly());
        assert_eq!(
            ptool(
                folder.path(),
                &format!("{}|{flags}", run(&server).replace("small", &name))
            )
            .code,
            0
        );
        let runs = contents(folder.path())
            .into_values()
            .filter_map(|it| read_run_file(&it).ok());
        assert_eq!(runs.count(), 3, "{flags}");
    }
}

#[test]
fn a_users_own_dataset_is_never_overwritten() {
    let own = array((0..2).map(|_| crate::probes::order()));
    let folder = folder_with(&[
        ("out/dataset.json", own.clone()),
        ("ds/data.json", own.clone()),
    ]);
    for (arguments, file) in [
        ("synth|--out|out|--recording", "out/dataset.json"),
        ("probe|ds|--out|ds/data.json", "ds/data.json"),
    ] {
        let refused = ptool(folder.path(), arguments);
        assert_eq!(refused.code, 2, "{arguments}");
        assert_contains(refused.errors, "left untouched");
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), own);
    }
}

#[test]
fn a_run_file_with_other_answers_survives_in_a_runs_folder() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &run(&server));
    let path = folder.path().join("out/small.ptool-run.json");
    let other = fs::read_to_string(&path)
        .unwrap()
        .replace("P:[f(a=0)]", "Q:[mine()]");
    fs::write(&path, &other).unwrap();
    ptool(folder.path(), &run(&server));
    assert!(contents(folder.path()).into_values().any(|it| it == other));
    let report = ptool(folder.path(), "report|data.json|out|--columns|overall").out;
    assert!(
        report.contains("100.00") && report.contains("| 83.33"),
        "{report}"
    );
}

#[test]
fn a_folder_of_47f400d_resumes_and_asks_only_for_what_it_lacks() {
    let server = Loopback::new(|_, _| says("PennyPage:[]"));
    let journal = fixture("47f400d/killed-run/ptool-journal.jsonl")
        .replace("http://127.0.0.1:39459/v1", &server.url);
    let folder = folder_with(&[
        ("data.json", fixture("47f400d/dataset.json")),
        (super::JOURNAL, journal),
    ]);
    assert_contains(
        ptool(folder.path(), "score|data.json|out").out,
        "41.67%  5/12",
    );
    let resumed = ptool(folder.path(), "run|data.json|--out|out");
    assert_eq!((resumed.code, server.count()), (0, 6), "{}", resumed.errors);
    assert_contains(resumed.out, "12 of 12 answered");
}

#[test]
fn an_empty_file_of_replies_and_a_zip_in_a_folder_are_named() {
    let reply = lines([json!({ "predict": "P:[]" })]);
    let folder = folder_with(&[
        ("data.json", array([record(0)])),
        ("runs/a/generation.jsonl", reply),
        ("runs/b/generation.jsonl", String::new()),
        ("runs/c.zip", String::new()),
    ]);
    let report = ptool(folder.path(), "report|data.json|runs");
    assert_eq!(report.code, 1);
    assert!(
        report.errors.contains("b/generation.jsonl") && report.errors.contains("c.zip"),
        "{}",
        report.errors
    );
}

#[test]
fn the_reference_edits_of_any_repeats_file_survive_a_resume() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &(run(&server) + "|--repeats|2"));
    let path = folder.path().join("out/small___repeat_2.ptool-run.json");
    let (data, file) = read_run_file(&fs::read_to_string(&path).unwrap()).unwrap();
    let edited = data.with_edits(crate::reference_edits::edits(&data, &[(0, "P:[f(a=7)]")]));
    fs::write(
        &path,
        RunFile::write(&edited, &file.run, &file.replies).unwrap(),
    )
    .unwrap();
    ptool(folder.path(), &run(&server));
    let (_, after) = read_run_file(&fs::read_to_string(&path).unwrap()).unwrap();
    assert_eq!(after.reference_edits, **edited.edits());
}
