//! Stages 5 to 7: the queries as a list beside the two agents' exchange. In stage 7 it is the
//! review queue.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use ptool_studio::synthesis::{Candidate, CandidateStatus, Change, Digest, Review, Stage};
use ptool_studio::wording::grouped;

use super::conversation::Conversation;
use super::project::ProjectView;
use crate::components::{EmptyState, Mark};
use crate::state::studio;

const PAGE: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    All,
    ToReview,
    Accepted,
    Rejected,
}

#[derive(Clone, Copy)]
pub struct Queue {
    pub project_view: ProjectView,
    ids: Memo<Vec<Digest>>,
    place: Memo<usize>,
    pub is_editing: RwSignal<bool>,
    pub error: RwSignal<Option<String>>,
}

impl Shown {
    const ALL: [(Self, &str); 4] = [
        (Self::All, "All"),
        (Self::ToReview, "To review"),
        (Self::Accepted, "Accepted"),
        (Self::Rejected, "Rejected"),
    ];

    fn includes(self, candidate: &Candidate) -> bool {
        match self {
            Self::All => true,
            Self::ToReview => candidate.status == CandidateStatus::AcceptedByModel,
            Self::Accepted => candidate.status.is_accepted() == Some(true),
            Self::Rejected => candidate.status.is_accepted() == Some(false),
        }
    }
}

impl Queue {
    pub fn selected(self) -> Option<Digest> {
        self.ids.read().get(self.place.get()).copied()
    }

    fn select(self, place: usize) {
        if let Some(id) = self.ids.read().get(place) {
            self.is_editing.set(false);
            self.error.set(None);
            self.project_view
                .navigation
                .adjust(|route| route.node = Some(id.to_string()));
        }
    }

    /// Gives the user's word on the selected query, and moves on.
    pub fn decide(self, review: Option<Review>) {
        let Some(id) = self.selected() else { return };
        let (place, moves_on) = (self.place.get(), review.is_some());
        // The next one is chosen first, as the decision may take this one off the list.
        self.select(place + usize::from(moves_on));
        self.is_editing.set(false);
        if let Err(message) = self.project_view.open.change(Change::Review(id, review)) {
            self.select(place);
            self.error.set(Some(format!("Edit it first. {message}")));
        }
    }

    pub fn accept(self) {
        match self
            .project_view
            .open
            .peek(|it| it.candidate(self.selected()?)?.1.draft.clone())
        {
            Some(draft) => self.decide(Some(Review::Accepted(draft))),
            None => self
                .error
                .set(Some("It has no answer. Edit it to write one.".to_owned())),
        }
    }

    pub fn reject(self) {
        self.decide(Some(Review::Rejected(String::new())));
    }

    fn press(self, event: &KeyboardEvent, is_review: bool) {
        let place = self.place.get();
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowDown" | "j" => self.select(place + 1),
            "ArrowUp" | "k" => self.select(place.saturating_sub(1)),
            "Home" => self.select(0),
            "End" => self.select(self.ids.read().len().saturating_sub(1)),
            "a" if is_review => self.accept(),
            "r" if is_review => self.reject(),
            "e" if is_review => self.is_editing.set(true),
            "u" if is_review => self.decide(None),
            _ => return,
        }
        event.prevent_default();
    }
}

#[component]
pub fn Candidates(project_view: ProjectView, stage: Stage) -> impl IntoView {
    let (open, shown, is_review) = (
        project_view.open,
        RwSignal::new(Shown::All),
        stage == Stage::Verification,
    );
    let ids = open.watch(move |it| {
        let shown = shown.get();
        Vec::from_iter(
            it.candidates()
                .filter(|(_, it)| shown.includes(it))
                .map(|(_, it)| it.id),
        )
    });
    let wanted = studio()
        .navigation
        .watch(|route| Digest::try_from(route.node.clone()?).ok());
    let place = Memo::new(move |_| {
        let wanted = wanted.get();
        ids.read()
            .iter()
            .position(|it| Some(*it) == wanted)
            .unwrap_or(0)
    });
    let queue = Queue {
        project_view,
        ids,
        place,
        is_editing: RwSignal::new(false),
        error: RwSignal::new(None),
    };
    let selected = Memo::new(move |_| queue.selected());
    let first = Memo::new(move |_| place.get() / PAGE * PAGE);
    let list = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        if let Some((list, id)) = list.get().zip(selected.get()) {
            crate::components::scroll_into(&list, &format!("query-{id}"));
        }
    });
    // The keys work again as soon as an edit ends.
    Effect::watch(
        move || queue.is_editing.get(),
        move |now, before, _| {
            (before == Some(&true) && !now).then(|| list.get_untracked().map(|it| it.focus()))
        },
        false,
    );
    let filter = move |(kind, label): (Shown, &'static str)| {
        view! {
            <button
                aria-pressed=move || (shown.get() == kind).to_string()
                on:click=move |_| shown.set(kind)
            >
                {label}
            </button>
        }
    };
    let range = move || {
        let count = ids.read().len();
        format!(
            "{}–{} of {}",
            grouped(count.min(first.get() + 1)),
            grouped(count.min(first.get() + PAGE)),
            grouped(count)
        )
    };
    let has_any = open.watch(|it| it.candidates().next().is_some());
    let nothing = || {
        view! {
            <EmptyState title="No query yet">
                <p>"Queries appear here when stage 5 runs."</p>
            </EmptyState>
        }
    };
    view! {
        <Show when=move || has_any.get() fallback=nothing>
            <div class="queue">
                <div class="card queue-list">
                    {is_review
                        .then(|| {
                            view! {
                                <div class="segmented" role="group" aria-label="Show">
                                    {Shown::ALL.map(filter)}
                                </div>
                            }
                        })}
                    <div
                        role="listbox"
                        aria-label=if is_review { "Review queue" } else { "Queries" }
                        tabindex="0"
                        aria-activedescendant=move || selected.get().map(|it| format!("query-{it}"))
                        node_ref=list
                        on:keydown=move |event| queue.press(&event, is_review)
                    >
                        <For
                            each=move || Vec::from_iter(
                                ids.read().iter().copied().skip(first.get()).take(PAGE),
                            )
                            key=|id| *id
                            let:id
                        >
                            <Row queue id selected stage />
                        </For>
                    </div> <div class="spread">
                        <span class="muted">{range}</span>
                        <Show when=move || { ids.read().len() > PAGE }>
                            <div class="actions">
                                <button
                                    class="quiet"
                                    on:click=move |_| queue.select(first.get().saturating_sub(PAGE))
                                >
                                    "Previous"
                                </button>
                                <button
                                    class="quiet"
                                    on:click=move |_| queue.select(first.get() + PAGE)
                                >
                                    "Next"
                                </button>
                            </div>
                        </Show>
                    </div>
                </div>
                {move || selected.get().map(|id| view! { <Conversation queue id stage /> })}
            </div>
        </Show>
    }
}

#[component]
fn Row(queue: Queue, id: Digest, selected: Memo<Option<Digest>>, stage: Stage) -> impl IntoView {
    let row = queue.project_view.open.watch(move |pipeline| {
        let (pair, candidate) = pipeline.candidate(id)?;
        let mark = match (stage, &candidate.draft) {
            _ if candidate.is_stale => ("Stale", None),
            (Stage::Verification, _) => (candidate.status.label(), candidate.status.is_accepted()),
            (Stage::Answers, Some(_)) => ("Answered", None),
            _ => ("", None),
        };
        Some((
            candidate.query().to_owned(),
            pair.setting.subject.to_string(),
            mark,
        ))
    });
    let select = move |_| {
        queue.select(
            queue
                .ids
                .read()
                .iter()
                .position(|it| *it == id)
                .unwrap_or(0),
        )
    };
    view! {
        <div
            id=format!("query-{id}")
            role="option"
            aria-selected=move || (selected.get() == Some(id)).to_string()
            on:click=select
        >
            {move || {
                row.get()
                    .map(|(query, subject, mark)| {
                        view! {
                            <p>{query}</p>
                            <div class="spread">
                                <span class="muted">{subject}</span>
                                <Mark mark />
                            </div>
                        }
                    })
            }}
        </div>
    }
}
