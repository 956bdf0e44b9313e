//! What a run replied to one sample, and why that is right or wrong.

use leptos::prelude::*;
use ptool_studio::run::{Outcome, OutcomeKind, Reply};
use ptool_studio::score::Verdict;

use super::revising::CorrectReference;
use crate::components::{Judgement, Mark, RawReply, ReferenceCall};
use crate::state::OpenRun;

#[component]
pub fn SampleResult(open: OpenRun, index: usize) -> impl IntoView {
    let data = open.data;
    let state = Memo::new(move |_| {
        let sheet = open.sheet.read();
        let reply = sheet.replies().get(&index).cloned();
        (
            reply,
            sheet.outcome(index).clone(),
            sheet.final_call(index).cloned(),
        )
    });
    move || {
        let (reply, outcome, final_call) = state.get();
        let follow_up = reply.as_ref().and_then(Reply::follow_up).map(|then| {
            let values = data.read_value().samples[index].missing_values();
            follow_up(values.unwrap_or_default(), then, final_call)
        });
        let completion = reply.as_ref().and_then(Reply::completion);
        let reasoning = completion.and_then(|it| folded("Reasoning", it.reasoning.clone()));
        let calls = completion.iter().flat_map(|it| &it.native_calls);
        let calls = calls.map(|it| format!("{} {}\n", it.name, it.arguments));
        let native = folded("Native tool calls, as received", calls.collect());
        let malformed = completion.and_then(|it| it.malformed_call.as_ref());
        let text = reply
            .as_ref()
            .map(|it| it.text().into_owned())
            .filter(|it| completion.is_some() || !it.is_empty());
        let is_scored = matches!(outcome, Outcome::Answered(_));
        let own_outcome = open.job.peek(|it| it.sheet.outcome(index).kind());
        let note = match (&reply, &outcome) {
            _ if is_scored && own_outcome != OutcomeKind::Answered => Some(format!(
                "{}. As you chose, it is scored as an empty reply.",
                own_outcome.label()
            )),
            (None, _) => Some("Not run. This sample has no reply, and is not scored.".to_owned()),
            (Some(Reply::Failed(message)), _) => {
                Some(format!("Endpoint error, so not scored. {message}"))
            }
            (Some(Reply::NotText(json)), _) => Some(format!(
                "The imported reply is not text, which is malformed for the official scorer: {json}"
            )),
            (_, Outcome::EndpointError) => {
                Some("The server cut the prompt, so this reply is not scored.".to_owned())
            }
            (_, Outcome::CutOff) => Some("Cut off by the token limit, so not scored.".to_owned()),
            _ => malformed.map(|it| {
                format!("The server could not read the model’s call, so the answer is wrong. {it}")
            }),
        };
        let is_answered = own_outcome == OutcomeKind::Answered;
        let replies = Vec::from_iter(text.clone());
        view! {
            <section class="card" aria-label="Result">
                <h3>"Reply "<span class="source">{open.run.read().label()}</span></h3>
                {note.map(|note| view! { <p class="callout">{note}</p> })}
                {reasoning}
                {native}
                {if let (Outcome::Answered(verdicts), true) = (outcome, is_answered) {
                    let (reply, verdicts) = (text.unwrap_or_default(), *verdicts);
                    view! { <Judgement data index reply verdicts /> }.into_any()
                } else {
                    text.map(|text| view! { <RawReply text fault=None /> }).into_any()
                }}
                {follow_up}
            </section>
            {(!is_answered).then(|| view! { <ReferenceCall data index /> })}
            <CorrectReference data index replies />
        }
    }
}

/// The second turn, after a right question.
fn follow_up(values: String, then: &Reply, verdict: Option<Verdict>) -> impl IntoView + use<> {
    let text = then.completion().map(|it| it.text.clone());
    let judgement = match (verdict.zip(text.as_ref()), then) {
        (Some((verdict, text)), _) => {
            view! { <Mark mark=verdict.mark() />" "{verdict.sentence(text)} }.into_any()
        }
        (None, Reply::Failed(message)) => {
            format!("Endpoint error, so not scored. {message}").into_any()
        }
        (None, _) => "The reply or its prompt was cut, so it is not scored.".into_any(),
    };
    view! {
        <h4>"The user then said"</h4>
        <pre>{values}</pre>
        <h4>"Final reply"</h4>
        {text.map(|text| view! { <RawReply text fault=None /> })}
        <p>{judgement}</p>
    }
}

/// Nothing if the text is empty.
fn folded(summary: &'static str, text: String) -> Option<impl IntoView> {
    (!text.is_empty()).then(|| {
        view! {
            <details>
                <summary>{summary}</summary>
                <pre>{text}</pre>
            </details>
        }
    })
}
