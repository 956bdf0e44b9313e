//! The lesson's panel, which stands above whichever page it has set up.

use leptos::prelude::*;
use ptool_studio::route::{LessonPosition, Page, STEP_COUNT};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::components::{Mark, media_matches};
use crate::state::studio;

/// For each step, the part of its screens that it is about.
const SUBJECTS: [&str; STEP_COUNT] = [
    ".tool-call .traced-arguments",
    ".tool-call .traced-arguments",
    ".tool-call .answer-platform",
    ".tree-page",
    ".tree-page",
    ".conversation .call",
    "main:not(:has(> .progress)) .overall:has(.fraction)",
];
/// Where the style sheet pins the panel. Elsewhere, scrolling would take the answer out of sight.
const PINNED: &str = "(min-width: 64.01rem) and (min-height: 36rem)";
/// A screen may first have to load its code, or score a run.
const FRAMES_TO_WAIT: u32 = 180;

pub fn panel() -> AnyView {
    let (studio, navigation) = (studio(), studio().navigation);
    let demo_id = Memo::new(move |_| studio.library.demo.get().map(|it| it.summary.id.clone()));
    let place = navigation.watch(|route| route.lesson.unwrap_or_default());
    let is_bare_link = navigation.watch(|route| route.page == Page::Lesson);
    Effect::new(move || {
        if let Some(id) = demo_id.get().filter(|_| is_bare_link.get()) {
            navigation.adjust(|route| *route = place.get().route(&id));
        }
    });
    let link = move |to: LessonPosition| demo_id.get().map(|id| to.route(&id).to_hash());
    let number = Memo::new(move |_| place.get().number());
    let leave = move || navigation.link(|route| route.lesson = None);
    let dot = move |to: LessonPosition| {
        view! {
            <a
                href=move || link(to)
                aria-label=format!("Step {}: {}", to.number(), to.step().title)
                aria-current=move || (number.get() == to.number()).then_some("step")
            >
                {to.number()}
            </a>
        }
    };
    let step = move || place.get().step();
    let term = |&(term, meaning): &(&'static str, &'static str)| {
        view! {
            <li>
                <dfn>{term}</dfn>
                {format!(": {meaning}.")}
            </li>
        }
    };
    let terms = move || step().terms.iter().map(term).collect_view();
    // These elements last through the lesson, so that the keyboard keeps its place.
    let choice = move |own: usize| {
        view! {
            <a
                class="button"
                href=move || link(place.get().predicting(own))
                aria-current=move || (place.get().prediction == Some(own)).then_some("true")
            >
                {move || step().choices[own]}
            </a>
        }
    };
    let answer = move || {
        let (step, prediction) = (step(), place.get().prediction?);
        let is_right = prediction == step.right_choice;
        let correction =
            (!is_right).then(|| view! { <strong>{step.choices[step.right_choice]}". "</strong> });
        Some(view! {
            <Mark mark=(if is_right { "Right." } else { "Not quite." }, Some(is_right)) />
            " "
            {correction}
            {step.explanation}
        })
    };
    let next = move || LessonPosition::at(number.get() + 1);
    Effect::new(move || bring_into_view(place, place.get(), FRAMES_TO_WAIT));
    view! {
        <section class="card lesson" aria-label="Lesson">
            <div class="spread">
                <h2>{move || step().title}</h2>
                <div class="actions">
                    <span class="segmented" role="group" aria-label="Steps">
                        {(1..=STEP_COUNT).filter_map(LessonPosition::at).map(dot).collect_view()}
                    </span>
                    <a class="button quiet" href=leave>
                        "Leave the lesson"
                    </a>
                </div>
            </div>
            <div class="lesson-halves">
                <div class="stack">
                    <p>{move || step().setting}</p>
                    <ul class="muted">{terms}</ul>
                </div>
                <div class="stack">
                    <p>
                        <strong>"Predict: "</strong>
                        {move || step().question}
                    </p>
                    <div class="actions">{[0, 1, 2].map(choice)}</div>
                    <div class="spread">
                        <p role="status">{answer}</p>
                        <a
                            class="button"
                            class:primary=move || place.get().prediction.is_some()
                            class:quiet=move || place.get().prediction.is_none()
                            href=move || next().map_or_else(|| Some(leave()), link)
                        >
                            {move || if next().is_some() { "Next step" } else { "Finish" }}
                        </a>
                    </div>
                </div>
            </div>
        </section>
    }
    .into_any()
}

/// Scrolls to a step's subject once it is there, unless the lesson has moved on from `wanted`.
fn bring_into_view(place: Memo<LessonPosition>, wanted: LessonPosition, frames_left: u32) {
    request_animation_frame(move || {
        if !media_matches(PINNED) || place.try_get_untracked() != Some(wanted) {
            return;
        }
        if let Ok(Some(subject)) = document().query_selector(SUBJECTS[wanted.number() - 1]) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            subject.scroll_into_view_with_scroll_into_view_options(&options);
        } else if frames_left > 0 {
            bring_into_view(place, wanted, frames_left - 1);
        }
    });
}
