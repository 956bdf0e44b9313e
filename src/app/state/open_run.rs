//! One run: its replies so far, and the job that is fetching the rest.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{
    Baseline, Condition, Event, Execution, Replies, Reply, Run, RunSource, Scope, Scoresheet,
};
use ptool_studio::host::browser::{self, Browser, TabLock};
use ptool_studio::job::{Control, Ending, PauseReason, Progress};
use ptool_studio::model::{Endpoint, LiveModel, Retry};

use super::redraw::Redraw;
use super::unfinished::Unfinished;
use super::{Data, Studio};

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Idle,
    Running,
    /// Waiting for the requests under way.
    Pausing,
    Stopped(Ending<PauseReason>),
    InAnotherTab,
    NeedsKey,
}

#[derive(Clone, Copy)]
pub struct OpenRun {
    pub data: Data,
    pub run: RwSignal<Run>,
    pub sheet: RwSignal<Scoresheet>,
    pub activity: RwSignal<Activity>,
    pub progress: RwSignal<Progress>,
    pub last_retry: RwSignal<Option<Retry>>,
    redraw: Redraw,
    control: StoredValue<Rc<Control>, LocalStorage>,
    unsaved: StoredValue<Rc<RefCell<Replies>>, LocalStorage>,
    pub(super) studio: Studio,
}

impl PartialEq for OpenRun {
    fn eq(&self, other: &Self) -> bool {
        self.run == other.run
    }
}

impl Activity {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Running | Self::Pausing)
    }
}

impl OpenRun {
    pub(super) fn new(studio: Studio, dataset: Arc<Dataset>, run: Run, sheet: Scoresheet) -> Self {
        Self {
            sheet: RwSignal::new(sheet),
            data: StoredValue::new(dataset),
            run: RwSignal::new(run),
            activity: RwSignal::new(Activity::Idle),
            progress: RwSignal::default(),
            last_retry: RwSignal::new(None),
            redraw: Redraw::default(),
            control: StoredValue::new_local(Rc::default()),
            unsaved: StoredValue::new_local(Rc::default()),
            studio,
        }
    }

    /// How many requests `scope` would make. None for an imported run, which has no endpoint.
    pub fn pending(self, scope: Scope) -> usize {
        let run = self.run.read();
        match run.source {
            RunSource::Imported { .. } => 0,
            _ => run.pending(self.sheet.read().replies(), scope).len(),
        }
    }

    pub fn execute(self, scope: Scope) {
        if self.activity.read_untracked().is_busy() {
            return;
        }
        self.control.set_value(Rc::default());
        self.progress.set(Progress::default());
        self.activity.set(Activity::Running);
        Unfinished::note(&self.run.read_untracked(), Some(scope));
        spawn_local(async move {
            let activity = self.work(scope).await;
            Unfinished::note(&self.run.read_untracked(), None);
            self.last_retry.set(None);
            self.redraw.now(|| self.notify());
            let has_finished = activity == Activity::Stopped(Ending::Finished);
            self.activity.set(activity);
            let next = untrack(|| {
                self.siblings()
                    .into_iter()
                    .find(|it| *it != self && it.pending(Scope::Remaining) > 0)
            });
            if let Some(next) = next.filter(|_| has_finished) {
                next.execute(Scope::Remaining);
            }
        });
    }

    pub fn condition(self) -> Condition {
        self.run.read_untracked().condition()
    }

    /// The runs of its ablation, itself included.
    fn siblings(self) -> Vec<Self> {
        let run = self.run.read_untracked();
        run.ablation
            .iter()
            .flat_map(|it| self.studio.runs.of_ablation(&run.dataset_id, &it.id))
            .collect()
    }

    /// Catches up with what another tab has done to a live run.
    pub async fn refresh(self) {
        let run = self.run.get_untracked();
        let is_idle = || !self.activity.read_untracked().is_busy();
        if !matches!(run.source, RunSource::Live { .. }) || !is_idle() {
            return;
        }
        let is_elsewhere = TabLock::acquire(&run.id).await.is_none();
        let stored = self.studio.archive().replies(&run).await;
        if let (true, Ok(mut replies)) = (is_idle(), stored) {
            replies.extend(self.unsaved.read_value().borrow().clone());
            if replies != *self.sheet.read_untracked().replies() {
                self.sheet.set(Scoresheet::new(
                    &self.data.read_value(),
                    replies,
                    run.accepts_cut_prompts,
                ));
            }
            if is_elsewhere != (self.activity.get_untracked() == Activity::InAnotherTab) {
                self.activity.set(if is_elsewhere {
                    Activity::InAnotherTab
                } else {
                    Activity::Idle
                });
            }
        }
    }

    /// Whether no model has answered yet. Until one has, the run may still change its endpoint.
    pub fn is_unanswered(self) -> bool {
        self.sheet
            .read()
            .replies()
            .values()
            .all(|reply| reply.completion().is_none())
    }

    pub fn accept_cut_prompts(self) {
        self.run.write().accepts_cut_prompts = true;
        self.execute(Scope::Remaining);
    }

    pub fn pause(self) {
        Unfinished::note(&self.run.read_untracked(), None);
        self.control.read_value().pause();
        self.activity.set(Activity::Pausing);
    }

    pub fn cancel(self) {
        self.control.read_value().cancel();
    }

    async fn work(self, scope: Scope) -> Activity {
        if self.run.read_untracked().is_baseline() {
            return Activity::Stopped(
                self.resolve_by_rules(&self.data.get_value(), &self.run.get_untracked())
                    .await,
            );
        }
        let Some(_lock) = TabLock::acquire(&self.run.get_untracked().id).await else {
            return Activity::InAnotherTab;
        };
        self.adopt_current_endpoint().await;
        let (dataset, run) = (self.data.get_value(), self.run.get_untracked());
        let RunSource::Live {
            endpoint,
            template,
            needs_key,
        } = &run.source
        else {
            return Activity::Stopped(self.resolve_by_rules(&dataset, &run).await);
        };
        let key = self.studio.connection.key_for(&endpoint.base_url);
        if *needs_key && key.is_none() {
            return Activity::NeedsKey;
        }
        let model = LiveModel::new(self.with_current_pace(endpoint), key, Browser);
        let execution = Execution {
            dataset: &dataset,
            run: &run,
            template,
            concurrency: model.endpoint.usable_concurrency(),
            model: &model,
            archive: &self.studio.archive(),
            clock: &Browser,
            control: &self.control.get_value(),
            unsaved: &self.unsaved.get_value(),
        };
        let ending = execution.execute(scope, |event| match event {
            Event::Started(replies, pending) => {
                self.sheet
                    .set(Scoresheet::new(&dataset, replies, run.accepts_cut_prompts));
                self.progress.set(Progress::start(pending, browser::now()));
            }
            Event::Replied(sample, reply) => {
                self.record(&dataset, sample, reply);
                self.last_retry.maybe_update(|it| it.take().is_some());
            }
            Event::Retrying(retry) => self.last_retry.set(Some(retry)),
        });
        Activity::Stopped(ending.await)
    }

    /// The page follows twice a second, since redrawing a report costs more than a reply.
    fn record(self, dataset: &Dataset, sample: usize, reply: Reply) {
        self.sheet.write_untracked().record(dataset, sample, reply);
        self.progress.write_untracked().advance(browser::now());
        self.redraw.soon(move || self.notify());
    }

    fn notify(self) {
        self.sheet.notify();
        self.progress.notify();
    }

    async fn resolve_by_rules(self, dataset: &Dataset, run: &Run) -> Ending<PauseReason> {
        /// Small enough that the page stays responsive between batches.
        const BATCH: usize = 20;
        let pending = run.pending(self.sheet.read_untracked().replies(), Scope::Remaining);
        self.progress
            .set(Progress::start(pending.len(), browser::now()));
        let (archive, baseline) = (self.studio.archive(), RefCell::new(Baseline::default()));
        let resolve = async |batch: &[usize]| {
            let replies = batch.iter().map(|it| {
                (
                    *it,
                    baseline.borrow_mut().reply(dataset, *it, run.condition()),
                )
            });
            let replies: Replies = replies.collect();
            if run.is_baseline() {
                browser::let_page_paint().await;
            } else if let Err(error) = archive.save_run(dataset, run, &replies).await {
                return ControlFlow::Break(PauseReason::Storage(error));
            }
            for (sample, reply) in replies {
                self.record(dataset, sample, reply);
            }
            ControlFlow::Continue(())
        };
        self.control
            .get_value()
            .run(pending.chunks(BATCH), 1, resolve)
            .await
    }

    /// Concurrency, rate and timeout do not change replies, so they may change within a run.
    fn with_current_pace(self, own: &Endpoint) -> Endpoint {
        let current = self.studio.connection.endpoint.get_untracked();
        let pace = current
            .as_ref()
            .filter(|it| it.base_url == own.base_url)
            .unwrap_or(own);
        Endpoint {
            concurrency: pace.concurrency,
            timeout_seconds: pace.timeout_seconds,
            requests_per_minute: pace.requests_per_minute,
            ..own.clone()
        }
    }

    /// Lets a run that failed from the start be mended in the endpoint's settings.
    async fn adopt_current_endpoint(self) {
        // The conditions of an ablation must share their model.
        let settled = untrack(|| self.siblings().into_iter().find(|it| !it.is_unanswered()))
            .map(|it| it.run.get_untracked());
        if let Some(Run { name, source, .. }) = settled {
            return self
                .run
                .update(|run| (run.name, run.source) = (name, source));
        }
        let connection = self.studio.connection;
        let stored = self
            .studio
            .archive()
            .replies(&self.run.get_untracked())
            .await;
        let is_unanswered = untrack(|| self.is_unanswered())
            && stored.is_ok_and(|it| it.values().all(|reply| reply.completion().is_none()));
        if let Some(current) = connection
            .endpoint
            .get_untracked()
            .filter(|_| is_unanswered)
        {
            let has_key = connection.key_for(&current.base_url).is_some();
            self.run.write().change_endpoint(current, has_key);
        }
    }
}
