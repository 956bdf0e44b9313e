//! The answer to the question as it stands.

use leptos::prelude::*;
use ptool_studio::resolve::TracedAnswer;

use super::answer_view::{Answered, Detail, answer_view};
use super::state::PlaygroundState;

pub fn current(play: PlaygroundState) -> Answered {
    Answered::by_model(play, &play.question.read())
        .unwrap_or_else(|| Answered::by_rules(play.resolution.get().answer))
}

/// The answer that lines and highlights follow. There is none while the user takes a turn.
pub fn shown_answer(play: PlaygroundState) -> Memo<Option<TracedAnswer>> {
    Memo::new(move |_| current(play).answer.filter(|_| !play.is_your_turn.get()))
}

/// The answer to the unedited profile: a model's only if a model gave the current one too, so
/// that what is marked is the edit's doing wherever that can be known.
pub fn original(play: PlaygroundState, current: &Answered) -> Option<Answered> {
    let question = play.original_question.get()?;
    Some(match current.live {
        Some(_) => Answered::best(play, &question),
        None => Answered::by_rules(play.resolve(&question).answer),
    })
}

#[component]
pub fn CallCard(play: PlaygroundState) -> impl IntoView {
    let answered = Memo::new(move |_| current(play));
    let body = move || {
        let answered = answered.read();
        let original = original(play, &answered).and_then(|it| it.answer);
        answer_view(play, &answered, original.as_ref(), Detail::Tied)
    };
    let is_guess = move || answered.read().live.is_none() && play.resolution.read().is_guess;
    view! {
        <section class="card tool-call" aria-label="Tool call">
            <h2>"Tool call "<span class="source">{move || answered.read().label()}</span></h2>
            {body}
            <Show when=is_guess>
                <p class="muted">"The platform is a guess: nothing sets it above its rivals."</p>
            </Show>
        </section>
    }
}
