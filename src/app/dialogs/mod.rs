//! The two modal dialogs that the header opens.

mod backup;
mod datasets;
mod endpoint;
mod saved_endpoints;

use leptos::prelude::*;

use crate::components::Modal;
use crate::state::{Dialog, studio};

#[component]
pub fn Dialogs() -> impl IntoView {
    let dialog = studio().dialog;
    let title = |kind: Dialog, title: &'static str| {
        Signal::derive(move || (dialog.get() == Some(kind)).then(|| title.to_owned()))
    };
    view! {
        <Modal title=title(Dialog::Datasets, "Datasets") on_close=move || dialog.set(None)>
            <datasets::Datasets />
            <backup::BackupControls />
        </Modal>
        <Modal title=title(Dialog::Endpoint, "Model endpoint") on_close=move || dialog.set(None)>
            <saved_endpoints::SavedEndpoints />
            <endpoint::EndpointSettings />
        </Modal>
    }
}
