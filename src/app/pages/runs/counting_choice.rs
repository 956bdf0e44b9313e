//! What the figures count, and what a reader must know beside them.

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use ptool_studio::evaluation::ReferenceChecks;
use ptool_studio::host::browser::Browser;
use ptool_studio::model::Clock;
use ptool_studio::route::Page;
use ptool_studio::run::Counting;

use super::viewing::viewing;
use crate::state::studio;

#[component]
pub fn CountingChoice() -> impl IntoView {
    let (navigation, viewing) = (studio().navigation, viewing());
    let choice = move |label: &'static str, part: fn(&mut Counting) -> &mut bool| {
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || *part(&mut viewing.counting.get())
                    on:change=move |event| navigation.go(|route| *part(&mut route.counting) = event_target_checked(&event))
                />
                <span>{label}</span>
            </label>
        }
    };
    let training = Memo::new(move |_| {
        viewing
            .counting
            .get()
            .training_note(&viewing.data.read_value(), &viewing.filtered.read())
    });
    view! {
        <div class="actions counting" role="group" aria-label="What counts">
            {choice("Count unanswered as wrong", |it| &mut it.unanswered_are_wrong)}
            <Show when=move || training.read().is_some()>
                {choice("Pool training samples", |it| &mut it.pools_training)}
            </Show>
            <span class="muted">{move || viewing.counting.get().unanswered_note()}" "{training}</span>
        </div>
    }
}

/// A ceiling under 100%, and references that contradict their schema.
#[component]
pub fn Cautions() -> impl IntoView {
    let (navigation, viewing) = (studio().navigation, viewing());
    let caution = move |(text, samples): (String, Vec<usize>)| {
        let mut route = navigation.current().to_page(Page::Samples);
        route.keep_only("Doubtful references", &samples);
        view! { <p class="muted caution">{text}" "<a href=route.to_hash()>"See them"</a></p> }
    };
    let checked = RwSignal::new(None);
    Effect::new(move || {
        let (scorer, dataset) = (viewing.scorer.get(), viewing.data.get_value());
        checked.set(None);
        let check = async move {
            let mut checks = ReferenceChecks::new(scorer);
            for index in dataset.all_samples() {
                Browser.yield_if_due().await;
                checks.add(&dataset, index);
            }
            checked.set(Some(checks));
        };
        spawn_local_scoped_with_cancellation(check);
    });
    move || {
        let all = checked.read().as_ref()?.cautions(&viewing.counted.read());
        Some(all.into_iter().map(caution).collect_view())
    }
}
