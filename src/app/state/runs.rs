//! The runs of every dataset that has been opened.

use std::sync::Arc;

use leptos::prelude::*;
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{Replies, ReplyFile, Run, Scope, Source};
use ptool_studio::store::StoreError;
use ptool_studio::web::{self, TabLock};

use super::unfinished::Unfinished;
use super::{OpenRun, Studio};

#[derive(Clone, Copy, Default)]
pub struct Runs(RwSignal<Vec<OpenRun>>);

impl Runs {
    /// Newest first.
    pub fn of_dataset(self, id: &str) -> Vec<OpenRun> {
        let mut runs = self.0.get();
        runs.retain(|it| it.run.read_untracked().dataset_id == id);
        runs.sort_by_key(|it| std::cmp::Reverse(it.run.read_untracked().created));
        runs
    }

    pub fn find(self, dataset_id: &str, id: &str) -> Option<OpenRun> {
        self.of_dataset(dataset_id)
            .into_iter()
            .find(|it| it.run.read_untracked().id == id)
    }

    pub(super) fn forget_dataset(self, id: &str) {
        self.0
            .write()
            .retain(|it| it.run.read_untracked().dataset_id != id);
    }
}

impl Studio {
    pub(super) async fn open_runs(self, dataset: &Arc<Dataset>) {
        let archive = self.archive();
        let stored = archive.runs(&dataset.summary.id).await;
        for run in stored.unwrap_or_else(|error| vec![Err(error)]) {
            let whole =
                async { Ok::<_, StoreError>((archive.replies(&run.clone()?).await?, run?)) };
            match whole.await {
                Ok((replies, run)) => _ = self.add_run(dataset, run, replies),
                Err(error) => self
                    .notices
                    .warn(format!("A run cannot be opened: {error}.")),
            }
        }
    }

    /// Goes on with what this very tab was running. It happens at start-up only, so that no link
    /// can start a request.
    pub(super) async fn resume_after_reload(self) {
        for Unfinished {
            dataset_id,
            run_id,
            scope,
        } in Unfinished::take_all()
        {
            if self.open_dataset(&dataset_id).await.is_ok()
                && let Some(open) = untrack(|| self.runs.find(&dataset_id, &run_id))
            {
                open.execute(scope);
            }
        }
    }

    /// Starts a run and shows it.
    pub fn start_run(
        self,
        dataset: &Arc<Dataset>,
        name: String,
        samples: Vec<usize>,
        source: Source,
    ) {
        web::request_persistent_storage();
        let run = Run {
            id: web::unique_id(),
            dataset_id: dataset.summary.id.clone(),
            name,
            created: web::now(),
            samples,
            source,
            accepts_cut_prompts: false,
        };
        let id = run.id.clone();
        self.add_run(dataset, run, Replies::new())
            .execute(Scope::Remaining);
        self.navigation.go(|route| *route = route.to_run(&id));
    }

    /// Returns the run's id. Importing the same replies again finds the first import.
    pub(super) async fn import_run(
        self,
        dataset: &Arc<Dataset>,
        name: String,
        files: &[&ReplyFile],
    ) -> String {
        let (run, replies) = Run::imported(dataset, name, files, web::now());
        let id = run.id.clone();
        if untrack(|| self.runs.find(&run.dataset_id, &id)).is_none() {
            if let Err(error) = self.archive().save_run(dataset, &run, &replies).await {
                let name = &run.name;
                self.notices.warn(format!(
                    "{name} lasts only until the page closes, because {error}."
                ));
            }
            self.add_run(dataset, run, replies);
        }
        id
    }

    pub async fn delete_run(self, open: OpenRun) {
        let run = open.run.get_untracked();
        open.cancel();
        let Some(_lock) = TabLock::acquire(&run.id).await else {
            return self
                .notices
                .warn("Another tab is working on that run. Stop it there first.");
        };
        match self.archive().delete_run(&run).await {
            Ok(()) => self.runs.0.write().retain(|it| *it != open),
            Err(error) => self
                .notices
                .warn(format!("The run was not deleted, because {error}.")),
        }
    }

    fn add_run(self, dataset: &Arc<Dataset>, run: Run, replies: Replies) -> OpenRun {
        let open = self.in_root(|| OpenRun::new(self, Arc::clone(dataset), run, replies));
        self.runs.0.write().push(open);
        open
    }
}
