//! Backup and restore.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::picked_files;

use crate::state::studio;

#[component]
pub fn BackupControls() -> impl IntoView {
    let (studio, outcome) = (studio(), RwSignal::new(None));
    let restore = move |event| {
        if let Some(file) = picked_files(&event_target(&event)).pop() {
            spawn_local(async move { _ = outcome.try_set(Some(studio.restore(file).await)) });
        }
    };
    let report = move || {
        Some(match outcome.get()? {
            Ok(message) => view! {
                <div class="callout spread" role="status">
                    <p>
                        {message}
                        {studio
                            .is_working()
                            .then_some(" A job is running, so pause it before you reload.")}
                    </p>
                    <button class="primary" on:click=|_| _ = window().location().reload()>
                        "Reload to see it"
                    </button>
                </div>
            }
            .into_any(),
            Err(cause) => view! {
                <p class="callout warning" role="alert">
                    "Nothing was restored: "
                    {cause}
                    "."
                </p>
            }
            .into_any(),
        })
    };
    view! {
        <h3>"Backup"</h3>
        <div class="spread">
            <p class="muted">
                "Datasets, runs, projects, people and endpoints, without keys. Restoring adds, and replaces nothing."
            </p>
            <div class="actions">
                <button on:click=move |_| spawn_local(studio.back_up())>"Back up"</button>
                <label class="button">
                    "Restore"<input class="visually-hidden" type="file" on:change=restore />
                </label>
            </div>
        </div>
        {report}
    }
}
