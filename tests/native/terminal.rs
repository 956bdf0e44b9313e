//! `ptool run`, `compare` and `synth`, against a server on a loopback port.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use ptool_studio::evaluate::RunFile;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::batches::{parsed_lines, result_line};
use crate::command_line::{command, finish, folder_with, ptool};
use crate::loopback::Loopback;
use crate::scripted::{KEY, Scripted, fails, prompt_of, says};
use crate::support::*;
use crate::synthesis::author;
use ptool_studio::import::{Importer, Picked, Wanted};

const JOURNAL: &str = "out/ptool-journal.jsonl";

fn workplace() -> TempDir {
    folder_with(&[
        ("data.json", array((0..6).map(record))),
        ("other.json", array((1..7).map(record))),
    ])
}

fn answer(body: &Json) -> String {
    format!(
        "P:[f(a={})]",
        prompt_of(body).user().trim_start_matches("query ")
    )
}

fn rightly() -> Loopback {
    Loopback::new(|_, body| says(&answer(body)))
}

fn run(server: &Loopback) -> String {
    format!(
        "run|data.json|--out|out|--model|small|--concurrency|1|--base-url|{}",
        server.url
    )
}

fn start(folder: &TempDir, arguments: &str) -> Child {
    command(folder.path(), arguments)
        .stderr(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

#[cfg(unix)]
fn interrupt(id: u32) {
    Command::new("sh")
        .args(["-c", &format!("kill -INT {id}")])
        .status()
        .unwrap();
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(folder.join("out"))
        .unwrap()
        .map(|it| it.unwrap().path());
    paths
        .map(|it| (it.clone(), fs::read_to_string(it).unwrap()))
        .collect()
}

fn overall(folder: &Path, predictions: &str) -> String {
    let scored = ptool(folder, &format!("score|data.json|{predictions}"));
    let line = scored.out.lines().find(|it| it.starts_with("Overall"));
    line.unwrap_or_else(|| panic!("{}", scored.errors))
        .split(' ')
        .next_back()
        .unwrap()
        .to_owned()
}

#[test]
fn a_run_asks_once_and_its_folder_and_its_file_score_alike() {
    let (folder, server) = (workplace(), rightly());
    for _ in 0..2 {
        let ran = finish(command(folder.path(), &run(&server)).env("PTOOL_API_KEY", KEY));
        assert_eq!((ran.code, server.count()), (0, 6), "{}", ran.errors);
        assert_contains(ran.out, "6/6");
    }
    assert_contains(
        &server.received()[0].head,
        &format!("authorization: bearer {KEY}"),
    );
    assert!(contents(folder.path()).values().all(|it| !it.contains(KEY)));
    assert_eq!(
        ["out", "out/small.ptool-run.json"].map(|it| overall(folder.path(), it)),
        ["6/6"; 2]
    );
    assert_contains(
        ptool(folder.path(), "score|other.json|out").errors,
        "another dataset",
    );
}

#[test]
fn an_endpoint_error_gives_exit_1_and_is_the_only_sample_asked_again() {
    let folder = workplace();
    let server = Loopback::new(|number, body| {
        if number == 2 {
            fails(400, json!("\u{1b}[2JToo long"))
        } else {
            says(&answer(body))
        }
    });
    let first = ptool(folder.path(), &run(&server));
    assert_eq!(first.code, 1);
    assert_contains(&first.errors, "6 of 6");
    assert_contains(&first.errors, "100.00% right so far");
    assert_contains(&first.errors, "1 endpoint error");
    assert!(!first.errors.contains('\u{1b}'));
    assert_eq!(
        (ptool(folder.path(), &run(&server)).code, server.count()),
        (0, 7)
    );
}

#[test]
fn a_kill_loses_only_the_request_under_way_and_a_torn_line_is_no_fault() {
    let folder = workplace();
    let server = Loopback::new(|number, body| {
        if number == 3 {
            Scripted::Stalls
        } else {
            says(&answer(body))
        }
    });
    let mut child = start(&folder, &run(&server));
    server.wait_for(4);
    assert_contains(
        ptool(folder.path(), &run(&server)).errors,
        "another ptool is working",
    );
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(overall(folder.path(), "out"), "3/3");

    let journal = fs::read(folder.path().join(JOURNAL)).unwrap();
    fs::write(folder.path().join(JOURNAL), &journal[..journal.len() - 20]).unwrap();
    assert_eq!(
        (ptool(folder.path(), &run(&server)).code, server.count()),
        (0, 8)
    );
    assert_eq!(overall(folder.path(), "out"), "6/6");
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_and_exits() {
    let folder = workplace();
    let server = Loopback::new(|number, body| {
        if number == 2 {
            Scripted::Stalls
        } else {
            says(&answer(body))
        }
    });
    let mut child = start(&folder, &run(&server));
    server.wait_for(3);
    interrupt(child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(overall(folder.path(), "out/small.ptool-run.json"), "2/2");
}

#[test]
fn a_folder_with_another_run_is_refused_untouched() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &(run(&server) + "|--first|2"));
    let before = contents(folder.path());
    for (arguments, cause) in [
        (
            run(&server).replace("data.json", "other.json"),
            "another dataset",
        ),
        (
            run(&server).replace("small", "large"),
            "a run of small, not of large",
        ),
        (run(&server) + "|--temperature|0.5", "no temperature"),
        (run(&server) + "|--native-tools", "in text"),
        (run(&server) + "|--dialect|azure", "dialect"),
        (run(&server) + "|--ablation", "no ablation"),
        (
            "run|data.json|--out|out|--rules".to_owned(),
            "a run of small",
        ),
        ("synth|--out|out|--recording".to_owned(), "holds a run"),
    ] {
        let refused = ptool(folder.path(), &arguments);
        assert_contains(refused.errors, cause);
        assert_eq!((refused.code, contents(folder.path())), (2, before.clone()));
    }
    assert_eq!(server.count(), 2);
    assert_eq!(
        (
            ptool(folder.path(), &(run(&server) + "|--all")).code,
            server.count()
        ),
        (0, 6)
    );
}

#[test]
fn a_damaged_line_within_the_journal_is_named() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &run(&server));
    let journal = fs::read_to_string(folder.path().join(JOURNAL)).unwrap();
    fs::write(
        folder.path().join(JOURNAL),
        journal.replacen("\n[", "\n?", 1),
    )
    .unwrap();
    assert_contains(
        ptool(folder.path(), &run(&server)).errors,
        "line 2 of the journal. Delete that line",
    );
    assert_eq!(overall(folder.path(), "out"), "6/6");
}

#[test]
fn a_run_file_of_the_release_resumes_and_the_key_goes_only_to_a_typed_url() {
    let (folder, server) = (workplace(), Loopback::new(|_, _| says("P:[]")));
    let file = fs::read_to_string(repository("tests/fixtures/81853fa/run.ptool-run.json")).unwrap();
    let before = RunFile::read(&file).unwrap();
    let own_url = before.run.source.endpoint().unwrap().base_url.to_string();
    fs::write(
        folder.path().join("run.json"),
        file.replace(&own_url, &server.url)
            .replace("\"needs_key\":false", "\"needs_key\":true"),
    )
    .unwrap();
    let resume = |flags: &str| {
        finish(
            command(folder.path(), &format!("run|run.json|--out|out{flags}"))
                .env("PTOOL_API_KEY", KEY),
        )
    };
    assert_contains(resume("").errors, "give --base-url");
    assert_eq!(server.count(), 0);
    assert_eq!(
        (
            resume(&format!("|--base-url|{}", server.url)).code,
            server.count()
        ),
        (0, 3)
    );
    let after = contents(folder.path())
        .into_values()
        .find_map(|it| RunFile::read(&it).ok())
        .unwrap();
    assert_eq!(
        (&after.run.id, &after.dataset.summary.id),
        (&before.run.id, &before.run.dataset_id)
    );
    assert!(
        before
            .replies
            .iter()
            .all(|(sample, it)| it.completion().is_none() || after.replies[sample] == *it)
    );
}

#[test]
fn an_ablation_goes_out_and_comes_back_as_one_batch() {
    let (folder, server) = (workplace(), rightly());
    let exported = ptool(
        folder.path(),
        &(run(&server) + "|--ablation|--first|2|--export-batch"),
    );
    assert_eq!(exported.code, 0, "{}", exported.errors);
    let requests =
        parsed_lines(&fs::read_to_string(folder.path().join("out/requests-batch.jsonl")).unwrap());
    assert_eq!(requests.len(), 6);
    let results = lines(
        requests
            .iter()
            .map(|it| result_line(it, &answer(&it["body"]), "stop")),
    );
    fs::write(
        folder.path().join("results.jsonl"),
        format!("\u{feff}{results}"),
    )
    .unwrap();
    let imported = ptool(
        folder.path(),
        "run|data.json|--out|out|--import-batch|results.jsonl",
    );
    assert_eq!(
        (imported.code, server.count()),
        (0, 0),
        "{}",
        imported.errors
    );
    assert_contains(imported.errors, "Imported 6 replies and 0 errors.\n");
    assert_contains(imported.out, "No profile");
}

#[test]
fn flags_reach_the_request() {
    let (folder, server) = (workplace(), rightly());
    fs::write(
        folder.path().join("prompt.txt"),
        "Mine\r\n{profile}{platforms}{tools}\r\n",
    )
    .unwrap();
    ptool(
        folder.path(),
        &(run(&server)
            + r#"|--prompt|prompt.txt|--search|query 4|--seed|7|--extra-body|{"top_p":0.5}"#),
    );
    let [request] = &server.received()[..] else {
        panic!()
    };
    let prompt = prompt_of(&request.body);
    assert_eq!(
        (&prompt.system()[..6], prompt.user()),
        ("Mine\n{", "query 4")
    );
    assert_eq!(
        (&request.body["seed"], &request.body["top_p"]),
        (&json!(7), &json!(0.5))
    );
    assert_contains(
        ptool(folder.path(), &(run(&server) + "|--only|split=nope")).errors,
        "no split “nope”; it has data",
    );
}

#[test]
fn compare_pairs_a_folder_with_a_file_of_replies() {
    let (folder, server) = (workplace(), rightly());
    ptool(folder.path(), &run(&server));
    fs::write(
        folder.path().join("a.jsonl"),
        lines(vec![json!({ "predict": "P:[f(a=0)]" }); 6]),
    )
    .unwrap();
    let compared = ptool(folder.path(), "compare|data.json|a.jsonl|out");
    assert_eq!(compared.code, 0);
    assert_contains(&compared.out, "B minus A is +83.33 points overall");
    assert_contains(&compared.out, "B: live · small");
    assert!(
        compared
            .out
            .lines()
            .any(|it| it.contains("(fixed)") && it.ends_with(" 5"))
    );
}

#[test]
fn synth_pauses_at_its_cap_and_resumes_to_the_same_dataset() {
    let authored = || Loopback::new(|_, body| says(&author::reply(&prompt_of(body)).to_string()));
    let synth = |folder: &TempDir, server: &Loopback, flags: &str| {
        ptool(
            folder.path(),
            &format!(
                "synth|--out|out|--model|writer|--scenarios|books|--base-url|{}{flags}",
                server.url
            ),
        )
    };
    let ([whole, parted], [first, second]) = ([workplace(), workplace()], [authored(), authored()]);
    assert_eq!(synth(&whole, &first, "").code, 0);
    assert_eq!(
        (
            synth(&parted, &second, "|--request-cap|7").code,
            second.count()
        ),
        (1, 7)
    );
    assert_contains(
        synth(&parted, &second, "|--queries|5").errors,
        "another plan",
    );
    assert_contains(
        ptool(parted.path(), "synth|--out|out|--model|other").errors,
        "written by writer",
    );
    assert_eq!(
        (
            synth(&parted, &second, "|--request-cap|999").code,
            second.count()
        ),
        (0, first.count())
    );
    let [a, b] = [&whole, &parted].map(|it| fs::read(it.path().join("out/dataset.json")).unwrap());
    assert!(a == b);
    assert_eq!(ptool(whole.path(), "check|out/dataset.json").code, 0);
}

#[test]
fn a_project_file_with_work_that_the_folder_lacks_is_never_written_over() {
    let folder = workplace();
    assert_eq!(
        ptool(folder.path(), "synth|--out|out|--recording|--through|1").code,
        0
    );
    let own = folder.path().join("out/project.ptool-project.json");
    fs::copy(repository("public/recording.json"), &own).unwrap();
    let before = contents(folder.path());
    assert_contains(
        ptool(folder.path(), "synth|--out|out").errors,
        "lacks some of what",
    );
    assert!(contents(folder.path()) == before);
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_conditions_last_request_starts_no_other_condition() {
    let (folder, (tell_id, id)) = (workplace(), std::sync::mpsc::channel::<u32>());
    let server = Loopback::new(move |_, body| {
        if let Ok(id) = id.recv() {
            interrupt(id);
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        says(&answer(body))
    });
    let mut child = start(&folder, &(run(&server) + "|--ablation|--first|1"));
    tell_id.send(child.id()).unwrap();
    drop(tell_id);
    assert_eq!(
        (child.wait().unwrap().code(), server.count()),
        (Some(130), 1)
    );
}

#[test]
fn after_a_kill_the_journal_outranks_a_stale_or_missing_run_file() {
    let folder = workplace();
    let server = Loopback::new(|number, body| {
        if number == 5 {
            Scripted::Stalls
        } else {
            says(&answer(body))
        }
    });
    ptool(folder.path(), &(run(&server) + "|--ablation|--first|1"));
    let mut child = start(&folder, &(run(&server) + "|--all"));
    server.wait_for(6);
    child.kill().unwrap();
    child.wait().unwrap();
    let files = contents(folder.path());
    let mut importer = Importer::new(Wanted::Anything, &[]);
    for (path, text) in &files {
        importer
            .add(
                path.to_str().unwrap(),
                Cursor::new(text),
                Picked::WithOthers,
            )
            .unwrap();
    }
    assert_eq!(
        Vec::from_iter(
            importer
                .finish("out")
                .unwrap()
                .runs
                .iter()
                .map(|it| it.replies.len())
        ),
        [3, 1, 1]
    );
    let full = "out/small___full_profile.ptool-run.json";
    fs::remove_file(folder.path().join(full)).unwrap();
    assert_eq!(overall(folder.path(), full), "3/3");
}

#[test]
fn a_mended_model_names_the_run_file_and_keeps_its_prices() {
    let folder = workplace();
    let server = Loopback::new(|_, body| {
        if body["model"] == "small" {
            says(&answer(body))
        } else {
            fails(404, json!("No such model"))
        }
    });
    assert_eq!(
        ptool(folder.path(), &run(&server).replace("small", "typo")).code,
        1
    );
    assert_eq!(
        ptool(
            folder.path(),
            &(run(&server) + "|--prompt-price|1|--reply-price|1")
        )
        .code,
        0
    );
    assert_eq!(
        Vec::from_iter(contents(folder.path()).into_keys()),
        [JOURNAL, "out/small.ptool-run.json"].map(|it| folder.path().join(it))
    );
    assert_contains(
        ptool(folder.path(), &(run(&server) + "|--prompt-price|9")).errors,
        "other prices",
    );
}

#[test]
fn batch_results_to_cut_prompts_are_explained_and_no_stale_requests_stay() {
    let folder = folder_with(&[(
        "data.json",
        array([record_with(json!({ "tools": "x".repeat(30_000) }))]),
    )]);
    ptool(folder.path(), &(run(&rightly()) + "|--export-batch"));
    let requests = folder.path().join("out/requests-batch.jsonl");
    let mut result = result_line(
        &parsed_lines(&fs::read_to_string(&requests).unwrap())[0],
        "P:[]",
        "stop",
    );
    result["response"]["body"]["usage"] = json!({ "prompt_tokens": 512 });
    fs::write(folder.path().join("results.jsonl"), lines([result])).unwrap();
    let imported = ptool(
        folder.path(),
        "run|data.json|--out|out|--import-batch|results.jsonl",
    );
    assert_contains(imported.errors, "--accept-cut-prompts");
    ptool(
        folder.path(),
        "run|data.json|--out|out|--accept-cut-prompts|--export-batch",
    );
    assert!(!requests.exists());
}
