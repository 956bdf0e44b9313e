//! `#/open`: loading the files that a link names.

use leptos::prelude::*;
use ptool_studio::import::Wanted;
use ptool_studio::route::{Page, Route};
use ptool_studio::web::foreign_host;

use crate::components::{EmptyState, LoadStatus};
use crate::state::{Load, studio};

#[component]
pub fn OpenLink() -> impl IntoView {
    let studio = studio();
    let link = studio.navigation.watch(|route| {
        (route.page == Page::Open).then(|| (route.data_urls.clone(), route.prediction_urls.clone()))
    });
    let is_ready = Memo::new(move |_| studio.library.current.read().is_some());
    let foreign_hosts = Memo::new(move |_| {
        let (data, predictions) = link.get().unwrap_or_default();
        let mut hosts: Vec<String> = data
            .iter()
            .chain(&predictions)
            .filter_map(|it| foreign_host(it))
            .collect();
        hosts.sort_unstable();
        hosts.dedup();
        hosts
    });
    let has_data = move || link.get().is_some_and(|(data, _)| !data.is_empty());
    let load = move || {
        let (data, predictions) = link.get_untracked().unwrap_or_default();
        let runs = predictions
            .into_iter()
            .map(|url| Load::urls([url], Wanted::Replies));
        studio.load(
            [Load::urls(data, Wanted::Anything)]
                .into_iter()
                .chain(runs)
                .collect(),
        );
    };
    Effect::new(move || {
        if is_ready.get() && has_data() && foreign_hosts.read().is_empty() {
            load();
        }
    });
    on_cleanup(move || studio.loader.cancel());

    let is_busy = move || studio.loader.status.read().is_busy();
    let explanation = move || match foreign_hosts.get().as_slice() {
        _ if !has_data() => {
            "This link names no dataset. It should end in #/open?data=URL.".to_owned()
        }
        [] => "This link loads files from this site.".to_owned(),
        hosts => format!(
            "This link loads files from {}. Go on only if you trust that.",
            hosts.join(" and ")
        ),
    };
    view! {
        <EmptyState title="Open a link">
            <p>{explanation}</p>
            <LoadStatus />
            <div class="actions" hidden=is_busy>
                <Show when=has_data>
                    <button
                        class="primary"
                        disabled=move || !is_ready.get()
                        on:click=move |_| load()
                    >
                        "Load"
                    </button>
                </Show>
                <a class="button" href=Route::default().to_hash()>
                    "Not now"
                </a>
            </div>
        </EmptyState>
    }
}
