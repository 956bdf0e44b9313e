//! Giving a dataset another name and a note.

use std::sync::Arc;

use leptos::prelude::*;
use ptool_studio::dataset::Dataset;
use ptool_studio::id::DatasetId;
use ptool_studio::run::RunStore;

use super::Studio;

impl Studio {
    pub async fn rename_dataset(self, id: DatasetId, name: String, note: String) {
        let mut dataset = match self.open_dataset(&id).await {
            Ok(dataset) => Dataset::clone(&dataset),
            Err(cause) => return self.notices.warn(cause),
        };
        (dataset.summary.name, dataset.summary.note) = (name, note);
        if let Err(error) = self.store().save_summary(&dataset.summary).await {
            return self
                .notices
                .warn(format!("The dataset was not renamed, because {error}."));
        }
        let dataset = Arc::new(dataset);
        for open in untrack(|| self.runs.of_dataset(&id)) {
            open.job.session().job_mut().dataset = Arc::clone(&dataset);
            open.data.set_value(Arc::clone(&dataset));
        }
        self.library.replace(dataset);
    }
}
