//! Stages 3 and 4: people as cards, first with their features and then with their histories.

use std::sync::Arc;

use leptos::prelude::*;
use ptool_studio::synthesis::{Digest, Handle, Item, Person, Pipeline, Stage, Values, as_text};

use super::item::ItemActions;
use super::project_view::{Popup, ProjectView};
use crate::components::EmptyState;

const CARDS_AT_A_TIME: usize = 24;

#[derive(Clone, PartialEq)]
struct History {
    scenario: String,
    slot: Digest,
    is_stale: bool,
    deeds: Vec<(String, String)>,
}

#[component]
pub fn People(page: ProjectView, stage: Stage) -> impl IntoView {
    let (open, limit) = (page.open, RwSignal::new(CARDS_AT_A_TIME));
    let ids = open
        .job
        .watch(|it| Vec::from_iter(it.people().iter().map(|person| person.made.id)));
    let nobody = || {
        view! {
            <EmptyState title="Nobody yet">
                <p>"People appear here once the feature tree has grown and stage 3 runs."</p>
            </EmptyState>
        }
    };
    view! {
        <Show when=move || !ids.read().is_empty() fallback=nobody>
            <ul class="person-cards">
                <For each=move || ids.get().into_iter().take(limit.get()) key=|id| *id let:id>
                    <PersonCard page stage id />
                </For>
            </ul>
            <div class="actions">
                <Show when=move || { ids.read().len() > limit.get() }>
                    <button on:click=move |_| {
                        *limit.write() += 4 * CARDS_AT_A_TIME;
                    }>"Show more of the "{move || ids.read().len()}</button>
                </Show>
                <button on:click=move |_| {
                    page.show(Popup::Add(open.job.peek(Pipeline::blank_person)))
                }>"Add person"</button>
            </div>
        </Show>
    }
}

#[component]
fn PersonCard(page: ProjectView, stage: Stage, id: Digest) -> impl IntoView {
    let person: Memo<Option<Arc<Person>>> = page.open.job.watch(move |it| {
        it.people()
            .iter()
            .find(|person| person.made.id == id)
            .cloned()
    });
    let histories = page.open.job.watch(move |pipeline| {
        let pairs = pipeline
            .pairs()
            .iter()
            .filter(|it| stage == Stage::Behaviour && it.role.person.made.id == id);
        Vec::from_iter(pairs.filter_map(|pair| {
            Some(History {
                scenario: pair.role.scenario.name().to_owned(),
                slot: pair.role.history_slot(),
                is_stale: pair.units.first()?.stale.is_some(),
                deeds: pair
                    .history
                    .as_ref()?
                    .iter()
                    .map(|it| (it.platform.clone().unwrap_or_default(), it.action.clone()))
                    .collect(),
            })
        }))
    });
    move || {
        let person = person.get()?;
        let origin = &person.made.origin;
        let chips = [
            (origin.is_stale, "stale"),
            (origin.is_edited, "edited"),
            (true, "fictional"),
        ];
        let chips = chips.map(|(applies, word)| {
            applies.then(|| {
                view! {
                    " "
                    <span class="chip">{word}</span>
                }
            })
        });
        let implicit = view! {
            <h4 class="hued history">"Implicit features, hidden from the assistant"</h4>
            {values(&person.made.implicit_features)}
        };
        let body = if stage == Stage::Profiles {
            let sketches = person.lineage.iter().zip(1..).map(|((number, sketch), layer)| {
                view! {
                    <details>
                        <summary class="muted">{format!("Layer {layer}, choice {number}")}</summary>
                        {values(sketch)}
                    </details>
                }
            });
            view! {
                {sketches.collect_view()}
                <h4 class="hued basic">"Basic features"</h4>
                {values(&person.made.basic_features)}
                {implicit}
                <ItemActions page handle=Handle::of_person(&person) stage />
            }
            .into_any()
        } else {
            view! {
                {move || histories.get().into_iter().map(|it| history(page, it)).collect_view()}
                {implicit}
            }
            .into_any()
        };
        Some(view! {
            <li class="card">
                <h3>{person.made.name()}{chips}</h3>
                {body}
            </li>
        })
    }
}

fn values(values: &Values) -> impl IntoView + use<> {
    let rows = values.iter().map(|(name, value)| {
        view! {
            <div>
                <dt>{name.clone()}</dt>
                <dd>{as_text(value)}</dd>
            </div>
        }
    });
    view! { <dl class="fields">{rows.collect_view()}</dl> }
}

fn history(page: ProjectView, history: History) -> impl IntoView {
    let deeds = history.deeds.into_iter().map(|(platform, action)| {
        view! {
            <li>
                <span class="chip platform">{platform}</span>
                " "
                {action}
            </li>
        }
    });
    view! {
        <div class="spread">
            <h4>"History: "{history.scenario}{history.is_stale.then_some(" (stale)")}</h4>
            <button
                class="link muted"
                on:click=move |_| page.show(Popup::Exchanges(vec![history.slot]))
            >
                "Prompt and reply"
            </button>
        </div>
        <ul class="history-items">{deeds.collect_view()}</ul>
    }
}
