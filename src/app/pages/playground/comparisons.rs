//! What stands beside the tool call: the original, the reference, and what-ifs.

use leptos::prelude::*;
use ptool_studio::playground::Question;

use super::answer_view::{Answered, Detail, answer_view};
use super::call_card::{current, original};
use super::everyone::Everyone;
use super::state::PlaygroundState;
use crate::components::{ReferenceArguments, quiet_button};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Original,
    Baseline,
    Reference,
    WithoutProfile,
    Everyone,
}

impl Tab {
    fn label(self) -> &'static str {
        match self {
            Self::Original => "Original",
            Self::Baseline => "Baseline",
            Self::Reference => "Reference",
            Self::WithoutProfile => "Without the profile",
            Self::Everyone => "Everyone",
        }
    }
}

#[component]
pub fn Comparisons(play: PlaygroundState) -> impl IntoView {
    let is_edited = Memo::new(move |_| play.original_question.read().is_some());
    let is_live = Memo::new(move |_| play.live.answer_to(&play.question.read()).is_some());
    let tabs = Memo::new(move |_| {
        let offered = [
            is_edited.get().then_some(Tab::Original),
            is_live.get().then_some(Tab::Baseline),
            play.reference.get().map(|_| Tab::Reference),
            Some(Tab::WithoutProfile),
            Some(Tab::Everyone),
        ];
        Vec::from_iter(offered.into_iter().flatten())
    });
    let chosen = RwSignal::new(None);
    // The first edit pins the original, whatever was open before.
    Effect::watch(
        move || (play.person.get(), is_edited.get()),
        move |(person, is_edited), before, _| {
            if *is_edited && before.is_some_and(|(earlier, _)| earlier == person) {
                chosen.set(None);
            }
        },
        false,
    );
    let tab = Memo::new(move |_| {
        let (tabs, chosen) = (tabs.read(), chosen.get());
        chosen.filter(|it| tabs.contains(it)).unwrap_or(tabs[0])
    });
    let button = move |own: Tab| {
        view! {
            <button
                aria-pressed=move || (tab.get() == own).to_string()
                on:click=move |_| chosen.set(Some(own))
            >
                {own.label()}
            </button>
        }
    };
    let before_edit = move || {
        let answered = original(play, &current(play))?;
        let question = play.original_question.get();
        Some(beside(play, "Before the edit", answered, question))
    };
    let baseline = move || {
        let answered = Answered::by_rules(play.resolution.get().answer);
        beside(play, "The baseline", answered, None)
    };
    let for_stranger = move || {
        let question = play.question.read().without_profile();
        let answered = Answered::best(play, &question);
        beside(play, "For a stranger", answered, Some(question))
    };
    let reference = move || play.reference.get().map(|index| reference(play, index));
    let body = move || match tab.get() {
        Tab::Original => before_edit.into_any(),
        Tab::Baseline => baseline.into_any(),
        Tab::WithoutProfile => for_stranger.into_any(),
        Tab::Reference => reference.into_any(),
        Tab::Everyone => view! { <Everyone play /> }.into_any(),
    };
    let disclaims = move || {
        is_edited.get()
            && play.reference.read().is_some()
            && matches!(tab.get(), Tab::Original | Tab::Reference)
    };
    view! {
        <section class="card comparisons" aria-label="Comparison">
            <div class="segmented" role="group" aria-label="Compare with">
                <For each=move || tabs.get() key=|tab| tab.label() children=button />
            </div>
            {body}
            <Show when=disclaims>
                <p class="muted">
                    "The reference answer belongs to the original profile, so the new call is not scored against it."
                </p>
            </Show>
        </section>
    }
}

/// Another answer, with its differences from the tool call marked. A model can be asked `question`.
fn beside(
    play: PlaygroundState,
    title: &'static str,
    answered: Answered,
    question: Option<Question>,
) -> impl IntoView {
    let can_ask = answered.live.is_none() && play.live.is_available();
    let ask = question
        .filter(|_| can_ask)
        .map(|it| quiet_button("Ask the model", move || play.live.ask(it.clone())));
    view! {
        <div class="spread">
            <h2>{title}" "<span class="source">{answered.label()}</span></h2>
            {ask}
        </div>
        {answer_view(play, &answered, current(play).answer.as_ref(), Detail::Brief)}
    }
}

fn reference(play: PlaygroundState, index: usize) -> impl IntoView {
    view! {
        <h2>"The dataset’s answer "<span class="source">"reference"</span></h2>
        <ReferenceArguments data=play.data index />
        <p class="muted">
            "These filled tags are the dataset’s own. Outlined ones are found by this app."
        </p>
    }
}
