//! The parts of the app that a release downloads on demand, so that the first screen comes sooner.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::baseline::reader::{Reader, RequestReader, Weights};
use ptool_studio::dataset::Dataset;
use ptool_studio::host::browser::PickedFile;
use ptool_studio::import::ImportError;
use ptool_studio::playground::{ModelReply, tools_by_scenario};
use ptool_studio::run::{RecordedRuns, Replies, Run};
use wasm_split_helpers::SplitLoaderError;

use crate::components::{EmptyState, Opening};
use crate::pages::playground;
use crate::state::{ProjectJobs, ReadReply, STREAM_REPLY, StoredDatasets, StoredRuns, StreamReply};
use crate::{dialogs, lesson, pages};

pub type Show = fn() -> AnyView;
type BuildReader = fn(&[u8], &Dataset) -> Option<Arc<dyn RequestReader>>;
type DeriveProbes = fn(&RecordedRuns, &Dataset) -> Option<(Dataset, Run, Replies)>;
type ReadText = fn(&PickedFile, u32) -> LocalBoxFuture<'_, Result<String, ImportError>>;

pub const NOT_LOADED: &str = "A part of the app did not load. Your work is saved. Reload the page.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AppPart {
    Benchmarking,
    Audit,
    NewProbes,
    ProbeChoice,
    Probed,
    JsonEditor,
    Trees,
    Synthesis,
    Dialogs,
    Lesson,
    YourTurn,
    Everyone,
    Recorded,
}

/// Whatever only `$code` reaches goes into a file of its own.
macro_rules! part {
    ($name:ident, $kind:ty, $code:expr) => {
        #[cfg(split)]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        pub fn $name() -> Result<$kind, SplitLoaderError> {
            Ok($code)
        }

        #[cfg(not(split))]
        pub async fn $name() -> Result<$kind, SplitLoaderError> {
            Ok($code)
        }
    };
}

part!(benchmarking, Show, pages::benchmarking);
part!(trees, Show, pages::trees);
part!(synthesis, Show, pages::synthesis);
part!(dialog_contents, Show, dialogs::contents);
part!(lesson_panel, Show, lesson::panel);
part!(your_turn, Show, playground::your_turn);
part!(everyone, Show, playground::everyone);
part!(recorded, Show, playground::recorded);
part!(stored_runs, StoredRuns, StoredRuns::CODE);
part!(stored_datasets, StoredDatasets, StoredDatasets::CODE);
part!(json_editor, Show, playground::json_editor);
part!(audit, Show, pages::audit);
part!(new_probes, Show, pages::new_probes);
part!(probe_choice, Show, playground::probe_choice);
part!(probed, Show, pages::probed);
part!(recorded_probes, DeriveProbes, RecordedRuns::probe_run);
part!(project_jobs, ProjectJobs, ProjectJobs::CODE);
part!(live_model, StreamReply, STREAM_REPLY);
part!(model_replies, ReadReply, ModelReply::read);
part!(reader, BuildReader, |file, demo| {
    let (weights, tools) = (Weights::read(file).ok()?, tools_by_scenario(demo).concat());
    Some(Arc::new(Reader { weights, tools }))
});
part!(file_text, ReadText, |file, megabytes| Box::pin(
    file.text(megabytes)
));

impl AppPart {
    async fn load(self) -> Result<Show, SplitLoaderError> {
        match self {
            Self::Benchmarking => benchmarking().await,
            Self::Audit => audit().await,
            Self::NewProbes => new_probes().await,
            Self::ProbeChoice => probe_choice().await,
            Self::Probed => probed().await,
            Self::JsonEditor => json_editor().await,
            Self::Trees => trees().await,
            Self::Synthesis => synthesis().await,
            Self::Dialogs => dialog_contents().await,
            Self::Lesson => lesson_panel().await,
            Self::YourTurn => your_turn().await,
            Self::Everyone => everyone().await,
            Self::Recorded => recorded().await,
        }
    }
}

#[component]
pub fn OnDemand(part: AppPart) -> impl IntoView {
    let loaded = RwSignal::new(None);
    spawn_local(async move { _ = loaded.try_set(Some(part.load().await.ok())) });
    move || match loaded.get() {
        Some(Some(show)) => untrack(show),
        Some(None) => view! {
            <EmptyState title="This part of the app did not load">
                <p>"The network may be down, or the app has been updated. Your work is saved."</p>
                <button on:click=|_| _ = window().location().reload()>"Reload"</button>
            </EmptyState>
        }
        .into_any(),
        None => view! { <Opening /> }.into_any(),
    }
}
