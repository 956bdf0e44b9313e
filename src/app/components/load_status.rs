//! Progress and errors of the files being loaded.

use leptos::prelude::*;
use ptool_studio::dataset::official;
use ptool_studio::import::Wanted;

use super::FilePicker;
use crate::state::{Loading, studio};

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
    }
}
