//! The row of people to choose from.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::copy_to_clipboard;

use super::state::PlaygroundState;
use crate::components::quiet_button;
use crate::pages::dataset_line;

/// A larger dataset's other users go into a menu.
const CHIPS: usize = 12;

#[component]
pub fn People(play: PlaygroundState) -> impl IntoView {
    let dataset = play.data.read_value();
    let users: Vec<String> = dataset.users.iter().map(|it| it.name.clone()).collect();
    let (first, rest) = users.split_at(users.len().min(CHIPS));
    let first = first.to_vec();
    let names = Memo::new(move |_| {
        let mut names = first.clone();
        let own_people = play.own_people.all.read();
        for name in own_people.keys().chain([&play.person.get()]) {
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        names
    });
    let chip = move |name: String| {
        let name = StoredValue::new(name);
        view! {
            <button
                class="person"
                class:edited=move || play.edits.all.read().contains_key(&*name.read_value())
                title=name.get_value()
                aria-pressed=move || (*play.person.read() == *name.read_value()).to_string()
                on:click=move |_| play.choose_person(name.get_value())
            >
                {move || short_name(&name.read_value(), &names.read())}
            </button>
        }
    };
    let menu = (!rest.is_empty()).then(|| {
        let options = rest
            .iter()
            .map(|name| view! { <option value=name.clone()>{name.clone()}</option> });
        view! {
            <select
                aria-label="More people"
                on:change=move |event| play.choose_person(event_target_value(&event))
            >
                <option selected disabled>
                    {rest.len()}
                    " more"
                </option>
                {options.collect_view()}
            </select>
        }
    });
    let add = move || play.add_person("New person", play.original.read().blanked());
    view! {
        <header class="page-heading">
            <div>
                <h1>"One request, different people, different calls"</h1>
                <p class="muted">
                    "Pick a person or change a fact about them. "{dataset_line(play.data)}"."
                </p>
            </div>
            <CopyLink play />
        </header>
        <div class="people" role="group" aria-label="People">
            <For each=move || names.get() key=String::clone children=chip />
            {menu}
            {quiet_button("+ New person", add)}
        </div>
    }
}

/// A first name, where it is enough to tell the person by.
fn short_name(name: &str, all: &[String]) -> String {
    let first = name.split(' ').next().unwrap_or_default();
    let is_personal = name.split(' ').all(|it| it.starts_with(char::is_uppercase));
    let namesakes = all.iter().filter(|it| it.split(' ').next() == Some(first));
    let is_enough = is_personal && namesakes.count() == 1;
    if is_enough { first } else { name }.to_owned()
}

#[component]
fn CopyLink(play: PlaygroundState) -> impl IntoView {
    let message = RwSignal::new("");
    Effect::new(move || {
        play.question.track();
        message.set("");
    });
    let copy = move |_| {
        let link = play.link();
        let page = window().location().href().unwrap_or_default();
        let url = page.split('#').next().unwrap_or_default().to_owned() + &link.to_hash();
        // The address bar shows it too, for browsers that keep the clipboard closed.
        play.navigation.adjust(|route| *route = link);
        spawn_local(async move {
            let is_copied = copy_to_clipboard(&url).await;
            message.try_set(if is_copied {
                "Copied"
            } else {
                "Copy it from the address bar"
            });
        });
    };
    view! {
        <div class="actions">
            <span class="muted" role="status">
                {message}
            </span>
            <button on:click=copy>"Copy link"</button>
        </div>
    }
}
