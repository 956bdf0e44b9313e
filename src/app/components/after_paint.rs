//! Drawing what lies below the fold a frame later, so that what is in view shows sooner.

use leptos::prelude::*;

#[component]
pub fn AfterPaint(children: ChildrenFn) -> impl IntoView {
    let has_painted = RwSignal::new(false);
    // An animation frame comes just before its paint, so it takes two.
    request_animation_frame(move || request_animation_frame(move || _ = has_painted.try_set(true)));
    view! { <Show when=move || has_painted.get()>{children()}</Show> }
}
