//! A run's exports, and its batch results.

use leptos::prelude::*;
use ptool_studio::evaluate::RunFile;
use ptool_studio::export::{file_name, run_zip};
use ptool_studio::host::browser::TabLock;
use ptool_studio::model::batch::Results;

use super::OpenRun;

impl OpenRun {
    pub fn export_zip(self) {
        let zip = run_zip(
            &self.data.read_value(),
            &self.run.read_untracked(),
            &self.sheet.read_untracked(),
        );
        self.download(".zip", zip.map_err(|it| it.to_string()));
    }

    pub fn export_file(self) {
        let file = RunFile::write(
            &self.data.read_value(),
            &self.run.read_untracked(),
            self.sheet.read_untracked().replies(),
        );
        self.download(
            ".ptool-run.json",
            file.map(Vec::from).map_err(|it| it.to_string()),
        );
    }

    pub fn export_batch(self) {
        let lines = self.run.read_untracked().batch_requests(
            &self.data.read_value(),
            self.sheet.read_untracked().replies(),
        );
        self.download("-batch.jsonl", Ok(lines.into()));
    }

    pub async fn take_batch(self, results: Results) {
        self.refresh().await;
        let (dataset, mut run) = (self.data.get_value(), self.run.get_untracked());
        let Some(_lock) = TabLock::acquire(&run.id).await else {
            return self
                .studio
                .notices
                .warn("This run is under way. Pause it, then import again.");
        };
        let (replies, receipt) =
            run.take_batch(&dataset, self.sheet.read_untracked().replies(), results);
        run.has_batch_replies |= receipt.replies > 0;
        if let Err(error) = self
            .studio
            .archive()
            .save_run(&dataset, &run, &replies)
            .await
        {
            return self
                .studio
                .notices
                .warn(format!("Nothing was imported, because {error}."));
        }
        self.sheet.update(|sheet| {
            replies
                .into_iter()
                .for_each(|(sample, reply)| sheet.record(&dataset, sample, reply))
        });
        self.run.set(run);
        self.studio.notices.warn(receipt.to_string());
    }

    fn download(self, ending: &str, bytes: Result<Vec<u8>, String>) {
        self.studio.notices.save(
            &(file_name(&self.run.read_untracked().title()) + ending),
            bytes,
        );
    }
}
