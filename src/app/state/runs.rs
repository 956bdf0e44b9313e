//! The runs of every dataset that has been opened.

use std::sync::Arc;

use futures::future::join;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::{Dataset, Origin};
use ptool_studio::host::browser::{self, Browser};
use ptool_studio::id::{DatasetId, RunId};
use ptool_studio::language::pluralized;
use ptool_studio::route::{Page, Route};
use ptool_studio::run::{
    BASELINE_ID, RECORDED_PROBES_ID, RecordedRuns, Replies, ReplyFile, Run, RunFile, RunJob,
    RunStore, Scope, pair,
};
use ptool_studio::store::Store;

use super::{Data, OpenRun, Studio};
use crate::parts;

#[derive(Clone, Copy, Default)]
pub struct Runs(RwSignal<Vec<OpenRun>>);

impl Runs {
    /// Newest first.
    pub fn of_dataset(self, id: &DatasetId) -> Vec<OpenRun> {
        let mut runs = self.0.get();
        runs.retain(|it| it.run.read_untracked().dataset_id == *id);
        runs.sort_by_key(|it| std::cmp::Reverse(it.run.read_untracked().created));
        runs
    }

    pub fn find(self, dataset_id: &DatasetId, id: &RunId) -> Option<OpenRun> {
        self.of_dataset(dataset_id)
            .into_iter()
            .find(|it| it.run.read_untracked().id == *id)
    }

    pub fn recorded_probes(self) -> Option<OpenRun> {
        let mut runs = self.0.get().into_iter();
        runs.find(|it| it.run.read_untracked().id.as_str() == RECORDED_PROBES_ID)
    }

    /// In the order of their conditions, or of their repeats.
    pub fn of_ablation(self, dataset_id: &DatasetId, id: &RunId) -> Vec<OpenRun> {
        let mut runs = self.of_dataset(dataset_id);
        runs.retain(|it| {
            it.run
                .read_untracked()
                .ablation
                .as_ref()
                .is_some_and(|it| it.id == *id)
        });
        runs.sort_by_key(|it| (it.condition(), it.run.read_untracked().repeat()));
        runs
    }

    pub(super) fn is_any_busy(self) -> bool {
        self.0.read().iter().any(|it| it.job.is_busy())
    }

    pub(super) fn forget_dataset(self, id: &DatasetId) {
        self.0
            .write()
            .retain(|it| it.run.read_untracked().dataset_id != *id);
    }
}

impl Studio {
    fn add_baseline(self, dataset: &Arc<Dataset>) {
        let run = Run::baseline(dataset);
        if untrack(|| self.runs.find(&run.dataset_id, &run.id)).is_none() {
            self.add_run(RunJob::new(Arc::clone(dataset), run))
                .execute(Scope::Remaining);
        }
    }

    async fn add_recorded_runs(self, dataset: Arc<Dataset>, recorded: Arc<RecordedRuns>) {
        let is_new = |run: &Run| untrack(|| self.runs.find(&run.dataset_id, &run.id)).is_none();
        let mut jobs = Vec::new();
        for (run, replies) in recorded
            .runs(&dataset)
            .into_iter()
            .filter(|(it, _)| is_new(it))
        {
            jobs.push(
                RunJob::new(Arc::clone(&dataset), run)
                    .with_replies(replies, &Browser)
                    .await,
            );
        }
        for job in jobs.into_iter().filter(|it| is_new(&it.run)) {
            self.add_run(job);
        }
    }

    pub fn recorded_runs_are_due(self, data: Data) -> bool {
        let (summary, recorded) = (&data.read_value().summary, self.demo_files.recorded.read());
        let is_added = self
            .runs
            .of_dataset(&summary.id)
            .iter()
            .any(|it| it.run.read().id.is_recorded());
        match recorded.ready() {
            Some(recorded) => recorded.dataset_id == summary.id && !is_added,
            None => recorded.is_awaited() && summary.origin == Origin::Demo,
        }
    }

    /// Adds the runs that come with the app, each once `is_wanted` says so of its id.
    pub fn offer_built_in_runs(
        self,
        data: Data,
        is_wanted: impl Fn(fn(&RunId) -> bool) -> bool + Copy + 'static,
    ) {
        Effect::new(move || {
            if is_wanted(|id| id.as_str() == BASELINE_ID) {
                self.add_baseline(&data.get_value());
            }
        });
        let is_demo = data.read_value().summary.origin == Origin::Demo;
        Effect::new(move || {
            if is_demo && is_wanted(RunId::is_recorded) {
                self.load_recorded_runs();
            }
        });
        Effect::new(move || {
            if let Some(recorded) = self.demo_files.recorded.read().ready() {
                spawn_local(self.add_recorded_runs(data.get_value(), recorded));
            }
        });
    }

    /// Adds the recorded probes once they are wanted. Returns whether they are on their way.
    pub fn offer_recorded_probes(self, data: Data, are_wanted: Memo<bool>) -> Signal<bool> {
        let has_tried = RwSignal::new(false);
        let recorded = move || {
            self.demo_files
                .recorded
                .read()
                .ready()
                .filter(|_| are_wanted.get())
        };
        Effect::new(move || {
            let Some(recorded) =
                recorded().filter(|_| untrack(|| self.runs.recorded_probes()).is_none())
            else {
                return;
            };
            let demo = data.get_value();
            spawn_local(async move {
                if let Ok(derive) = parts::recorded_probes().await
                    && let Some((probes, run, replies)) = derive(&recorded, &demo)
                    && untrack(|| self.runs.recorded_probes()).is_none()
                {
                    let mut job = RunJob::new(self.library.lend(probes), run);
                    job.merge(replies);
                    self.add_run(job);
                }
                has_tried.try_set(true);
            });
        });
        Signal::derive(move || recorded().is_some() && !has_tried.get())
    }

    /// Stores probes with a run on them, and starts it. `replies` are those that it need not ask for.
    pub async fn start_probes(self, probes: Dataset, run: Run, replies: Replies) {
        let probes = self.add_dataset(probes).await;
        let report = Route::to_dataset(&probes.summary.id, Page::Runs).to_run(&run.id);
        let open = self.keep_run(&probes, run, replies).await;
        self.navigation.go(|route| *route = report);
        open.execute(Scope::Remaining);
    }

    /// Stores a run and shows it. Nothing is asked yet.
    pub async fn create_run(self, dataset: &Arc<Dataset>, run: Run) -> OpenRun {
        let id = run.id.clone();
        let open = self.keep_run(dataset, run, Replies::new()).await;
        self.navigation.go(|route| *route = route.to_run(&id));
        open
    }

    /// Starts the conditions of an ablation, or repeats, which go by this `id`.
    pub async fn start_together(self, dataset: &Arc<Dataset>, id: &RunId, runs: Vec<Run>) {
        let mut first = None;
        for own in runs {
            first = first.or(Some(self.keep_run(dataset, own, Replies::new()).await));
        }
        first.inspect(|it| it.execute(Scope::Remaining));
        self.navigation.go(|route| *route = route.to_ablation(id));
    }

    /// Returns the way to the run.
    pub(super) async fn import_run_file(self, mut file: RunFile) -> Result<Route, String> {
        let known = self.known_dataset(&file.run.dataset_id).await.is_some();
        let twin = untrack(|| self.runs.find(&file.run.dataset_id, &file.run.id)).filter(|_| known);
        file.run.check(&file.dataset)?;
        let is_apart = match twin {
            _ if file.run.is_built_in() => true,
            Some(twin) => !self.fill_in(twin, &file).await,
            None => false,
        };
        if is_apart {
            file.set_apart();
        }
        let dataset = self.add_dataset(file.dataset).await;
        file.run.check(&dataset)?;
        let route = Route::to_dataset(&dataset.summary.id, Page::Runs).to_run(&file.run.id);
        self.keep_run(&dataset, file.run, file.replies).await;
        Ok(route)
    }

    /// Returns whether the file is a copy of this run, whose gaps it has then filled.
    async fn fill_in(self, open: OpenRun, file: &RunFile) -> bool {
        let Some(_lock) = self.store().lock(file.run.id.as_str()).await else {
            return *open.sheet.read_untracked().replies() == file.replies;
        };
        let mut filled = None;
        open.job.refresh().await;
        if file.run.check(&open.data.read_value()).is_ok() {
            open.job
                .edit(|it| filled = it.fill_from(&file.run, &file.replies));
        }
        if let Some(count @ 1..) = filled {
            let (run, sheet) = (open.run.get_untracked(), open.sheet.get_untracked());
            let saved = self
                .store()
                .update_run(&open.data.get_value(), &run, sheet.replies())
                .await;
            let caveat = saved
                .err()
                .map(|it| format!(" They last only until the page closes, because {it}."));
            let count = pluralized(count, "sample");
            self.notices.warn(format!(
                "The file filled in {count} of {}.{}",
                run.title(),
                caveat.unwrap_or_default()
            ));
        }
        filled.is_some()
    }

    /// Makes one run of two. They go once it is stored, or each reply would count twice.
    pub async fn join_runs(self, [a, b]: [OpenRun; 2]) {
        let (run, replies) = match a.job.peek(|a| b.job.peek(|b| a.joined_with(b))) {
            Ok(joined) => joined,
            Err(cause) => return self.notices.warn(cause),
        };
        self.keep_run(
            &a.job.peek(|it| Arc::clone(&it.dataset)),
            run.clone(),
            replies.clone(),
        )
        .await;
        self.navigation.go(|route| *route = route.to_run(&run.id));
        if self.store().replies(&run).await == Ok(replies) {
            join(self.delete_run(a), self.delete_run(b)).await;
        }
    }

    /// Returns the way to the run. Importing the same replies again finds the first import.
    pub(super) async fn import_run(
        self,
        dataset: &Arc<Dataset>,
        name: String,
        files: &[&ReplyFile],
    ) -> Route {
        let pairing = pair(dataset, files);
        browser::let_page_paint().await;
        let (run, replies) = Run::imported(dataset, name, files, pairing, browser::now());
        let route = Route::to_dataset(&dataset.summary.id, Page::Runs).to_run(&run.id);
        self.keep_run(dataset, run, replies).await;
        route
    }

    /// Stores and lists a run, unless it is there already.
    async fn keep_run(self, dataset: &Arc<Dataset>, run: Run, replies: Replies) -> OpenRun {
        if let Some(known) = untrack(|| self.runs.find(&run.dataset_id, &run.id)) {
            return known;
        }
        let job = RunJob::new(Arc::clone(dataset), run.clone());
        // The run's write is under way while it is scored.
        let (saved, job) = join(
            self.store().save_run(dataset, &run, &replies),
            job.with_replies(replies.clone(), &Browser),
        )
        .await;
        if let Err(error) = saved {
            self.notices.warn(format!(
                "{} lasts only until the page closes, because {error}.",
                run.name
            ));
        }
        self.add_run(job)
    }

    pub async fn delete_run(self, open: OpenRun) {
        let run = open.run.get_untracked();
        open.job.cancel();
        let Some(_lock) = self.store().lock(run.id.as_str()).await else {
            return self
                .notices
                .warn("Another tab is working on that run. Stop it there first.");
        };
        match self.store().delete_run(&run).await {
            Ok(()) => self.runs.0.write().retain(|it| *it != open),
            Err(error) => self
                .notices
                .warn(format!("The run was not deleted, because {error}.")),
        }
    }

    pub(super) fn add_run(self, job: RunJob) -> OpenRun {
        let open = self.in_root(|| OpenRun::new(self, job));
        self.runs.0.write().push(open);
        open
    }
}
