//! A model's answers in the playground, each under the key of the prompt that it answers.
//!
//! They are paid for, so they outlast an edit, a visit to another page and a reload.

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use indexmap::IndexMap;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::baseline::rules::Resolver;
use ptool_studio::host::browser::Browser;
use ptool_studio::model::{ApiKey, Completion, Endpoint, LiveModel, Prompt, Role};
use ptool_studio::playground::{ModelReply, Question};
use serde::{Deserialize, Serialize};

use super::{Connection, Notices, Setting};
use crate::parts;

const FINISHED: Setting<Vec<(String, LiveAnswer)>> = Setting::of_tab("live-answers");
const ANSWERS_KEPT: usize = 50;

pub type ReadReply = fn(&str, &Question, &Resolver, &[&str]) -> ModelReply;
pub type StreamReply = fn(
    Endpoint,
    Option<ApiKey>,
    Prompt,
    Box<dyn Fn(&Completion)>,
) -> LocalBoxFuture<'static, Result<Completion, String>>;

pub const STREAM_REPLY: StreamReply = |endpoint, key, prompt, show| {
    Box::pin(async move {
        let model = LiveModel::new(endpoint, key, Browser);
        model.stream(&prompt, show).await.map_err(|it| it.message)
    })
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveAnswer {
    pub model: String,
    /// Each question that the model asked on the way, with the user's answer.
    pub turns: Vec<(String, String)>,
    pub completion: Completion,
    #[serde(skip)]
    pub progress: ReplyProgress,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ReplyProgress {
    Streaming,
    #[default]
    Finished,
    Failed(String),
    /// With the host that it belonged to.
    KeyForgotten(String),
}

#[derive(Clone, Copy)]
pub struct LiveAnswers {
    /// It loads with the first answer, since most visitors have none.
    pub read_reply: RwSignal<Option<ReadReply>>,
    connection: Connection,
    notices: Notices,
    /// The oldest first.
    answers: RwSignal<IndexMap<String, LiveAnswer>>,
    requests: StoredValue<IndexMap<String, AbortHandle>>,
}

impl LiveAnswers {
    pub(super) fn restore(connection: Connection, notices: Notices) -> Self {
        let answers = RwSignal::new(IndexMap::from_iter(
            FINISHED.get(notices).unwrap_or_default(),
        ));
        // An error says nothing about another endpoint, or the same one with its key.
        let has_failed = |it: &LiveAnswer| {
            !matches!(
                it.progress,
                ReplyProgress::Streaming | ReplyProgress::Finished
            )
        };
        Effect::watch(
            move || connection.endpoint.track(),
            move |(), _, _| answers.write().retain(|_, it| !has_failed(it)),
            false,
        );
        let (read_reply, has_any) = (
            RwSignal::new(None),
            Memo::new(move |_| !answers.read().is_empty()),
        );
        Effect::new(move || {
            if has_any.get() {
                spawn_local(async move {
                    match parts::model_replies().await {
                        Ok(read) => read_reply.set(Some(read)),
                        Err(_) => notices.warn(parts::NOT_LOADED),
                    }
                });
            }
        });
        Self {
            read_reply,
            connection,
            notices,
            answers,
            requests: StoredValue::default(),
        }
    }

    pub fn is_available(self) -> bool {
        self.connection.endpoint.read().is_some()
    }

    pub fn is_empty(self) -> bool {
        self.answers.read().is_empty()
    }

    pub fn get(self, key: &str) -> Option<LiveAnswer> {
        self.answers.read().get(key).cloned()
    }

    /// Does nothing while the same request is under way.
    pub fn ask(self, key: String, prompt: Prompt, turns: Vec<(String, String)>) {
        let endpoint = self.connection.endpoint.get_untracked();
        let Some(endpoint) = endpoint.filter(|_| !self.requests.read_value().contains_key(&key))
        else {
            return;
        };
        let prompt = turns.iter().fold(prompt, |prompt, (question, answer)| {
            prompt
                .then(Role::Assistant, question)
                .then(Role::User, answer)
        });
        let is_key_forgotten = self.connection.is_key_forgotten(&endpoint.base_url);
        let answer = LiveAnswer {
            model: endpoint.model.clone(),
            turns,
            completion: Completion::default(),
            progress: match is_key_forgotten {
                true => ReplyProgress::KeyForgotten(endpoint.base_url.host().to_owned()),
                false => ReplyProgress::Streaming,
            },
        };
        self.answers.update(|answers| {
            answers.shift_remove(&key);
            answers.insert(key.clone(), answer);
            answers.drain(..answers.len().saturating_sub(ANSWERS_KEPT));
        });
        if !is_key_forgotten {
            let (request, handle) = abortable(self.receive(key.clone(), endpoint, prompt));
            self.requests.write_value().insert(key, handle);
            spawn_local(async move { _ = request.await });
        }
    }

    pub fn stop(self, key: &str) {
        if let Some(request) = self.requests.write_value().swap_remove(key) {
            request.abort();
            self.answers.write().shift_remove(key);
        }
    }

    async fn receive(self, key: String, endpoint: Endpoint, prompt: Prompt) {
        let (api_key, own) = (self.connection.key_for(&endpoint.base_url), key.clone());
        let show =
            move |so_far: &Completion| self.change(&own, |it| it.completion = so_far.clone());
        let outcome = match parts::live_model().await {
            Ok(stream) => stream(endpoint, api_key, prompt, Box::new(show)).await,
            Err(_) => Err(parts::NOT_LOADED.to_owned()),
        };
        self.requests.write_value().swap_remove(&key);
        self.change(&key, |answer| match outcome {
            Ok(completion) => {
                (answer.completion, answer.progress) = (completion, ReplyProgress::Finished)
            }
            Err(message) => answer.progress = ReplyProgress::Failed(message),
        });
        let answers = self.answers.get_untracked().into_iter();
        let finished = answers.filter(|(_, it)| it.progress == ReplyProgress::Finished);
        FINISHED.set(self.notices, Some(&finished.collect()));
    }

    fn change(self, key: &str, change: impl FnOnce(&mut LiveAnswer)) {
        self.answers.write().get_mut(key).map(change);
    }
}
