//! Drawing a part of the page a frame later, so that what matters most shows sooner.

use leptos::prelude::*;

/// For what lies below the fold.
#[component]
pub fn AfterPaint(children: ChildrenFn) -> impl IntoView {
    let has_painted = has_painted();
    view! { <Show when=move || has_painted.get()>{children()}</Show> }
}

/// Turns true once what is being drawn now is on the screen.
pub fn has_painted() -> RwSignal<bool> {
    let has_painted = RwSignal::new(false);
    after_paint(move || _ = has_painted.try_set(true));
    has_painted
}

/// Follows `source` one paint behind.
pub fn lagging<T: Clone + PartialEq + Send + Sync + 'static>(source: Memo<T>) -> Memo<T> {
    let painted = RwSignal::new(source.get_untracked());
    Effect::new(move || {
        let value = source.get();
        after_paint(move || _ = painted.try_set(value));
    });
    Memo::new(move |_| painted.get())
}

pub fn after_paint(then: impl FnOnce() + 'static) {
    // An animation frame comes just before its paint, so it takes two.
    request_animation_frame(move || request_animation_frame(then));
}
