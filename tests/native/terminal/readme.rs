//! The README's examples run as they are written.

use tempfile::TempDir;

use crate::command_line::ptool;
use crate::loopback::Loopback;
use crate::scripted::says;

#[test]
fn every_example_runs_in_an_empty_folder() {
    let (folder, server) = (TempDir::new().unwrap(), Loopback::new(|_, _| says("P:[]")));
    let examples = include_str!("../../../README.md")
        .lines()
        .filter_map(|line| line.strip_prefix("ptool "));
    assert!(examples.clone().count() >= 3);
    for example in examples {
        let command = example
            .split('#')
            .next()
            .unwrap()
            .replace("http://localhost:8000/v1", &server.url);
        let finished = ptool(
            folder.path(),
            &Vec::from_iter(command.split_whitespace()).join("|"),
        );
        assert!(
            finished.code == 0 && !finished.out.is_empty(),
            "{example}: {}",
            finished.errors
        );
    }
}
