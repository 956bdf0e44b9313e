//! Backup and restore.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::Settings;
use ptool_studio::store::SettingStore;

use crate::components::{Alert, alert, file_button};
use crate::state::studio;

#[component]
pub fn BackupControls() -> impl IntoView {
    let (studio, outcome) = (studio(), RwSignal::new(None));
    let damage = RwSignal::new(None);
    let back_up = move |_| {
        spawn_local(async move {
            let warning = |it| {
                format!("The backup has {it}. It keeps the text, but Restore leaves that out.")
            };
            damage.try_set(studio.back_up().await.map(warning));
        })
    };
    let restore = move |file| {
        spawn_local(async move { _ = outcome.try_set(Some(studio.restore(file).await)) });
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
            Err(cause) => alert(format!("Nothing was restored: {cause}.")).into_any(),
        })
    };
    let (notices, unreadable) = (studio.notices, studio.notices.unreadable_settings);
    let discard = move |(place, name): (Settings, String)| {
        let label = format!("The setting “{name}” cannot be read. Back up first to keep its text.");
        let discard = move |_| match place.set_text(&name, None) {
            Ok(()) => unreadable.write().retain(|(_, it)| *it != name),
            Err(error) => notices.warn(format!("It was not discarded, because {error}.")),
        };
        view! {
            <div class="callout warning spread">
                <p>{label}</p>
                <button on:click=discard>"Discard it"</button>
            </div>
        }
    };
    view! {
        <h3>"Backup"</h3>
        <div class="spread">
            <p class="muted">
                "Datasets, runs, projects, people and endpoints, without keys. Restoring adds and fills gaps, and replaces no answer."
            </p>
            <div class="actions">
                <button on:click=back_up>"Back up"</button>
                {file_button("Restore", restore)}
            </div>
        </div>
        <Alert message=damage />
        {report}
        {move || unreadable.get().into_iter().map(discard).collect_view()}
    }
}
