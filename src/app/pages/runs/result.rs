//! What a run replied to one sample, and why that is right or wrong.

use leptos::prelude::*;
use ptool_studio::evaluate::{Outcome, Reply};

use crate::components::{Judgement, RawReply, ReferenceCall};
use crate::state::OpenRun;

#[component]
pub fn SampleResult(open: OpenRun, index: usize) -> impl IntoView {
    let data = open.data;
    let state = Memo::new(move |_| {
        let sheet = open.sheet.read();
        let reply = sheet.replies().get(&index).cloned();
        (reply, sheet.outcome(index).clone())
    });
    move || {
        let (reply, outcome) = state.get();
        let completion = reply.as_ref().and_then(Reply::completion);
        let reasoning = completion.and_then(|it| folded("Reasoning", it.reasoning.clone()));
        let calls = completion.iter().flat_map(|it| &it.native_calls);
        let calls = calls.map(|it| format!("{} {}\n", it.name, it.arguments));
        let native = folded("Native tool calls, as received", calls.collect());
        let malformed = completion.and_then(|it| it.malformed_call.as_ref());
        let text = completion.map(|it| it.text.clone());
        let note = match (&reply, &outcome) {
            (None, _) => Some("Not run. This sample has no reply, and is not scored.".to_owned()),
            (Some(Reply::Failed(message)), _) => {
                Some(format!("Endpoint error, so not scored. {message}"))
            }
            (Some(Reply::NotText(json)), _) => {
                Some(format!("The imported reply is not text: {json}"))
            }
            (_, Outcome::EndpointError) => {
                Some("The server cut the prompt, so this reply is not scored.".to_owned())
            }
            (_, Outcome::CutOff) => Some("Cut off by the token limit, so not scored.".to_owned()),
            _ => malformed.map(|it| {
                format!("The server could not read the model’s call, so the answer is wrong. {it}")
            }),
        };
        let is_answered = matches!(outcome, Outcome::Answered(_));
        view! {
            <section class="card" aria-label="Result">
                <h3>"Reply "<span class="source">{open.run.read().label()}</span></h3>
                {note.map(|note| view! { <p class="callout">{note}</p> })}
                {reasoning}
                {native}
                {if let Outcome::Answered(verdicts) = outcome {
                    let (reply, verdicts) = (text.unwrap_or_default(), *verdicts);
                    view! { <Judgement data index reply verdicts /> }.into_any()
                } else {
                    text.map(|text| view! { <RawReply text fault=None /> }).into_any()
                }}
            </section>
            {(!is_answered).then(|| view! { <ReferenceCall data index /> })}
        }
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
