//! A run as one file, with its dataset, so that it opens in any browser.

use serde::{Deserialize, Serialize};

use super::{Replies, Run, RunStore};
use crate::dataset::{Dataset, short_id};
use crate::score::SCORER_VERSION;
use crate::store::{Store, StoreError, StoreResult, decode, encode};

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

    pub fn read(text: &str) -> Result<Self, StoreError> {
        let file: Self = decode(text)?;
        file.dataset.check().map_err(StoreError::Damaged)?;
        file.run.check(&file.dataset).map_err(StoreError::Damaged)?;
        Ok(file)
    }

    pub async fn all_in(store: &impl Store) -> StoreResult<Vec<Self>> {
        let mut files = Vec::new();
        for summary in store.datasets().await? {
            let id = summary?.id;
            for run in store.runs(&id).await? {
                let lost = || StoreError::Damaged("a run lacks its dataset".to_owned());
                let (run, dataset) = (run?, store.dataset(&id).await?.ok_or_else(lost)?);
                run.check(&dataset).map_err(StoreError::Damaged)?;
                let replies = store.replies(&run).await?;
                files.push(Self::new(dataset, run, replies));
            }
        }
        Ok(files)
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
