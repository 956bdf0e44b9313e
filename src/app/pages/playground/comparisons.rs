//! What stands beside the tool call: the original, the reference, and what-ifs.

use indexmap::IndexMap;
use leptos::prelude::*;
use ptool_studio::playground::{Question, original_profile};

use super::answer_view::{Answered, Detail, answer_view};
use super::call_card::{current, original};
use super::state::Play;
use crate::components::ReferenceArguments;

const MAX_PEOPLE: usize = 200;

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
pub fn Comparisons(play: Play) -> impl IntoView {
    let is_edited = Memo::new(move |_| play.original_question.read().is_some());
    let is_live = Memo::new(move |_| play.live.answer_to(&play.question.read()).is_some());
    let tabs = Memo::new(move |_| {
        let offered = [
            (Tab::Original, is_edited.get()),
            (Tab::Baseline, is_live.get()),
            (Tab::Reference, play.reference.read().is_some()),
            (Tab::WithoutProfile, true),
            (Tab::Everyone, true),
        ];
        offered
            .into_iter()
            .filter_map(|(tab, is_offered)| is_offered.then_some(tab))
            .collect::<Vec<_>>()
    });
    let chosen = RwSignal::new(None);
    // The first edit pins the original, whatever was open before.
    Effect::new(move || {
        if is_edited.get() {
            chosen.set(None);
        }
    });
    let tab = Memo::new(move |_| {
        tabs.with(|tabs| {
            chosen
                .get()
                .filter(|it| tabs.contains(it))
                .unwrap_or(tabs[0])
        })
    });
    let button = move |own: Tab| {
        view! {
            <button aria-pressed=move || (tab.get() == own).to_string() on:click=move |_| chosen.set(Some(own))>
                {own.label()}
            </button>
        }
    };
    let body = move || match tab.get() {
        Tab::Original => (move || {
            original(play, &current(play))
                .map(|it| beside(play, "Before the edit", it, play.original_question.get()))
        })
        .into_any(),
        Tab::Baseline => (move || {
            beside(
                play,
                "The baseline",
                Answered::by_rules(play.resolution.get().answer),
                None,
            )
        })
        .into_any(),
        Tab::WithoutProfile => (move || {
            let question = play.question.read().without_profile();
            beside(
                play,
                "For a stranger",
                Answered::best(play, &question),
                Some(question),
            )
        })
        .into_any(),
        Tab::Reference => {
            (move || play.reference.get().map(|index| reference(play, index))).into_any()
        }
        Tab::Everyone => (move || everyone(play)).into_any(),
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
                <p class="muted">"The reference answer belongs to the original profile, so the new call is not scored against it."</p>
            </Show>
        </section>
    }
}

/// Another answer, with its differences from the tool call marked. A model can be asked `question`.
fn beside(
    play: Play,
    title: &'static str,
    answered: Answered,
    question: Option<Question>,
) -> impl IntoView {
    let can_ask = answered.live.is_none() && play.live.is_available();
    let ask = question.filter(|_| can_ask).map(|question| {
        view! { <button class="quiet" on:click=move |_| play.live.ask(question.clone())>"Ask the model"</button> }
    });
    view! {
        <div class="spread"><h2>{title}" "<span class="source">{answered.label()}</span></h2>{ask}</div>
        {answer_view(play, &answered, current(play).answer.as_ref(), Detail::Brief)}
    }
}

fn reference(play: Play, index: usize) -> impl IntoView {
    view! {
        <h2>"The dataset’s answer "<span class="source">"reference"</span></h2>
        <ReferenceArguments data=play.data index />
        <p class="muted">"These filled tags are the dataset’s own. Outlined ones are found by this app."</p>
    }
}

fn everyone(play: Play) -> impl IntoView {
    let (dataset, stage, query) = (play.data.read_value(), play.stage.get(), play.query.get());
    let users = dataset.users.iter().enumerate().take(MAX_PEOPLE);
    let users =
        users.map(|(index, user)| (user.name.clone(), original_profile(&dataset, index, stage)));
    let mut groups: IndexMap<String, Vec<String>> = IndexMap::new();
    groups.extend(
        play.resolver
            .read()
            .platforms
            .iter()
            .map(|it| (it.name.clone(), Vec::new())),
    );
    for (name, original) in users.chain(play.own_people.get()) {
        let profile = play.edits.read().get(&name).cloned().unwrap_or(original);
        let resolution = play.resolve(&Question::new(&dataset, stage, query.clone(), profile));
        let platform = resolution.answer.platform.filter(|_| !resolution.is_guess);
        groups
            .entry(platform.unwrap_or("Undecided".to_owned()))
            .or_default()
            .push(name);
    }
    let person = move |name: String| {
        let (chosen, is_current) = (name.clone(), *play.person.read() == name);
        view! {
            <button class="person" aria-pressed=is_current.to_string() on:click=move |_| play.choose_person(chosen.clone())>{name}</button>
        }
    };
    let groups = groups.into_iter().map(|(platform, names)| {
        view! {
            <div role="group" aria-label=platform.clone()>
                <p><span class="chip platform">{platform.clone()}</span>" "<span class="muted">{names.len()}</span></p>
                <div class="people">{names.into_iter().map(person).collect_view()}</div>
            </div>
        }
    });
    view! {
        <h2>"The same query from each person "<span class="source">"rule-based"</span></h2>
        <div class="everyone">{groups.collect_view()}</div>
        {(dataset.users.len() > MAX_PEOPLE).then(|| view! { <p class="muted">"Only the first "{MAX_PEOPLE}" users are shown."</p> })}
    }
}
