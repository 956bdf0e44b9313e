//! A whole job through batch files.

use ptool_studio::job::Session;
use ptool_studio::store::MemoryStore;
use serde_json::Value as Json;

use super::{author, exported, finished, small_plan, start};
use crate::batches::{export, import, parsed_lines, result_line};
use crate::runs::healthy;
use crate::scripted::{endpoint, prompt_of};
use crate::support::lines;

#[test]
fn batches_in_reverse_order_and_with_gaps_give_the_same_dataset() {
    let (session, store) = (
        Session::new(start(small_plan()), None),
        MemoryStore::default(),
    );
    let access = healthy().access_with(endpoint("small"));
    let answer = |request: &Json| {
        result_line(
            request,
            &author::reply(&prompt_of(&request["body"])).to_string(),
            "stop",
        )
    };
    while let requests @ [_, ..] = parsed_lines(&export(&session, &store, &access)).as_slice() {
        let results = lines(requests.iter().rev().step_by(2).map(answer));
        let receipt = import(&session, &store, &access, &results);
        assert_eq!(
            (receipt.replies, receipt.missing),
            (requests.len().div_ceil(2), requests.len() / 2)
        );
        assert_eq!(import(&session, &store, &access, &results).replies, 0);
    }
    assert_eq!(exported(&session.job()), exported(&finished(small_plan())));
}
