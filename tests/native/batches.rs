//! A run's round trip through batch files.

use ptool_studio::evaluate::{OutcomeKind, Reply, Run, RunSource, Scoresheet, Template};
use ptool_studio::model::batch::{Receipt, Results};
use serde_json::{Value as Json, json};

use crate::scripted::{Server, says};
use crate::support::*;

pub fn result_line(request: &Json, text: &str, finish_reason: &str) -> Json {
    let body =
        json!({ "choices": [{ "message": { "content": text }, "finish_reason": finish_reason }] });
    json!({ "custom_id": request["custom_id"], "response": { "status_code": 200, "body": body }, "error": null })
}

pub fn parsed_lines(text: &str) -> Vec<Json> {
    text.lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

#[test]
fn results_come_back_in_any_order_with_errors_and_gaps() {
    let dataset = dataset((0..6).map(record));
    let endpoint = Server::new(|_, _| says("")).model().endpoint;
    let run = Run {
        source: RunSource::Live {
            endpoint,
            template: Template::default(),
            needs_key: true,
        },
        ..run_on(&dataset)
    };
    let mut replies = [(0, Reply::from_text("P:[f(a=0)]"))].into();
    let file = run.batch_requests(&dataset, &replies);
    let requests = parsed_lines(&file);
    assert_eq!(
        (
            requests.len(),
            &requests[0]["url"],
            requests[0]["body"].get("stream")
        ),
        (5, &json!("/v1/chat/completions"), None)
    );
    assert_eq!(requests[0]["body"]["messages"][1]["content"], "query 1");

    let results = lines([
        json!({ "custom_id": requests[3]["custom_id"], "response": { "status_code": 429, "body": { "error": { "message": "Slow down" } } } }),
        json!({ "custom_id": requests[2]["custom_id"], "response": null, "error": { "code": "batch_expired", "message": "Expired" } }),
        result_line(&requests[1], "P:[f(", "length"),
        result_line(&requests[0], "P:[f(a=1)]", "stop"),
        result_line(&json!({ "custom_id": "run-1" }), "A late twin", "stop"),
    ]) + "{broken";
    let (taken, receipt) = run.take_batch(&dataset, &replies, Results::read(&results).unwrap());
    assert_eq!(
        receipt,
        Receipt {
            replies: 2,
            errors: 2,
            missing: 1,
            unused: 1,
            unreadable: 1
        }
    );
    assert_eq!(taken[&4], Reply::Failed("HTTP 429: Slow down".to_owned()));
    replies.extend(taken);
    assert_eq!(
        parsed_lines(&run.batch_requests(&dataset, &replies)).len(),
        3
    );
    let totals = Scoresheet::new(&dataset, replies, false)
        .full_report(&dataset)
        .overall;
    assert_eq!(OutcomeKind::ALL.map(|it| totals.count(it)), [2, 1, 2, 1]);
    assert_contains(
        Results::read(&file).err().unwrap(),
        "requests, not its results",
    );
}
