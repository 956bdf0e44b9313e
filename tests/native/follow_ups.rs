//! Sending the missing values after a right question.

use std::sync::Arc;

use ptool_studio::export::run_zip;
use ptool_studio::run::{Reply, RunJob, Scope};
use ptool_studio::score::Verdict;
use serde_json::json;

use crate::actions::asking;
use crate::batches::{export, import, parsed_lines, result_line};
use crate::runs::Bench;
use crate::scripted::*;
use crate::support::*;

const QUESTION: &str = "ASK: shipping_address";
const CALL: &str = "P:[send(item='hat', shipping_address='1 Elm St')]";

fn bench() -> Bench {
    let bench = Bench::new([asking(), asking()]);
    bench.session.edit(|it| it.run.follows_up = true).unwrap();
    bench
}

fn final_calls(job: &RunJob) -> [Option<bool>; 2] {
    [0, 1].map(|it| job.sheet.final_call(it).map(Verdict::is_right))
}

#[test]
fn only_a_right_question_is_answered_and_nothing_is_asked_twice() {
    let (bench, server) = (
        bench(),
        Server::new(|number, _| says([QUESTION, "ASK: item", CALL][number])),
    );
    bench.execute(&server, Scope::Both);
    bench.execute(&server, Scope::Both);
    let messages = body(&server.requests.borrow()[2])["messages"].take();
    assert_eq!(
        messages[2],
        json!({ "role": "assistant", "content": QUESTION })
    );
    assert_eq!(
        messages[3],
        json!({ "role": "user", "content": "shipping_address: 1 Elm St" })
    );
    let stored = bench.stored();
    assert_eq!(
        (server.count(), final_calls(&stored)),
        (3, [Some(true), None])
    );

    let zip = run_zip(&evaluation(&stored.dataset, &[&stored.sheet]), 0).unwrap();
    let replies = paired(&stored.dataset, &[("run.zip", zip)]).replies;
    assert_eq!(replies[&0].follow_up(), Some(&Reply::from_text(CALL)));
}

#[test]
fn a_failed_second_turn_is_retried_without_the_first() {
    let bench = bench();
    let failing = Server::new(|number, _| match number {
        0 | 1 => says(QUESTION),
        2 => says(CALL),
        _ => fails(400, json!("Bad")),
    });
    bench.execute(&failing, Scope::Both);
    let before = bench.stored();
    assert_eq!(before.pending(Scope::Errors), [1]);
    let healthy = Server::new(|_, _| says("P:[send(item='cap')]"));
    bench.execute(&healthy, Scope::Errors);
    let mut after = bench.stored();
    assert_eq!(
        (healthy.count(), final_calls(&after)),
        (1, [Some(true), Some(false)])
    );

    // Whichever copy is merged into which, the later turn stands.
    let mut older = RunJob::new(Arc::clone(&before.dataset), before.run.clone());
    older.merge(
        [0, 1]
            .map(|it| {
                (
                    it,
                    Reply::Received(before.sheet.replies()[&it].completion().unwrap().clone()),
                )
            })
            .into(),
    );
    after.merge(older.sheet.replies().clone());
    after.merge(before.sheet.replies().clone());
    older.merge(after.sheet.replies().clone());
    assert_eq!(
        [&after, &older].map(final_calls),
        [[Some(true), Some(false)]; 2]
    );
}

#[test]
fn the_second_turn_is_a_second_batch() {
    let (bench, access) = (bench(), Server::new(|_, _| says("")).access());
    let round = |reply: &str| {
        let requests = parsed_lines(&export(&bench.session, &bench.store, &access));
        lines(requests.iter().map(|it| result_line(it, reply, "stop")))
    };
    let take = |results: &str| import(&bench.session, &bench.store, &access, results).replies;
    let questions = round(QUESTION);
    assert_eq!(
        [take(&questions), take(&questions), take(&round(CALL))],
        [2, 0, 2]
    );
    assert_eq!(
        (final_calls(&bench.stored()), round("").len()),
        ([Some(true); 2], 0)
    );
}
