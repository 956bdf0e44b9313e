//! The two modal dialogs that the header opens.

mod datasets;
mod endpoint;

use leptos::html;
use leptos::prelude::*;

use crate::state::{Dialog, studio};

#[component]
pub fn Dialogs() -> impl IntoView {
    view! {
        <Modal kind=Dialog::Datasets title="Datasets">
            <datasets::Datasets />
        </Modal>
        <Modal kind=Dialog::Endpoint title="Model endpoint">
            <endpoint::EndpointSettings />
        </Modal>
    }
}

/// Its content exists only while it is open, so no key stays in the page.
#[component]
fn Modal(kind: Dialog, title: &'static str, children: ChildrenFn) -> impl IntoView {
    let dialog = studio().dialog;
    let is_open = Memo::new(move |_| dialog.get() == Some(kind));
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match element.get() {
        Some(element) if is_open.get() => _ = element.show_modal(),
        Some(element) => element.close(),
        None => {}
    });
    let close = move || {
        if is_open.get_untracked() {
            dialog.set(None);
        }
    };
    view! {
        <dialog node_ref=element aria-label=title on:close=move |_: web_sys::Event| close()>
            <header>
                <h2>{title}</h2>
                <button class="quiet" on:click=move |_| close()>
                    "Close"
                </button>
            </header>
            <Show when=move || is_open.get()>{children()}</Show>
        </dialog>
    }
}
