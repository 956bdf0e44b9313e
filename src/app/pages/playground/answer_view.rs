//! An answer, from the rules or from a model, with its arguments traced.

use leptos::prelude::*;
use ptool_studio::baseline::rules::{TracedAnswer, TracedArgument, TracedCall};
use ptool_studio::call::split_reasoning;
use ptool_studio::playground::{ModelReply, Question};

use super::answered::Answered;
use super::state::PlaygroundState;
use super::ties::hue;
use crate::components::{RawReply, action, alert, muted, platform_chip, quiet_button};
use crate::state::{Dialog, LiveAnswer, ReplyProgress};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// With reasons, and tied to the page's query and profile.
    Tied,
    Brief,
}

/// The answer to `question`. What differs from `other` is marked.
pub fn answer_view(
    play: PlaygroundState,
    question: &Question,
    answered: &Answered,
    other: Option<&TracedAnswer>,
    detail: Detail,
) -> AnyView {
    let is_tied = detail == Detail::Tied;
    let reply = match &answered.reply {
        Some(ModelReply::Calls { answer, faults }) if !answer.calls.is_empty() => {
            let is_other_platform = other.is_some_and(|it| it.platform != answer.platform);
            let call = |call| call_view(play, call, other, detail, answered.is_models);
            view! {
                <div class="answer">
                    <p class="answer-platform" class:changed=is_other_platform>
                        {answer.platform.as_deref().map(platform_chip)}
                        {changed(is_other_platform)}
                    </p>
                    {answer.calls.iter().map(call).collect_view()}
                </div>
                {(!faults.is_empty()).then(|| faults_view(faults))}
            }
            .into_any()
        }
        Some(ModelReply::Calls { .. }) if answered.is_models => muted("The model made no call."),
        Some(ModelReply::Calls { .. }) if !is_tied => muted("No call."),
        Some(ModelReply::Question(text)) if !is_tied => muted(format!("The model asks: {text}")),
        Some(ModelReply::Malformed(error)) => {
            alert(format!("The reply is malformed: {error}.")).into_any()
        }
        _ => ().into_any(),
    };
    let is_read = !matches!(answered.reply, None | Some(ModelReply::Malformed(_)));
    let live = answered.live.as_ref();
    let live = live.map(|it| (progress_view(play, question, it), reply_view(it, is_read)));
    (reply, live).into_any()
}

fn faults_view(faults: &[String]) -> AnyView {
    let items = faults.iter().map(|it| view! { <li>{it.clone()}</li> });
    view! {
        <ul class="callout warning faults" aria-label="Faults in this call">
            {items.collect_view()}
        </ul>
    }
    .into_any()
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

fn progress_view(play: PlaygroundState, question: &Question, live: &LiveAnswer) -> AnyView {
    let (question, turns) = (question.clone(), live.turns.clone());
    let key = question.prompt_key(&play.data.read_value());
    let retry = action("Retry", move || play.ask_model(&question, turns.clone()));
    let (problem, remedy) = match &live.progress {
        ReplyProgress::Streaming => {
            return view! {
                <div class="spread">
                    <p class="muted" role="status">
                        "The model is answering…"
                    </p>
                    {quiet_button("Stop", move || play.studio.live.stop(&key))}
                </div>
            }
            .into_any();
        }
        ReplyProgress::Finished if !live.completion.is_cut_off => return ().into_any(),
        ReplyProgress::Finished => ("The token limit cut the reply off.".to_owned(), retry),
        ReplyProgress::Failed(message) => (format!("The model did not answer. {message}"), retry),
        ReplyProgress::KeyForgotten(host) => (
            format!(
                "The key for {host} was forgotten when the page was reloaded, as you did not ask to keep it."
            ),
            (
                action("Enter the key", move || {
                    play.studio.dialog.set(Some(Dialog::Endpoint))
                }),
                retry,
            )
                .into_any(),
        ),
    };
    view! {
        {alert(problem)}
        <div class="actions">{remedy}</div>
    }
    .into_any()
}

/// The model's own words: in full view until they have been read.
fn reply_view(live: &LiveAnswer, is_read: bool) -> impl IntoView + use<> {
    let (inline_reasoning, text) = split_reasoning(&live.completion.text);
    let reasoning = format!("{}{inline_reasoning}", live.completion.reasoning);
    let text = text.trim().to_owned();
    let reply = (!text.is_empty()).then(|| view! { <RawReply text fault=None /> }.into_any());
    let reasoning = (!reasoning.is_empty()).then(|| view! { <pre>{reasoning}</pre> });
    (
        reasoning.map(|it| disclosure("Reasoning", it.into_any())),
        reply.map(|it| {
            if is_read {
                disclosure("Raw reply", it)
            } else {
                it
            }
        }),
    )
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
