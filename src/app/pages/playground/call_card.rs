//! The answer to the question as it stands.

use leptos::prelude::*;

use super::answer_view::{Detail, answer_view};
use super::answered::{Answered, Answers};
use super::asking::Asking;
use super::no_call::NoCall;
use super::state::PlaygroundState;
use crate::components::{muted, quiet_button};

const GUESS: &str = "The platform is a guess: nothing sets it above its rivals.";

#[component]
pub fn CallCard(play: PlaygroundState, answers: Answers) -> impl IntoView {
    let body = move || {
        let original = answers.original.read();
        let original = original.as_ref().and_then(Answered::answer);
        answer_view(
            play,
            &play.question.read(),
            &answers.current.read(),
            original,
            Detail::Tied,
        )
    };
    let is_own = Memo::new(move |_| !answers.current.read().is_models);
    let is_guess = move || is_own.get() && answers.own.read().is_guess;
    let left_over = move || {
        let rest = play
            .understanding
            .get()
            .filter(|_| is_own.get())?
            .left_over?;
        let try_it = quiet_button(rest.clone(), move || play.try_query(rest.clone()));
        Some(view! {
            <p class="muted">"One answer goes to one platform, and the rest needs another:"</p>
            <div class="suggestions">{try_it}</div>
        })
    };
    view! {
        <section class="card tool-call" aria-label="Tool call">
            <h2>
                "Tool call "
                <span class="source">{move || answers.current.read().label.clone()}</span>
            </h2>
            <Asking play answers />
            {body}
            <Show when=move || is_own.get() && answers.own.read().answer.calls.is_empty()>
                <NoCall play />
            </Show>
            {move || is_guess().then(|| muted(GUESS))}
            {left_over}
            <Show when=move || is_own.get() && play.own_label() == "built-in">
                <p class="muted about-reader">
                    "No language model: a small learned reader for the demo’s tools finds the "
                    "function and its values, and rules do the rest."
                </p>
            </Show>
        </section>
    }
}
