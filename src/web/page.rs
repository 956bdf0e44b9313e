//! Small things that only the page knows.

use js_sys::{Date, Math, Object, Reflect};
use wasm_bindgen_futures::JsFuture;

/// Milliseconds since 1970.
pub fn now() -> u64 {
    Date::now() as u64
}

/// A moment in the user's time zone and format.
pub fn local_time(milliseconds: u64) -> String {
    let options = Object::new();
    for (key, style) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        _ = Reflect::set(&options, &key.into(), &style.into());
    }
    Date::new(&(milliseconds as f64).into())
        .to_locale_string("default", &options)
        .into()
}

/// Distinct across tabs.
pub fn unique_id() -> String {
    format!("{:x}{:04x}", now(), (Math::random() * 65_536.0) as u16)
}

/// Asks the browser not to evict our data when the disk fills. It may decline in silence.
pub fn request_persistent_storage() {
    if let Some(window) = web_sys::window().filter(web_sys::Window::is_secure_context) {
        _ = window.navigator().storage().persist();
    }
}

pub(super) fn origin() -> String {
    web_sys::window()
        .map(|window| window.origin())
        .unwrap_or_default()
}

/// Returns whether the browser allowed it.
pub async fn copy_to_clipboard(text: &str) -> bool {
    match web_sys::window().filter(web_sys::Window::is_secure_context) {
        Some(window) => JsFuture::from(window.navigator().clipboard().write_text(text))
            .await
            .is_ok(),
        None => false,
    }
}

/// Ends the current task, between two pieces of long work.
pub async fn let_page_paint() {
    gloo_timers::future::TimeoutFuture::new(0).await;
}
