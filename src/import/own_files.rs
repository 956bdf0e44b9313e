//! The files that PTool Studio itself writes.

use std::io::{self, BufRead};

use futures::FutureExt;

use super::contents::Contents;
use crate::run::RunFile;
use crate::store::{Journal, StoreError, first_member};

const MAX_BYTES: u64 = 400_000_000;
const PROJECT: &str = "it holds no dataset or run; a synthesis project’s file opens with “Import project” or ptool synth";

/// `None`, with nothing read, if a file that begins with `head` is none of them.
pub fn read(head: &str, text: impl BufRead) -> Option<Result<Contents, String>> {
    let mut text = text.take(MAX_BYTES);
    let contents = match first_member(head).as_deref() {
        Some("run") => io::read_to_string(&mut text)
            .map_err(|it| StoreError::Failed(it.to_string()))
            .and_then(|it| RunFile::read(&it))
            .map(|it| Contents::Run(it.into())),
        Some("project") => return Some(Err(PROJECT.to_owned())),
        Some("records") => {
            return Some(Err("it is a backup, which opens with “Restore”".to_owned()));
        }
        // A store in memory never makes anyone wait.
        _ if Journal::begins(head) => Journal::read(&mut text)
            .and_then(|it| {
                RunFile::all_in(&it.records)
                    .now_or_never()
                    .unwrap_or(Ok(Vec::new()))
            })
            .map(Contents::Journal),
        _ => return None,
    };
    Some(match contents {
        _ if text.limit() == 0 => Err(format!("it is larger than {} MB", MAX_BYTES / 1_000_000)),
        Ok(Contents::Journal(runs)) if runs.is_empty() => Err(PROJECT.to_owned()),
        contents => contents.map_err(|it| it.to_string()),
    })
}

/// A journal is newer than the run files beside it, unless the page has added to one of those.
pub fn join(mut journal: Vec<RunFile>, files: Vec<RunFile>) -> Vec<RunFile> {
    let mut others = Vec::new();
    for mut file in files {
        match journal.iter_mut().find(|it| it.run.id == file.run.id) {
            Some(own) => {
                file.replies.retain(|sample, it| {
                    it.completion().is_some() && it.outranks(own.replies.get(sample))
                });
                own.replies.append(&mut file.replies);
            }
            None => others.push(file),
        }
    }
    journal.into_iter().chain(others).collect()
}
