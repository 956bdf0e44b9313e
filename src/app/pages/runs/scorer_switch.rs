//! The choice of scorer, which lives in the route.

use leptos::prelude::*;
use ptool_studio::score::Scorer;

use crate::state::studio;

#[component]
pub fn ScorerSwitch() -> impl IntoView {
    let navigation = studio().navigation;
    let scorer = navigation.watch(|route| route.scorer);
    let switch = move |option: Scorer| {
        view! {
            <a
                href=move || navigation.link(|route| route.scorer = option)
                aria-current=move || (scorer.get() == option).then_some("true")
            >
                {option.label()}
            </a>
        }
    };
    view! {
        <span class="segmented" role="group" aria-label="Scorer">
            {Scorer::ALL.map(switch)}
        </span>
    }
}
