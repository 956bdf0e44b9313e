//! The datasets that this browser has, and the one that the route names.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::{Builder, DEMO_ID, Dataset, Origin, Summary, read_demo};
use ptool_studio::host::browser::fetch_own_file;
use ptool_studio::id::DatasetId;
use ptool_studio::language::unique;
use ptool_studio::playground::unpack;
use ptool_studio::route::{Page, Route};
use ptool_studio::run::RunStore;
use ptool_studio::store::{Store, StoreResult};

use super::{Setting, Studio};
use crate::parts;

const LAST_DATASET: Setting<DatasetId> = Setting::lasting("last-dataset");

#[derive(Clone, Copy, Default)]
pub struct Library {
    /// All but the built-in demo.
    pub stored: RwSignal<Vec<Summary>>,
    /// `None` while a dataset opens.
    pub current: RwSignal<Option<Result<Arc<Dataset>, String>>>,
    pub demo: RwSignal<Option<Arc<Dataset>>>,
    /// Also the only home of a dataset that the store did not take.
    opened: StoredValue<HashMap<DatasetId, Arc<Dataset>>>,
}

/// A first visit reads and writes no dataset, so the code for that loads on demand.
pub struct StoredDatasets {
    read: fn(Studio, &DatasetId) -> LocalBoxFuture<'_, StoreResult<Option<Dataset>>>,
    save: fn(Studio, &Dataset) -> LocalBoxFuture<'_, StoreResult>,
}

impl StoredDatasets {
    pub const CODE: Self = Self {
        read: |studio, id| Box::pin(async move { studio.store().dataset(id).await }),
        save: |studio, dataset| Box::pin(async move { studio.store().save_dataset(dataset).await }),
    };
}

impl Library {
    pub fn dataset(self) -> Option<Arc<Dataset>> {
        self.current.get()?.ok()
    }

    /// Takes the place of the dataset with its id.
    pub(super) fn replace(self, dataset: Arc<Dataset>) {
        let summary = &dataset.summary;
        for listed in self
            .stored
            .write()
            .iter_mut()
            .filter(|it| it.id == summary.id)
        {
            listed.clone_from(summary);
        }
        self.opened
            .write_value()
            .insert(summary.id.clone(), Arc::clone(&dataset));
        if untrack(|| self.dataset()).is_some_and(|it| it.summary.id == summary.id) {
            self.current.set(Some(Ok(dataset)));
        }
    }

    /// Lets links open a dataset that is not stored or listed, until the page closes.
    pub(super) fn lend(self, dataset: Dataset) -> Arc<Dataset> {
        let mut opened = self.opened.write_value();
        Arc::clone(
            opened
                .entry(dataset.summary.id.clone())
                .or_insert(Arc::new(dataset)),
        )
    }
}

impl Studio {
    pub(super) async fn list_datasets(self) {
        let demo = fetch_own_file("demo.json")
            .await
            .map_err(|it| it.to_string());
        match demo.and_then(|text| read_demo(&text).map_err(|it| it.to_string())) {
            Ok(demo) => self.library.demo.set(Some(Arc::new(demo))),
            Err(error) => self
                .notices
                .warn(format!("The demo data did not load: {error}.")),
        }
        let demo_id = self
            .library
            .demo
            .get_untracked()
            .map(|it| it.summary.id.clone());
        let listed = self
            .store()
            .datasets()
            .await
            .unwrap_or_else(|error| vec![Err(error)]);
        for summary in listed {
            match summary {
                Ok(summary) if Some(&summary.id) == demo_id.as_ref() => {}
                Ok(mut summary) => {
                    // A demo is stored with its first run, and outlives the app's next demo.
                    if summary.origin == Origin::Demo {
                        summary.name.push_str(" (earlier version)");
                    }
                    self.library.stored.write().push(summary);
                }
                Err(error) => self
                    .notices
                    .warn(format!("A dataset cannot be listed: {error}.")),
            }
        }
    }

    pub(super) fn follow_dataset_in_route(self) {
        let wanted = self
            .navigation
            .watch(|route| (route.dataset.clone(), route.page == Page::Open));
        Effect::new(move || {
            let (id, is_opening_link) = wanted.get();
            let Some(id) = id.or_else(|| is_opening_link.then(|| self.default_dataset())) else {
                // Writing the id into the URL makes every link specific, and runs this again.
                return self
                    .navigation
                    .adjust(|route| route.dataset = Some(self.default_dataset()));
            };
            let shown = untrack(|| self.library.dataset());
            if shown.is_none_or(|dataset| dataset.summary.id != id) {
                self.library.current.set(None);
                spawn_local(async move {
                    let asked = wanted.get_untracked();
                    let opened = self.open_dataset(&id).await;
                    if opened.is_err() && self.open_record_in_link().await {
                        return;
                    }
                    if wanted.get_untracked() == asked {
                        LAST_DATASET.set(self.notices, opened.is_ok().then_some(&id));
                        self.library.current.set(Some(opened));
                    }
                });
            }
        });
    }

    /// A playground link carries its own sample, in case its dataset is not here.
    async fn open_record_in_link(self) -> bool {
        let record = self
            .navigation
            .current()
            .record
            .and_then(|packed| unpack(&packed).ok());
        let Some(dataset) = record.and_then(|json| Builder::single(&json)) else {
            return false;
        };
        let id = self.add_dataset(dataset).await.summary.id.clone();
        self.navigation.adjust(|route| {
            (route.dataset, route.sample, route.record) = (Some(id), None, None);
        });
        true
    }

    fn default_dataset(self) -> DatasetId {
        let stored = self.library.stored.read_untracked();
        let shown = untrack(|| self.library.dataset()).map(|it| it.summary.id.clone());
        let demo = self
            .library
            .demo
            .get_untracked()
            .map(|it| it.summary.id.clone());
        let last = || {
            let last = LAST_DATASET.get(self.notices);
            last.filter(|id| stored.iter().any(|it| it.id == *id))
        };
        shown.or_else(last).or(demo).unwrap_or(DEMO_ID.into())
    }

    pub(super) async fn open_dataset(self, id: &DatasetId) -> Result<Arc<Dataset>, String> {
        let mut dataset = self.library.opened.read_value().get(id).cloned();
        if dataset.is_none() && self.store().has_dataset(id).await != Ok(false) {
            let code = parts::stored_datasets().await.or(Err(parts::NOT_LOADED))?;
            let stored = (code.read)(self, id).await;
            dataset = stored
                .map_err(|it| format!("This dataset cannot be opened: {it}."))?
                .map(Arc::new);
        }
        // A link to any version of the demo data opens the one at hand.
        let demo = self
            .library
            .demo
            .get_untracked()
            .filter(|_| id.as_str().starts_with(DEMO_ID));
        let dataset = dataset.or(demo).ok_or(
            "This link is for a dataset that is not in this browser. Load the same files, or a run \
             file exported with it, and the link will work.",
        )?;
        self.keep_open(&dataset).await;
        Ok(dataset)
    }

    /// The dataset with exactly this id, where `open_dataset` would settle for another demo.
    pub(super) async fn known_dataset(self, id: &DatasetId) -> Option<Arc<Dataset>> {
        self.open_dataset(id)
            .await
            .ok()
            .filter(|it| it.summary.id == *id)
    }

    async fn keep_open(self, dataset: &Arc<Dataset>) {
        let id = dataset.summary.id.clone();
        let is_new = self
            .library
            .opened
            .write_value()
            .insert(id, Arc::clone(dataset))
            .is_none();
        if is_new {
            self.open_runs(dataset).await;
        }
    }

    /// Stores a dataset, or finds the stored one that has the same files.
    pub async fn add_dataset(self, mut dataset: Dataset) -> Arc<Dataset> {
        if let Some(known) = self.known_dataset(&dataset.summary.id).await {
            self.list(&known);
            return known;
        }
        let is_taken = |name: &str| {
            self.library
                .stored
                .read_untracked()
                .iter()
                .any(|it| it.name == name)
        };
        dataset.summary.name = unique(&dataset.summary.name, is_taken);
        let saved = match parts::stored_datasets().await {
            Ok(code) => (code.save)(self, &dataset)
                .await
                .map_err(|it| it.to_string()),
            Err(_) => Err("a part of the app did not load".to_owned()),
        };
        if let Err(error) = saved {
            let name = &dataset.summary.name;
            self.notices.warn(format!(
                "{name} lasts only until the page closes, because {error}."
            ));
        }
        let dataset = Arc::new(dataset);
        self.list(&dataset);
        self.keep_open(&dataset).await;
        dataset
    }

    fn list(self, dataset: &Dataset) {
        let is_built_in = self
            .library
            .demo
            .get_untracked()
            .is_some_and(|it| it.summary.id == dataset.summary.id);
        let mut stored = self.library.stored.write();
        if !is_built_in && stored.iter().all(|it| it.id != dataset.summary.id) {
            stored.push(dataset.summary.clone());
        }
    }

    pub async fn delete_dataset(self, id: DatasetId) {
        self.runs
            .of_dataset(&id)
            .into_iter()
            .for_each(|it| it.job.cancel());
        let mut locks = Vec::new();
        for run in self.store().runs(&id).await.into_iter().flatten().flatten() {
            match self.store().lock(run.id.as_str()).await {
                Some(lock) => locks.push(lock),
                None => {
                    return self.notices.warn(
                        "Another tab is running a model on that dataset. Stop it there first.",
                    );
                }
            }
        }
        if let Err(error) = self.store().delete_dataset(&id).await {
            return self
                .notices
                .warn(format!("The dataset was not deleted, because {error}."));
        }
        self.runs.forget_dataset(&id);
        super::SavedProfiles::edits_to(&id, self.notices).clear();
        self.library.opened.write_value().remove(&id);
        self.library
            .stored
            .write()
            .retain(|summary| summary.id != id);
        if self.navigation.current().dataset == Some(id) {
            self.library.current.set(None);
            self.navigation.adjust(|route| {
                *route = Route {
                    page: route.page.section(),
                    ..Route::default()
                }
            });
        }
    }
}
