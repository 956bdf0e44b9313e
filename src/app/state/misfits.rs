//! Filing replies under a dataset, and holding back those that seem to answer another.

use std::sync::Arc;

use leptos::prelude::*;
use ptool_studio::dataset::Dataset;
use ptool_studio::import::{group_into_runs, sort_into_runs};
use ptool_studio::route::{Page, Route};
use ptool_studio::run::{ReplyFile, fits};

use super::Studio;

#[derive(Clone)]
pub struct Misfit {
    pub tried: Arc<Dataset>,
    /// A dataset of this browser that they do fit.
    pub fitting: Option<Arc<Dataset>>,
    pub files: Arc<[ReplyFile]>,
}

impl Studio {
    /// The route to each run that fits. The other files wait for the user's word.
    pub(super) async fn file_replies(
        self,
        dataset: &Arc<Dataset>,
        files: Vec<ReplyFile>,
    ) -> Vec<Route> {
        let ([own, others], mut routes) = (sort_into_runs(&files, dataset), Vec::new());
        let held = Vec::from_iter(others.values().flatten().map(|it| it.path.clone()));
        for (name, files) in own {
            routes.push(self.import_run(dataset, name, &files).await);
        }
        let files = Arc::<[_]>::from_iter(files.into_iter().filter(|it| held.contains(&it.path)));
        if !files.is_empty() {
            let (tried, fitting) = (Arc::clone(dataset), self.dataset_for(&files).await);
            self.loader.misfit.set(Some(Misfit {
                tried,
                fitting,
                files,
            }));
        }
        routes
    }

    async fn dataset_for(self, files: &[ReplyFile]) -> Option<Arc<Dataset>> {
        let demo = self
            .library
            .demo
            .get_untracked()
            .map(|it| it.summary.clone());
        for summary in self.library.stored.get_untracked().into_iter().chain(demo) {
            if let Some(dataset) = self.known_dataset(&summary.id).await
                && fits(&dataset, &Vec::from_iter(files))
            {
                return Some(dataset);
            }
        }
        None
    }

    pub async fn import_misfit(self, misfit: Misfit, dataset: Arc<Dataset>) {
        self.loader.misfit.set(None);
        let mut routes = Vec::new();
        for (name, files) in group_into_runs(&*misfit.files, &dataset.splits) {
            routes.push(self.import_run(&dataset, name, &files).await);
        }
        let all_runs = Route::to_dataset(&dataset.summary.id, Page::Runs);
        self.dialog.set(None);
        self.navigation
            .go(|route| *route = Route::to_imported(routes).unwrap_or(all_runs));
    }
}
