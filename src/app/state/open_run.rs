//! One run: its replies so far, and the job that is fetching the rest.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluate::{Event, Execution, Halt, Replies, Run, Scope, Scoresheet, Source};
use ptool_studio::export::{file_name, run_zip};
use ptool_studio::job::{Control, Ending, Progress};
use ptool_studio::llm::{Endpoint, LiveModel, Retry};
use ptool_studio::web::{self, Browser, Settings, TabLock};

use super::{Data, Studio};

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Idle,
    Running,
    /// Waiting for the requests under way.
    Pausing,
    Stopped(Ending<Halt>),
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
    control: StoredValue<Rc<Control>, LocalStorage>,
    unsaved: StoredValue<Rc<RefCell<Replies>>, LocalStorage>,
    studio: Studio,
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
    pub(super) fn new(studio: Studio, dataset: Arc<Dataset>, run: Run, replies: Replies) -> Self {
        Self {
            sheet: RwSignal::new(Scoresheet::new(&dataset, replies, run.accepts_cut_prompts)),
            data: StoredValue::new(dataset),
            run: RwSignal::new(run),
            activity: RwSignal::new(Activity::Idle),
            progress: RwSignal::default(),
            last_retry: RwSignal::new(None),
            control: StoredValue::new_local(Rc::default()),
            unsaved: StoredValue::new_local(Rc::default()),
            studio,
        }
    }

    /// How many requests `scope` would make. None for an imported run, which has no endpoint.
    pub fn pending(self, scope: Scope) -> usize {
        let run = self.run.read();
        match run.source {
            Source::Live { .. } => run.pending(self.sheet.read().replies(), scope).len(),
            _ => 0,
        }
    }

    pub fn execute(self, scope: Scope) {
        if self.activity.read_untracked().is_busy() {
            return;
        }
        self.control.set_value(Rc::default());
        self.progress.set(Progress::default());
        self.activity.set(Activity::Running);
        Settings::OfTab.write(&self.marker(), Some(&scope));
        spawn_local(async move {
            let activity = self.work(scope).await;
            Settings::OfTab.write(&self.marker(), None::<&Scope>);
            self.last_retry.set(None);
            self.activity.set(activity);
        });
    }

    /// Goes on only if this very tab was running it, so that no link can start a request.
    pub(super) fn resume_after_reload(self) {
        if let Some(scope) = Settings::OfTab.read(&self.marker()) {
            self.execute(scope);
        }
    }

    pub fn accept_cut_prompts(self) {
        self.run.write().accepts_cut_prompts = true;
        self.execute(Scope::Remaining);
    }

    pub fn pause(self) {
        Settings::OfTab.write(&self.marker(), None::<&Scope>);
        self.control.read_value().pause();
        self.activity.set(Activity::Pausing);
    }

    pub fn cancel(self) {
        self.control.read_value().cancel();
    }

    pub fn export(self) {
        let run = self.run.read_untracked();
        let zip = run_zip(&self.data.read_value(), &run, &self.sheet.read_untracked());
        let name = format!("{}.zip", file_name(&run.name));
        if let Err(error) = zip
            .map_err(|it| it.to_string())
            .and_then(|it| web::save_file(&name, &it))
        {
            self.studio
                .notices
                .warn(format!("The export failed: {error}."));
        }
    }

    async fn work(self, scope: Scope) -> Activity {
        let (dataset, run) = (self.data.get_value(), self.run.get_untracked());
        let Source::Live {
            endpoint,
            template,
            needs_key,
        } = &run.source
        else {
            return Activity::Idle;
        };
        let Some(_lock) = TabLock::acquire(&run.id).await else {
            return Activity::InAnotherTab;
        };
        let key = self.studio.connection.key_for(&endpoint.base_url);
        if *needs_key && key.is_none() {
            return Activity::NeedsKey;
        }
        let model = LiveModel {
            endpoint: self.with_current_pace(endpoint),
            key,
            host: Browser,
        };
        let execution = Execution {
            dataset: &dataset,
            run: &run,
            template,
            concurrency: model.endpoint.concurrency,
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
                self.progress.set(Progress::start(pending, web::now()));
            }
            Event::Replied(sample, reply) => {
                self.sheet.write().record(&dataset, sample, reply);
                self.progress.write().advance(web::now());
                self.last_retry.set(None);
            }
            Event::Retrying(retry) => self.last_retry.set(Some(retry)),
        });
        Activity::Stopped(ending.await)
    }

    /// Concurrency and timeout do not change replies, so they may change within a run.
    fn with_current_pace(self, own: &Endpoint) -> Endpoint {
        let current = self.studio.connection.endpoint.get_untracked();
        let pace = current
            .as_ref()
            .filter(|it| it.base_url == own.base_url)
            .unwrap_or(own);
        Endpoint {
            concurrency: pace.concurrency,
            timeout_seconds: pace.timeout_seconds,
            ..own.clone()
        }
    }

    fn marker(self) -> String {
        format!("running/{}", self.run.read_untracked().id)
    }
}
