//! Requests out as a batch file, and results back in.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::{PickedFile, picked_files};
use ptool_studio::model::batch::Results;

use crate::state::studio;

const MAX_RESULTS_MEGABYTES: u32 = 400;

#[component]
pub fn BatchButtons(
    #[prop(into)] on_export: Callback<()>,
    #[prop(into)] on_results: Callback<(Results,)>,
) -> impl IntoView {
    let notices = studio().notices;
    let import = move |event| {
        let files = picked_files(&event_target(&event));
        spawn_local(async move {
            match read(&files).await {
                Ok(results) => _ = on_results.try_run((results,)),
                Err(cause) => notices.warn(format!("Nothing was imported: {cause}.")),
            }
        });
    };
    view! {
        <button class="quiet" on:click=move |_| on_export.run(())>
            "Export batch requests"
        </button>
        <label class="button quiet">
            "Import batch results"
            <input class="visually-hidden" type="file" multiple on:change=import />
        </label>
    }
}

/// A batch's results and its errors come as two files.
async fn read(files: &[PickedFile]) -> Result<Results, String> {
    let mut lines = String::new();
    for file in files {
        lines += &file
            .text(MAX_RESULTS_MEGABYTES)
            .await
            .map_err(|it| it.to_string())?;
        lines.push('\n');
    }
    Results::read(&lines)
}
