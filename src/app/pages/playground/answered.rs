//! An answer to a question, whoever gave it.

use leptos::prelude::*;
use ptool_studio::baseline::rules::{Resolution, TracedAnswer};
use ptool_studio::playground::{ModelReply, Question};

use super::state::PlaygroundState;
use crate::state::{LiveAnswer, ReplyProgress};

#[derive(Clone, PartialEq)]
pub struct Answered {
    /// Such as "built-in" or "live · NAME".
    pub label: String,
    pub live: Option<LiveAnswer>,
    /// `None` while a reply streams, after an error, and if the token limit cut it off.
    pub reply: Option<ModelReply>,
    /// Whether its sources were only found by their text.
    pub is_models: bool,
}

/// The answers to the question as it stands, which all the cards follow.
#[derive(Clone, Copy)]
pub struct Answers {
    /// With no language model.
    pub own: Memo<Resolution>,
    /// The model's if it was asked, and else the own.
    pub current: Memo<Answered>,
    /// The one that lines and highlights follow. There is none while the user takes a turn.
    pub shown: Memo<Option<TracedAnswer>>,
    /// For the unedited profile: a model's only if a model gave the current one too, so that what
    /// is marked is the edit's doing wherever that can be known.
    pub original: Memo<Option<Answered>>,
}

impl Answers {
    pub fn new(play: PlaygroundState) -> Self {
        let own = Memo::new(move |_| play.resolve(&play.question.read()));
        let current = Memo::new(move |_| {
            Answered::live(play, &play.question.read())
                .unwrap_or_else(|| Answered::own(play, own.get()))
        });
        Self {
            own,
            current,
            shown: Memo::new(move |_| {
                current
                    .read()
                    .answer()
                    .filter(|_| !play.is_your_turn.get())
                    .cloned()
            }),
            original: Memo::new(move |_| {
                let question = play.original_question.get()?;
                Some(match current.read().is_models {
                    true => Answered::best(play, &question),
                    false => Answered::own(play, play.resolve(&question)),
                })
            }),
        }
    }
}

impl Answered {
    pub fn own(play: PlaygroundState, resolution: Resolution) -> Self {
        Self {
            label: play.own_label().to_owned(),
            live: None,
            reply: Some(ModelReply::Calls {
                answer: resolution.answer,
                faults: Vec::new(),
            }),
            is_models: false,
        }
    }

    pub fn recorded(play: PlaygroundState, question: &Question, model: &str, text: &str) -> Self {
        Self {
            label: format!("recorded · {model}"),
            live: None,
            reply: Some(ModelReply::read(text, question, &play.resolver.read(), &[])),
            is_models: true,
        }
    }

    fn live(play: PlaygroundState, question: &Question) -> Option<Self> {
        let live = play.live_answer(question)?;
        let answers = Vec::from_iter(live.turns.iter().map(|(_, answer)| answer.as_str()));
        let is_whole = live.progress == ReplyProgress::Finished && !live.completion.is_cut_off;
        Some(Self {
            label: format!("live · {}", live.model),
            reply: play
                .studio
                .live
                .read_reply
                .get()
                .filter(|_| is_whole)
                .map(|read| {
                    read(
                        &live.completion.text,
                        question,
                        &play.resolver.read(),
                        &answers,
                    )
                }),
            live: Some(live),
            is_models: true,
        })
    }

    pub fn best(play: PlaygroundState, question: &Question) -> Self {
        Self::live(play, question).unwrap_or_else(|| Self::own(play, play.resolve(question)))
    }

    pub fn answer(&self) -> Option<&TracedAnswer> {
        match &self.reply {
            Some(ModelReply::Calls { answer, .. }) => Some(answer),
            _ => None,
        }
    }
}
