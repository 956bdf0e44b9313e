//! The frame around every page.

use leptos::ev;
use leptos::prelude::*;
use ptool_studio::import::Wanted;
use ptool_studio::route::{Page, Route};
use ptool_studio::web::{Settings, dropped_files};

use crate::dialogs::Dialogs;
use crate::pages::CurrentPage;
use crate::state::{Dialog, Load, Origin, Studio, studio};

const PAGES: [(Page, &str); 6] = [
    (Page::Playground, "Playground"),
    (Page::Samples, "Samples"),
    (Page::ApiTree, "API tree"),
    (Page::FeatureTree, "Feature tree"),
    (Page::Runs, "Runs"),
    (Page::Synthesis, "Synthesis"),
];
const THEME: &str = "theme";

#[component]
pub fn Shell() -> impl IntoView {
    let studio = studio();
    accept_drops(studio);
    let notice = move |text: String| {
        view! {
            <div class="callout warning notice" role="alert">
                <p>{text.clone()}</p>
                <button class="quiet" on:click=move |_| studio.notices.dismiss(&text)>
                    "Dismiss"
                </button>
            </div>
        }
    };
    view! {
        <Header />
        <main>
            {move || studio.notices.all().into_iter().map(notice).collect_view()} <CurrentPage />
        </main>
        <Dialogs />
    }
}

#[component]
fn Header() -> impl IntoView {
    let studio = studio();
    let section = studio.navigation.watch(|route| route.page.section());
    let last_playground = Memo::new({
        let route = studio.navigation.watch(Route::clone);
        move |last: Option<&Option<Route>>| {
            Some(route.get())
                .filter(|it| it.page == Page::Playground)
                .or(last.cloned().flatten())
        }
    });
    let destination = move |page: Page| {
        let resumed = last_playground.get().filter(|_| page == Page::Playground);
        studio.navigation.link(|route| {
            *route = resumed
                .filter(|it| it.dataset == route.dataset)
                .unwrap_or_else(|| route.to_page(page))
        })
    };
    let link = move |(page, label): (Page, &'static str)| {
        view! {
            <a
                href=move || destination(page)
                aria-current=move || (section.get() == page).then_some("page")
            >
                {label}
            </a>
        }
    };
    let dataset = move || {
        studio
            .library
            .dataset()
            .map_or("Datasets".to_owned(), |it| it.summary.name.clone())
    };
    let model = move || {
        studio
            .connection
            .endpoint
            .get()
            .map_or("No model".to_owned(), |it| it.model)
    };
    view! {
        <header class="top">
            <span class="brand">
                <img src="icon.svg" alt="" />
                "PTool Studio"
            </span>
            <nav aria-label="Pages">{PAGES.map(link)}</nav>
            <div class="top-controls">
                <button
                    class="menu"
                    aria-haspopup="dialog"
                    on:click=move |_| studio.dialog.set(Some(Dialog::Datasets))
                >
                    <span class="visually-hidden">"Dataset: "</span>
                    <span>{dataset}</span>
                </button>
                <button
                    class="menu"
                    aria-haspopup="dialog"
                    on:click=move |_| studio.dialog.set(Some(Dialog::Endpoint))
                >
                    <span class="visually-hidden">"Endpoint: "</span>
                    <span>{model}</span>
                </button>
            </div>
            <ThemeSwitch />
        </header>
    }
}

/// Overrides the system's choice, which may not suit a projector.
#[component]
fn ThemeSwitch() -> impl IntoView {
    let theme = RwSignal::new(Settings::Lasting.read::<String>(THEME));
    Effect::new(move || {
        if let Some((root, theme)) = document().document_element().zip(theme.get()) {
            _ = root.set_attribute("data-theme", &theme);
        }
    });
    let switch = move |_| {
        let system = window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten();
        let is_dark = theme
            .get()
            .map_or(system.is_some_and(|it| it.matches()), |it| it == "dark");
        let other = if is_dark { "light" } else { "dark" }.to_owned();
        Settings::Lasting.write(THEME, Some(&other));
        theme.set(Some(other));
    };
    view! {
        <button
            class="quiet theme"
            aria-label="Switch between light and dark"
            on:click=switch
        ></button>
    }
}

/// A file dropped anywhere is loaded, where the browser would leave the app to show it.
fn accept_drops(studio: Studio) {
    let has_files = |event: &ev::DragEvent| {
        event
            .data_transfer()
            .is_some_and(|it| it.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        if has_files(&event) {
            event.prevent_default();
            studio.dialog.set(Some(Dialog::Datasets));
            let files = Origin::Files(Box::pin(dropped_files(&event)));
            studio.load(vec![Load(files, Wanted::Anything)]);
        }
    });
}
