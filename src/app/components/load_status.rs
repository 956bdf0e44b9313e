//! Progress and errors of the files being loaded.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::{Dataset, Origin, official};
use ptool_studio::import::Wanted;
use ptool_studio::language::pluralized;

use super::{FilePicker, action};
use crate::state::{Data, Load, Loading, Misfit, studio};

#[component]
pub fn LoadStatus() -> impl IntoView {
    let loader = studio().loader;
    let busy = move || match loader.status.get() {
        Loading::Busy { step, fraction } => Some((step, fraction)),
        _ => None,
    };
    let failure = move || {
        let Loading::Failed {
            error,
            was_download,
        } = loader.status.get()
        else {
            return None;
        };
        let official_source = error.file.contains(official::REPOSITORY).then(|| {
            view! {
                "Download the zip of "
                <a href=official::repository_url() target="_blank" rel="noreferrer">
                    "the authors’ repository"
                </a>
                " on any machine. "
            }
        });
        let advice = was_download.then(|| {
            view! {
                <p>{official_source}"If you have the file, drop it on this page instead."</p>
                <FilePicker label="Choose the file" wanted=Wanted::Anything />
            }
        });
        Some(view! {
            <div class="callout warning" role="alert">
                <p>
                    <strong>"Nothing was loaded. "</strong>
                    {format!("{error}.")}
                </p>
                {advice}
            </div>
        })
    };
    view! {
        <Show when=move || busy().is_some()>
            <div class="callout progress loading" role="status">
                <span>{move || busy().map(|(step, _)| step)}</span>
                <progress
                    aria-label="Loading"
                    value=move || busy().and_then(|(_, fraction)| fraction)
                ></progress>
                <button on:click=move |_| loader.cancel()>"Cancel"</button>
            </div>
        </Show>
        {failure}
        {move || loader.misfit.get().map(misfit_offer)}
    }
}

fn misfit_offer(misfit: Misfit) -> impl IntoView {
    let studio = studio();
    let import = |label: String, dataset: &Arc<Dataset>| {
        let (misfit, dataset) = (misfit.clone(), Arc::clone(dataset));
        action(label, move || {
            spawn_local(studio.import_misfit(misfit.clone(), Arc::clone(&dataset)))
        })
    };
    let files = match &*misfit.files {
        [first, others @ ..] if !others.is_empty() => {
            format!(
                "{} and {}",
                first.path,
                pluralized(others.len(), "other file")
            )
        }
        only => String::from_iter(only.iter().map(|it| it.path.as_str())),
    };
    let advice = match &misfit.fitting {
        Some(it) => format!("They fit {}.", it.summary.name),
        None => "No dataset in this browser fits them. Load theirs first.".to_owned(),
    };
    view! {
        <div class="callout warning" role="alert">
            <p>
                <strong>"These replies seem to belong to another dataset. "</strong>
                {format!("Those in {files} do not answer {}, so they were held back. {advice}", misfit.tried.summary.name)}
            </p>
            <div class="actions">
                {misfit.fitting.as_ref().map(|it| import(format!("Score them on {}", it.summary.name), it))}
                {import("Import them here anyway".to_owned(), &misfit.tried)}
                {action("Leave them out", move || studio.loader.misfit.set(None))}
            </div>
        </div>
    }
}

/// For a load that a page starts. A dialog shows its own.
#[component]
pub fn PageLoadStatus() -> impl IntoView {
    let dialog = studio().dialog;
    view! {
        <Show when=move || dialog.get().is_none()>
            <LoadStatus />
        </Show>
    }
}

/// Shows only beside the demo data.
#[component]
pub fn LoadPtbench(data: Data) -> impl IntoView {
    let studio = studio();
    let is_demo = data.read_value().summary.origin == Origin::Demo;
    let is_offered = move || is_demo && studio.dialog.get().is_none();
    move || is_offered().then(|| action("Load PTBench", move || studio.load(vec![Load::ptbench()])))
}
