//! `ptool report`: a table, a figure and a page from several runs.

use serde_json::json;
use tempfile::TempDir;

use crate::command_line::{folder_with, ptool};
use crate::support::*;

/// Two models' folders, each with a `generation.jsonl`. The second has answered half.
fn two_models() -> TempDir {
    let records = (0..4).map(|number| {
        let mut record = record(number);
        record["query"] = json!(format!("<script>secret {number}</script>"));
        record["scenario"] = json!(if number < 2 { "food" } else { "travel" });
        record
    });
    let replies = |values: &[usize]| {
        lines(
            values
                .iter()
                .map(|it| json!({ "predict": format!("P:[f(a={it})]") })),
        )
    };
    folder_with(&[
        ("data.json", array(records)),
        ("runs/strong_v1/generation.jsonl", replies(&[0, 1, 2, 9])),
        ("runs/weak/generation.jsonl", replies(&[0, 9])),
    ])
}

fn report(flags: &str) -> String {
    let finished = ptool(
        two_models().path(),
        &format!("report|data.json|runs|{flags}"),
    );
    assert_eq!(finished.code, 0, "{}", finished.errors);
    finished.out
}

#[test]
fn the_latex_table_names_its_rows_marks_the_best_and_states_its_basis() {
    let table = report("--format|latex");
    for part in [
        r"\toprule",
        r"strong\_v1 & 4",
        r"\textbf{75.00}",
        "(2 of 4 answered)} & 4",
        "Corrected scorer, n = 4. Data: data.",
        "Unanswered samples count as wrong.",
    ] {
        assert_contains(&table, part);
    }
    assert!(table.lines().all(|it| it.matches('&').count() < 9));
}

#[test]
fn the_filter_and_the_counting_change_the_figures_and_are_stated() {
    let table = report("--answered-only|--columns|overall|--name|A|--name|B");
    assert_contains(&table, "| B (2 of 4 answered, not ranked) | 2 | 50.00");
    assert_contains(&table, "Unanswered samples are left out.");
    assert_eq!(
        report("--unanswered-wrong|--format|csv"),
        report("--format|csv")
    );
    for format in ["csv", "markdown", "latex", "html"] {
        assert_contains(
            report(&format!("--only|scenario=food|--format|{format}")),
            "Filtered by scenario food.",
        );
    }
}

#[test]
fn the_page_stands_alone_and_quotes_the_data_only_if_asked() {
    let [plain, with_failures] = [
        "--format|html",
        "--format|html|--failures|--name|<u>|--name|c",
    ]
    .map(report);
    for part in ["<svg", "Comparisons", "Method and settings"] {
        assert_contains(&plain, part);
    }
    assert!(!plain.contains("secret") && with_failures.contains("&lt;script&gt;secret 3"));
    assert!(
        ["<script", "<u>", "src=", "href="]
            .iter()
            .all(|it| !with_failures.contains(it))
    );
}

#[test]
#[ignore = "needs the real data"]
fn four_folders_of_acebench_give_four_named_rows() {
    let table = ptool(
        &real_data("acebench"),
        "report|data.json|deepseek-chat|gpt-4.1|gpt-4o|gpt-5|--columns|overall",
    )
    .out;
    for row in [
        "| gpt-4.1 | 50 | **68.00",
        "| deepseek-chat | 50 | 64.00",
        "| gpt-4o | 50 | 62.00",
        "| gpt-5 | 50 | 50.00",
    ] {
        assert_contains(&table, row);
    }
}

#[test]
fn the_figure_keeps_a_long_name_whole_on_two_lines() {
    let figure = report("--format|svg|--name|Qwen2.5 72B (ours) with no history|--name|B");
    assert_contains(&figure, ">Qwen2.5 72B (ours) with<");
    assert_contains(&figure, ">no history<");
}

#[test]
fn a_dataset_beside_its_replies_gives_no_warning() {
    let finished = ptool(two_models().path(), "report|.|.");
    assert_eq!((finished.code, finished.errors.as_str()), (0, ""));
}
