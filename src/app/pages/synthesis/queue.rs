//! The list of queries as a review queue, and its keys.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use ptool_studio::synthesis::{Change, Digest, Review, Stage};

use super::project_view::ProjectView;

#[derive(Clone, Copy)]
pub struct Queue {
    pub page: ProjectView,
    pub ids: Memo<Vec<Digest>>,
    pub place: Memo<usize>,
    pub error: RwSignal<Option<String>>,
}

impl Queue {
    pub fn selected(self) -> Option<Digest> {
        self.ids.read().get(self.place.get()).copied()
    }

    pub fn select(self, place: usize) {
        if let Some(id) = self.ids.read().get(place) {
            self.error.set(None);
            let navigation = self.page.navigation;
            navigation.adjust(|route| route.select_node(Some(id.to_string())));
        }
    }

    /// Gives the user's word on the selected query, and moves on.
    pub fn decide(self, review: Option<Review>) {
        let Some(id) = self.selected() else { return };
        let (place, moves_on) = (self.place.get(), review.is_some());
        // The next one is chosen first, as the decision may take this one off the list.
        self.select(place + usize::from(moves_on));
        match self.page.open.change(Change::Review(id, review)) {
            Ok(()) => self.page.discard(id),
            Err(message) => {
                self.select(place);
                self.error.set(Some(format!("Edit it first. {message}")));
            }
        }
    }

    /// Whether the selected query has an open editor. Each keeps its own.
    pub fn is_editing(self) -> bool {
        self.selected()
            .is_some_and(|id| self.page.open.drafts.read().contains_key(&id))
    }

    pub fn edit(self) {
        let Some(id) = self.selected() else { return };
        // The page stays here, wherever the job goes.
        self.page.navigation.adjust(|route| {
            route.change_synthesis(|state| {
                (state.stage, state.node) = (Some(Stage::Verification), Some(id.to_string()))
            })
        });
        self.page.open.drafts.write().entry(id).or_default();
    }

    pub fn accept(self) {
        let job = self.page.open.job;
        match job.peek(|it| it.candidate(self.selected()?)?.1.draft.clone()) {
            Some(draft) => self.decide(Some(Review::Accepted(draft))),
            None => self
                .error
                .set(Some("It has no answer. Edit it to write one.".to_owned())),
        }
    }

    pub fn reject(self) {
        self.decide(Some(Review::Rejected(String::new())));
    }

    pub fn press(self, event: &KeyboardEvent, is_review: bool) {
        let place = self.place.get();
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowDown" | "j" => self.select(place + 1),
            "ArrowUp" | "k" => self.select(place.saturating_sub(1)),
            "Home" => self.select(0),
            "End" => self.select(self.ids.read().len().saturating_sub(1)),
            // A key that is held down would judge samples that nobody has read.
            "a" | "r" if event.repeat() => {}
            "a" if is_review => self.accept(),
            "r" if is_review => self.reject(),
            "e" if is_review => self.edit(),
            "u" if is_review => self.decide(None),
            _ => return,
        }
        event.prevent_default();
    }
}
