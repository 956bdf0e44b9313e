//! An answer, from the rules or from a model, with its arguments traced.

use leptos::prelude::*;
use ptool_studio::call::split_reasoning;
use ptool_studio::playground::Question;
use ptool_studio::resolve::{TracedAnswer, TracedArgument, TracedCall, trace};

use super::live::LiveAnswer;
use super::state::PlaygroundState;
use super::ties::hue;
use crate::components::{RawReply, alert, platform_chip};

const NO_FUNCTION: &str =
    "No function fits these words, so the assistant would have to ask what is meant.";

/// The best answer at hand to a question: the model's if it was asked, and else the rules'.
#[derive(Clone, PartialEq)]
pub struct Answered {
    pub live: Option<LiveAnswer>,
    /// `None` while a reply streams, or if it cannot be read.
    pub answer: Option<TracedAnswer>,
    problem: Option<String>,
}

impl Answered {
    pub fn by_rules(answer: TracedAnswer) -> Self {
        Self {
            live: None,
            answer: Some(answer),
            problem: None,
        }
    }

    pub fn by_model(play: PlaygroundState, question: &Question) -> Option<Self> {
        let live = play.live.answer_to(question)?;
        let read = live.ending.clone().map(|ending| {
            ending.map_err(|message| format!("The model did not answer. {message}"))?;
            if live.completion.is_cut_off {
                return Err("The token limit cut the reply off.".to_owned());
            }
            let invocation = question.read_reply(&play.data.read_value(), &live.completion.text);
            let invocation =
                invocation.map_err(|error| format!("The reply is malformed: {error}."))?;
            Ok(trace(&invocation, &question.query, &question.profile))
        });
        Some(Self {
            live: Some(live),
            answer: read.clone().and_then(Result::ok),
            problem: read.and_then(Result::err),
        })
    }

    pub fn best(play: PlaygroundState, question: &Question) -> Self {
        Self::by_model(play, question)
            .unwrap_or_else(|| Self::by_rules(play.resolve(question).answer))
    }

    pub fn label(&self) -> String {
        self.live
            .as_ref()
            .map_or("rule-based".to_owned(), |it| format!("live · {}", it.model))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// With reasons, and tied to the page's query and profile.
    Tied,
    Brief,
}

/// What differs from `other` is marked.
pub fn answer_view(
    play: PlaygroundState,
    answered: &Answered,
    other: Option<&TracedAnswer>,
    detail: Detail,
) -> impl IntoView + use<> {
    let is_matched = answered.live.is_some();
    let calls = answered.answer.as_ref().map(|answer| {
        let is_other_platform = other.is_some_and(|it| it.platform != answer.platform);
        let call = |call| call_view(play, call, other, detail, is_matched);
        view! {
            <p class="answer-platform" class:changed=is_other_platform>
                {answer.platform.as_deref().map(platform_chip)}
                {changed(is_other_platform)}
            </p>
            {answer.calls.iter().map(call).collect_view()}
            {answer.calls.is_empty().then(|| view! { <p class="muted">{NO_FUNCTION}</p> })}
        }
    });
    view! {
        <div class="answer">{calls}</div>
        {answered.problem.clone().map(alert)}
        {answered.live.as_ref().map(|live| reply_view(live, answered.answer.is_some()))}
    }
}

fn call_view(
    play: PlaygroundState,
    call: &TracedCall,
    other: Option<&TracedAnswer>,
    detail: Detail,
    is_matched: bool,
) -> impl IntoView + use<> {
    let is_new = other.is_some_and(|it| !it.calls_function(&call.function));
    let is_tied = detail == Detail::Tied;
    let argument = |argument: &TracedArgument| {
        let is_changed = !is_new && other.is_some_and(|it| !it.agrees_on(&call.function, argument));
        let value = match &argument.value {
            Some(value) => view! { <code>{value.to_string()}</code> }.into_any(),
            None => view! { <em>"the assistant would have to ask"</em> }.into_any(),
        };
        let origin = argument.value.as_ref().map(|_| {
            let (hue, prefix, label) = match &argument.source {
                Some(source) if is_matched => (hue(source), "matches ", source.label()),
                Some(source) => (hue(source), "", source.label()),
                None => ("", "", "no source found"),
            };
            view! { <span class=format!("chip traced {hue}")>{prefix}{label}</span> }
        });
        let reason = is_tied.then(|| argument.reason.clone());
        view! {
            <li
                class=argument.source.as_ref().map(hue)
                class:changed=is_changed
                tabindex=is_tied.then_some("0")
                {..play.tie("data-from", argument.source.clone().filter(|_| is_tied))}
            >
                <code class="argument-name">{argument.name.clone()}</code>
                <span class="argument-value">{value}{changed(is_changed)}</span>
                {origin}
                {reason.map(|it| view! { <span class="argument-reason">{it}</span> })}
            </li>
        }
    };
    let reason = call.reason.clone().filter(|_| is_tied);
    view! {
        <p class="answer-function" class:changed=is_new>
            <code class="function">{call.function.clone()}</code>
            " "
            <span class="muted">{reason}</span>
            {changed(is_new)}
        </p>
        <ul class="traced-arguments">{call.arguments.iter().map(argument).collect_view()}</ul>
    }
}

fn changed(is_changed: bool) -> impl IntoView {
    is_changed.then(|| (" ", view! { <span class="differs-mark">"differs"</span> }))
}

/// The model's own words: in full view until they have been read as calls.
fn reply_view(live: &LiveAnswer, is_read: bool) -> impl IntoView + use<> {
    let (inline_reasoning, text) = split_reasoning(&live.completion.text);
    let reasoning = format!("{}{inline_reasoning}", live.completion.reasoning);
    let text = text.trim().to_owned();
    let reply = (!text.is_empty()).then(|| view! { <RawReply text fault=None /> }.into_any());
    let is_streaming = live.ending.is_none();
    let status = view! {
        <p class="muted" role="status">
            "The model is answering…"
        </p>
    };
    let reasoning = (!reasoning.is_empty()).then(|| view! { <pre>{reasoning}</pre> });
    view! {
        {is_streaming.then_some(status)}
        {reasoning.map(|it| disclosure("Reasoning", it.into_any()))}
        {reply.map(|it| if is_read { disclosure("Raw reply", it) } else { it })}
    }
}

pub fn disclosure(summary: &'static str, content: AnyView) -> AnyView {
    view! {
        <details>
            <summary class="muted">{summary}</summary>
            {content}
        </details>
    }
    .into_any()
}
