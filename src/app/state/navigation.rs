//! The route, kept equal to the URL's hash.

use leptos::ev;
use leptos::prelude::*;
use ptool_studio::route::Route;
use wasm_bindgen::JsValue;

#[derive(Clone, Copy)]
pub struct Navigation {
    route: RwSignal<Route>,
}

impl Navigation {
    pub fn new() -> Self {
        let navigation = Self {
            route: RwSignal::new(route_in_url()),
        };
        window_event_listener(ev::hashchange, move |_| navigation.set(route_in_url()));
        navigation
    }

    pub fn current(self) -> Route {
        self.route.get_untracked()
    }

    /// One part of the route, which notifies only when that part changes.
    pub fn watch<T>(self, part: impl Fn(&Route) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: PartialEq + Send + Sync + 'static,
    {
        Memo::new(move |_| self.route.with(&part))
    }

    /// The `href` of the current route after a change.
    pub fn link(self, change: impl FnOnce(&mut Route)) -> String {
        let mut route = self.route.get();
        change(&mut route);
        route.to_hash()
    }

    /// A change that the Back button undoes.
    pub fn go(self, change: impl FnOnce(&mut Route)) {
        let hash = self.change(change);
        _ = window()
            .history()
            .and_then(|it| it.push_state_with_url(&JsValue::NULL, "", Some(&hash)));
    }

    /// A change too small for the history, such as a key stroke.
    pub fn adjust(self, change: impl FnOnce(&mut Route)) {
        let hash = self.change(change);
        _ = window()
            .history()
            .and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&hash)));
    }

    fn change(self, change: impl FnOnce(&mut Route)) -> String {
        let mut route = self.current();
        change(&mut route);
        let hash = route.to_hash();
        self.set(route);
        hash
    }

    fn set(self, route: Route) {
        let is_new_page = self.route.with_untracked(|old| {
            (old.page, &old.run, &old.project) != (route.page, &route.run, &route.project)
        });
        if is_new_page {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        self.route.set(route);
    }
}

fn route_in_url() -> Route {
    Route::parse(&window().location().hash().unwrap_or_default())
}
