//! A whole job through batch files.

use ptool_studio::model::batch::Results;
use serde_json::Value as Json;

use super::{author, exported, finished, small_plan, start};
use crate::batches::{parsed_lines, result_line};
use crate::scripted::{Server, prompt_of, says};
use crate::support::lines;

#[test]
fn batches_in_reverse_order_and_with_gaps_give_the_same_dataset() {
    let (mut pipeline, endpoint) = (
        start(small_plan()),
        Server::new(|_, _| says("")).model().endpoint,
    );
    let answer = |request: &Json| {
        result_line(
            request,
            &author::reply(&prompt_of(&request["body"])).to_string(),
            "stop",
        )
    };
    while let requests @ [_, ..] = parsed_lines(&pipeline.batch_requests(&endpoint)).as_slice() {
        let results = lines(requests.iter().rev().step_by(2).map(answer));
        let (entries, receipt) = pipeline.take_batch(Results::read(&results).unwrap(), &endpoint);
        assert_eq!(
            (entries.len(), receipt.missing),
            (requests.len().div_ceil(2), requests.len() / 2)
        );
        assert!(
            pipeline
                .take_batch(Results::read(&results).unwrap(), &endpoint)
                .0
                .is_empty()
        );
    }
    assert_eq!(exported(&pipeline), exported(&finished(small_plan())));
}
