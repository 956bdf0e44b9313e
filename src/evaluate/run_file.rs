//! A run as one file, with its dataset, so that it opens in any browser.

use serde::{Deserialize, Serialize};

use super::{Replies, Run};
use crate::dataset::{Dataset, short_id};
use crate::score::SCORER_VERSION;
use crate::store::{StoreError, decode, encode};

/// The dataset's fingerprint is `run.dataset_id`.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunFile<D = Dataset> {
    pub run: Run,
    /// That of the scores that its author saw. The file itself holds none.
    pub scorer_version: u32,
    pub replies: Replies,
    pub dataset: D,
}

impl<D> RunFile<D> {
    pub fn new(dataset: D, run: Run, replies: Replies) -> Self {
        Self {
            run,
            scorer_version: SCORER_VERSION,
            replies,
            dataset,
        }
    }
}

impl RunFile {
    pub const ENDING: &str = ".ptool-run.json";

    pub fn write(dataset: &Dataset, run: &Run, replies: &Replies) -> Result<String, StoreError> {
        encode(&RunFile::new(dataset, run.clone(), replies.clone()))
    }

    /// Whether a file that begins like this is one. Datasets and replies begin otherwise.
    pub fn begins(head: &str) -> bool {
        let head = String::from_iter(head.split_whitespace());
        head.starts_with(r#"{"version":"#) && head.contains(r#","data":{"run":"#)
    }

    pub fn read(text: &str) -> Result<Self, StoreError> {
        let file: Self = decode(text)?;
        file.dataset.check().map_err(StoreError::Damaged)?;
        file.run.check(&file.dataset).map_err(StoreError::Damaged)?;
        Ok(file)
    }

    /// Makes it a run of its own, beside one of the same id that has other replies.
    pub fn set_apart(&mut self) {
        self.run.id =
            short_id(&serde_json::to_string(&(&self.run, &self.replies)).unwrap_or_default())
                .into();
        self.run.name.push_str(" (imported)");
        if let Some(ablation) = &mut self.run.ablation {
            ablation.id.clone_from(&self.run.id);
        }
    }
}
