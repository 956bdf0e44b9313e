//! One synthesis project: its pipeline, the job that feeds it, and the user's changes.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::export::file_name;
use ptool_studio::host::browser::{self, Browser, TabLock};
use ptool_studio::job::{Control, Ending, PauseReason};
use ptool_studio::model::batch::Results;
use ptool_studio::model::{Clock, Endpoint, LiveModel, Model, Retry};
use ptool_studio::synthesis::{
    Agent, Change, Digest, Entry, Event, Goal, Pipeline, Playback, Project, ProjectStore,
    Responder, Runner, Stage, Step, UnitCounts,
};

use super::{Activity, Dialog, Studio};

/// The page follows the job this often, and works no longer than `SLICE` without yielding.
const TICK: Duration = Duration::from_millis(150);
const SLICE_MILLISECONDS: u64 = 30;
const REPLAY_DELAY: Duration = Duration::from_millis(500);
const REPLAY_CONCURRENCY: usize = 8;
const MAX_UNDOS: usize = 50;

#[derive(Clone, Copy)]
pub struct OpenProject {
    pub project: RwSignal<Project>,
    pub activity: RwSignal<Activity>,
    pub unit_counts: RwSignal<[UnitCounts; Stage::ALL.len()]>,
    pub is_finished: RwSignal<bool>,
    /// The slot and the title of the unit that was sent last.
    pub latest: RwSignal<Option<(Digest, String)>>,
    pub last_retry: RwSignal<Option<Retry>>,
    pub goal: RwSignal<Option<Goal>>,
    pub undos: RwSignal<Vec<Project>>,
    pipeline: StoredValue<Rc<RefCell<Pipeline>>, LocalStorage>,
    changed: Trigger,
    is_ticking: StoredValue<bool>,
    control: StoredValue<Rc<Control>, LocalStorage>,
    unsaved: StoredValue<Rc<RefCell<Vec<Entry>>>, LocalStorage>,
    lock: StoredValue<Option<TabLock>, LocalStorage>,
    pub studio: Studio,
}

impl PartialEq for OpenProject {
    fn eq(&self, other: &Self) -> bool {
        self.project == other.project
    }
}

impl OpenProject {
    pub(super) fn new(studio: Studio, pipeline: Pipeline, lock: Option<TabLock>) -> Self {
        let open = Self {
            project: RwSignal::new(pipeline.project().clone()),
            activity: RwSignal::new(Activity::Idle),
            unit_counts: RwSignal::default(),
            is_finished: RwSignal::new(false),
            latest: RwSignal::new(None),
            last_retry: RwSignal::new(None),
            goal: RwSignal::new(None),
            undos: RwSignal::default(),
            pipeline: StoredValue::new_local(Rc::new(RefCell::new(pipeline))),
            changed: Trigger::new(),
            is_ticking: StoredValue::new(false),
            control: StoredValue::new_local(Rc::default()),
            unsaved: StoredValue::new_local(Rc::default()),
            lock: StoredValue::new_local(lock),
            studio,
        };
        open.catch_up();
        open
    }

    /// Reads the pipeline, and again whenever it changes.
    pub fn read<T>(self, read: impl FnOnce(&Pipeline) -> T) -> T {
        self.changed.track();
        self.peek(read)
    }

    pub fn peek<T>(self, read: impl FnOnce(&Pipeline) -> T) -> T {
        read(&self.pipeline.read_value().borrow())
    }

    /// Something of the pipeline that notifies only when it differs.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Pipeline) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.read(&read))
    }

    pub fn is_busy(self) -> bool {
        self.activity.read().is_busy()
    }

    pub fn change(self, change: Change) -> Result<(), String> {
        let project = self.peek(|it| it.changed(change))?;
        self.undos.update(|undos| {
            undos.drain(..undos.len().saturating_sub(MAX_UNDOS));
            undos.push(self.project.get_untracked());
        });
        self.set_project(project);
        Ok(())
    }

    /// For a change that has no form to show its error in.
    pub fn change_or_warn(self, change: Change) {
        if let Err(message) = self.change(change) {
            self.studio.notices.warn(message);
        }
    }

    pub fn undo(self) {
        if let Some(earlier) = self.undos.write().pop() {
            self.set_project(Project {
                edits: earlier.edits,
                ..self.project.get_untracked()
            });
        }
    }

    pub fn set_project(self, project: Project) {
        self.pipeline
            .read_value()
            .borrow_mut()
            .set_project(project.clone());
        self.studio.projects.list(&project);
        self.project.set(project.clone());
        self.catch_up();
        spawn_local(async move {
            if let Err(error) = ProjectStore(&self.studio.archive().0)
                .save(&project, &[])
                .await
            {
                self.studio.notices.warn(format!(
                    "The change was not saved, because {error}. Export the project to keep it."
                ));
            }
        });
    }

    pub fn execute(self, goal: Goal) {
        if untrack(|| self.is_busy()) {
            return;
        }
        let is_replay = self.project.read_untracked().is_replay;
        let endpoint = if is_replay {
            None
        } else {
            self.endpoint_or_ask()
        };
        if endpoint.is_none() && !is_replay {
            return;
        }
        self.control.set_value(Rc::default());
        self.latest.set(None);
        self.goal.set(Some(goal));
        self.activity.set(Activity::Running);
        spawn_local(async move {
            let ending = match endpoint {
                Some(endpoint) => self.run_live(endpoint, goal).await,
                None => self.run_replay(goal).await,
            };
            self.catch_up();
            self.last_retry.set(None);
            self.activity.set(Activity::Stopped(ending));
        });
    }

    pub fn pause(self) {
        self.control.read_value().pause();
        self.activity.set(Activity::Pausing);
    }

    pub fn cancel(self) {
        self.control.read_value().cancel();
    }

    pub fn export_batch(self) {
        if let Some(endpoint) = self.endpoint_or_ask() {
            let lines = self
                .pipeline
                .read_value()
                .borrow_mut()
                .batch_requests(&endpoint);
            let name = format!(
                "{}-batch.jsonl",
                file_name(&self.project.read_untracked().name)
            );
            self.studio.notices.save(&name, Ok(lines.into()));
        }
    }

    pub fn take_batch(self, results: Results) {
        if let Some(endpoint) = self.endpoint_or_ask() {
            let (entries, receipt) = self
                .pipeline
                .read_value()
                .borrow_mut()
                .take_batch(results, &endpoint);
            self.catch_up();
            spawn_local(async move {
                self.save(entries).await;
                self.studio.notices.warn(receipt.to_string());
            });
        }
    }

    fn endpoint_or_ask(self) -> Option<Endpoint> {
        let endpoint = self.studio.connection.endpoint.get_untracked();
        if endpoint.is_none() {
            self.studio.dialog.set(Some(Dialog::Endpoint));
        }
        endpoint
    }

    /// Stops the job, and hands over the lock.
    pub(super) fn close(self) -> Option<TabLock> {
        self.cancel();
        self.lock.write_value().take()
    }

    pub(super) async fn save(self, entries: Vec<Entry>) {
        let project = self.project.get_untracked();
        if let Err(error) = ProjectStore(&self.studio.archive().0)
            .save(&project, &entries)
            .await
        {
            self.unsaved.read_value().borrow_mut().extend(entries);
            self.studio.notices.warn(format!(
                "{} lasts only until the page closes, because {error}.",
                project.name
            ));
        }
    }

    async fn run_live(self, endpoint: Endpoint, goal: Goal) -> Ending<PauseReason> {
        browser::request_persistent_storage();
        let agent = |step: Step| {
            let endpoint = self.peek(|it| it.endpoint_for(step, &endpoint));
            let (key, responder) = (
                self.studio.connection.key_for(&endpoint.base_url),
                Responder::Live(endpoint.clone()),
            );
            Agent::new(LiveModel::new(endpoint, key, Browser), responder)
        };
        self.run(
            &agent(Step::Answer),
            &agent(Step::Verdict),
            endpoint.usable_concurrency(),
            goal,
        )
        .await
    }

    async fn run_replay(self, goal: Goal) -> Ending<PauseReason> {
        match self.studio.projects.recording().await {
            Ok(recording) => {
                let playback = Playback {
                    recording: &recording,
                    clock: &Browser,
                    delay: REPLAY_DELAY,
                };
                let agent = Agent::new(playback, recording.responder.clone());
                self.run(&agent, &agent, REPLAY_CONCURRENCY, goal).await
            }
            Err(message) => {
                self.studio.notices.warn(message);
                Ending::Paused
            }
        }
    }

    async fn run<M: Model>(
        self,
        writer: &Agent<M>,
        verifier: &Agent<M>,
        concurrency: usize,
        goal: Goal,
    ) -> Ending<PauseReason> {
        let runner = Runner {
            pipeline: &self.pipeline.get_value(),
            writer,
            verifier,
            concurrency,
            shelf: ProjectStore(&self.studio.archive().0),
            clock: &Browser,
            control: &self.control.get_value(),
            unsaved: &self.unsaved.get_value(),
        };
        let on_event = |event: Event<'_>| match event {
            Event::Sent(task) => {
                *self.latest.write_untracked() = Some((task.unit.slot, task.unit.title()));
                self.tick();
            }
            Event::Saved => {
                *self.last_retry.write_untracked() = None;
                self.tick();
            }
            Event::Retrying(retry) => self.last_retry.set(Some(retry)),
        };
        runner.run(goal, on_event).await
    }

    /// Works out a slice of what has changed, shows it, and comes back for any more.
    fn catch_up(self) {
        let shared = self.pipeline.get_value();
        let (mut pipeline, start) = (shared.borrow_mut(), browser::now());
        while pipeline.is_outdated() && browser::now().saturating_sub(start) < SLICE_MILLISECONDS {
            pipeline.refresh_a_little();
        }
        let (unit_counts, is_finished, is_outdated) = (
            pipeline.unit_counts(),
            pipeline.is_finished(),
            pipeline.is_outdated(),
        );
        drop(pipeline);
        self.unit_counts.set(unit_counts);
        self.is_finished.set(is_finished);
        self.latest.notify();
        self.last_retry.notify();
        self.changed.notify();
        if is_outdated {
            self.catch_up_after(Duration::ZERO);
        }
    }

    fn tick(self) {
        self.catch_up_after(TICK);
    }

    fn catch_up_after(self, wait: Duration) {
        if !std::mem::replace(&mut *self.is_ticking.write_value(), true) {
            spawn_local(async move {
                Browser.sleep(wait).await;
                self.is_ticking.set_value(false);
                self.catch_up();
            });
        }
    }
}
