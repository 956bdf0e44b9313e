//! State that outlives any page. All of it belongs to the root owner, so a job can go on writing
//! to it after the user has moved elsewhere.

mod backup;
mod connection;
mod demo_files;
mod job;
mod library;
mod live_answers;
mod loading;
mod misfits;
mod naming;
mod navigation;
mod notices;
mod open_project;
mod open_run;
mod projects;
mod redraw;
mod revisions;
mod runs;
mod saved_profiles;
mod setting;
mod stored_runs;
mod unfinished;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

pub use connection::Connection;
pub use demo_files::Download;
pub use job::{JobHandle, PageJob};
use leptos::prelude::*;
pub use library::StoredDatasets;
pub use live_answers::{LiveAnswer, ReadReply, ReplyProgress, STREAM_REPLY, StreamReply};
pub use loading::{Load, LoadOrigin, Loading};
pub use misfits::Misfit;
pub use navigation::Navigation;
pub use notices::Notices;
pub use open_project::OpenProject;
pub use open_run::OpenRun;
pub use projects::ProjectJobs;
use ptool_studio::dataset::Dataset;
use ptool_studio::host::browser::BrowserStore;
use ptool_studio::playground::Timeline;
use ptool_studio::store::MemoryStore;
pub use revisions::OpenRevision;
pub use saved_profiles::SavedProfiles;
pub use setting::Setting;
pub use stored_runs::StoredRuns;

/// A cheap handle on the dataset that a page shows.
pub type Data = StoredValue<Arc<Dataset>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Datasets,
    Endpoint,
}

#[derive(Clone, Copy)]
pub struct Studio {
    pub navigation: Navigation,
    pub notices: Notices,
    pub connection: Connection,
    pub library: library::Library,
    pub loader: loading::Loader,
    pub runs: runs::Runs,
    pub projects: projects::Projects,
    pub demo_files: demo_files::DemoFiles,
    pub live: live_answers::LiveAnswers,
    /// The playground's undo history for each person, which outlasts a visit to another page.
    pub timelines: RwSignal<HashMap<String, Timeline>>,
    pub is_your_turn: RwSignal<bool>,
    /// In the lesson, the platform that the learner's edits have moved the call to.
    pub platform_won: RwSignal<Option<String>>,
    pub dialog: RwSignal<Option<Dialog>>,
    store: StoredValue<Rc<BrowserStore>, LocalStorage>,
    root: StoredValue<Owner>,
}

pub fn studio() -> Studio {
    expect_context()
}

impl Studio {
    pub fn new() -> Self {
        let notices = Notices::default();
        let until_opened = BrowserStore::Temporary(MemoryStore::default());
        let connection = Connection::restore(notices);
        Self {
            navigation: Navigation::new(),
            notices,
            connection,
            library: library::Library::default(),
            loader: loading::Loader::restore(notices),
            runs: runs::Runs::default(),
            projects: projects::Projects::default(),
            demo_files: demo_files::DemoFiles::default(),
            live: live_answers::LiveAnswers::restore(connection, notices),
            timelines: RwSignal::default(),
            is_your_turn: RwSignal::new(false),
            platform_won: RwSignal::new(None),
            dialog: RwSignal::new(None),
            store: StoredValue::new_local(Rc::new(until_opened)),
            root: StoredValue::new(Owner::current().unwrap_or_default()),
        }
    }

    pub async fn start(self) {
        let store = BrowserStore::open().await;
        if let BrowserStore::Temporary(_) = store {
            self.notices.storage_denied();
        }
        self.store.set_value(Rc::new(store));
        self.list_datasets().await;
        self.resume_after_reload().await;
        self.in_root(|| self.follow_dataset_in_route());
    }

    fn store(self) -> Rc<BrowserStore> {
        self.store.get_value()
    }

    /// Creates signals or effects that last as long as the app.
    fn in_root<T>(self, create: impl FnOnce() -> T) -> T {
        self.root.get_value().with(create)
    }
}
