//! A model's answers in the playground, each tied to the exact question that it answers.

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::Browser;
use ptool_studio::model::{Completion, LiveModel};
use ptool_studio::playground::Question;

use crate::state::{Connection, Data, studio};

/// Enough for undoing an edit to bring its answer back.
const ANSWERS_KEPT: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct LiveAnswer {
    pub model: String,
    pub completion: Completion,
    /// `None` while it streams.
    pub ending: Option<Result<(), String>>,
}

#[derive(Clone, Copy)]
pub struct LiveAnswers {
    data: Data,
    connection: Connection,
    answers: RwSignal<Vec<(Question, LiveAnswer)>>,
    request: StoredValue<Option<AbortHandle>>,
}

impl LiveAnswers {
    pub fn new(data: Data, current: Memo<Question>) -> Self {
        let live = Self {
            data,
            connection: studio().connection,
            answers: RwSignal::default(),
            request: StoredValue::new(None),
        };
        // A reply to an older edit is of no use, so it is not waited for.
        Effect::watch(
            move || current.track(),
            move |(), _, _| live.abandon(),
            false,
        );
        on_cleanup(move || live.abandon());
        live
    }

    pub fn is_available(self) -> bool {
        self.connection.endpoint.read().is_some()
    }

    pub fn answer_to(self, question: &Question) -> Option<LiveAnswer> {
        let answers = self.answers.read();
        let (_, answer) = answers.iter().find(|(asked, _)| asked == question)?;
        Some(answer.clone())
    }

    pub fn ask(self, question: Question) {
        let Some(endpoint) = self.connection.endpoint.get_untracked() else {
            return;
        };
        self.abandon();
        let answer = LiveAnswer {
            model: endpoint.model.clone(),
            completion: Completion::default(),
            ending: None,
        };
        let prompt = question.prompt(&self.data.read_value());
        self.answers.update(|answers| {
            answers.retain(|(asked, _)| *asked != question);
            answers.insert(0, (question, answer));
            answers.truncate(ANSWERS_KEPT);
        });
        let key = self.connection.key_for(&endpoint.base_url);
        let model = LiveModel::new(endpoint, key, Browser);
        let (request, handle) = abortable(async move {
            let show = |so_far: &Completion| self.change(|it| it.completion = so_far.clone());
            let outcome = model.stream(&prompt, show).await.map_err(|it| it.message);
            self.change(|answer| answer.ending = Some(outcome.map(|it| answer.completion = it)));
        });
        self.request.set_value(Some(handle));
        spawn_local(async move { _ = request.await });
    }

    /// Changes the answer under way, which is always the first.
    fn change(self, change: impl FnOnce(&mut LiveAnswer)) {
        self.answers
            .try_update(|answers| answers.first_mut().map(|(_, answer)| change(answer)));
    }

    fn abandon(self) {
        if let Some(request) = self.request.try_update_value(Option::take).flatten() {
            request.abort();
            self.answers
                .try_update(|answers| answers.retain(|(_, it)| it.ending.is_some()));
        }
    }
}
