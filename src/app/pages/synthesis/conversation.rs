//! One query: what each agent said, what the checks found, and the user's last word.

use leptos::prelude::*;
use ptool_studio::dataset::Tag;
use ptool_studio::synthesis::{
    ArgumentSource, Candidate, CandidateStatus, Digest, Review, SampleDraft, Stage,
};

use super::project_view::Popup;
use super::queue::Queue;
use crate::components::{Alert, Mark, TagChip, TextField};

#[component]
pub fn Conversation(queue: Queue, id: Digest, stage: Stage) -> impl IntoView {
    let (page, open) = (queue.page, queue.page.open);
    let found = open.job.watch(move |it| {
        it.candidate(id)
            .map(|(pair, it)| (pair.role.subject.to_string(), it.clone()))
    });
    let turn = move |speaker: String, slot: Option<Digest>, content: AnyView| {
        let link = slot.map(|slot| view! {
            <button class="link muted" on:click=move |_| page.show(Popup::Exchanges(vec![slot]))>
                "Prompt and reply"
            </button>
        });
        view! {
            <section class="card">
                <div class="spread">
                    <h3>{speaker}</h3>
                    {link}
                </div>
                {content}
            </section>
        }
    };
    let content = move || {
        let (subject, candidate) = found.get()?;
        if queue.is_editing.get() {
            return Some(view! { <Editor queue candidate /> }.into_any());
        }
        let asked = |slot: Digest| open.job.peek(|it| it.unit(slot).map(|_| slot));
        let query = view! {
            <p class="said query">{candidate.query().to_owned()}</p>
            <p class="muted">
                "Has in mind "<span class="chip platform">{candidate.query_draft.platform.clone()}</span>
                ", which the assistant is not told."
            </p>
        };
        let answer = match &candidate.draft {
            Some(draft) => answer(draft).into_any(),
            None => view! { <p class="muted">"No answer."</p> }.into_any(),
        };
        let assistant = if candidate.is_edited {
            "Assistant agent, edited by you"
        } else {
            "Assistant agent"
        };
        let has_answer = stage > Stage::Queries || candidate.draft.is_some();
        Some(
            view! {
                {turn(
                    format!("User agent, as {subject}"),
                    Some(candidate.written_in),
                    query.into_any(),
                )}
                {has_answer
                    .then(|| turn(assistant.to_owned(), asked(candidate.answer_slot()), answer))}
                {(stage == Stage::Verification)
                    .then(|| turn(
                        "Checks".to_owned(),
                        asked(candidate.check_slot()),
                        checks(queue, &candidate).into_any(),
                    ))}
            }
            .into_any(),
        )
    };
    let profile = move || {
        let profile = open.job.peek(|it| {
            it.candidate(id)
                .and_then(|(pair, _)| pair.readable_profile())
        })?;
        Some(view! { <crate::components::ProfileView profile /> })
    };
    view! {
        <section class="stack conversation" aria-label="Conversation">
            {content}
            {profile}
        </section>
    }
}

fn answer(draft: &SampleDraft) -> impl IntoView + use<> {
    let calls = draft.calls.iter().map(|call| {
        let arguments = call.arguments.iter().map(|it| {
            let tag = if it.source == ArgumentSource::Query {
                Tag::Query
            } else {
                Tag::Profile
            };
            view! {
                <div class="argument">
                    <code class="argument-name">{it.name.clone()}</code>
                    <code>{it.python_value().to_string()}</code>
                    <TagChip tag />
                </div>
            }
        });
        view! {
            <code class="function">{call.function.clone()}</code>
            {arguments.collect_view()}
        }
    });
    view! {
        <div class="call">
            <div>
                <span class="chip platform">{draft.platform.clone()}</span>
            </div>
            {calls.collect_view()}
        </div>
    }
}

fn checks(queue: Queue, candidate: &Candidate) -> impl IntoView + use<> {
    let status = &candidate.status;
    let why = match status {
        CandidateStatus::BreaksRule(violation) => {
            format!("{}. {}", violation.rule.fault(), violation.detail)
        }
        CandidateStatus::RejectedByModel(fault) => format!("{fault}."),
        CandidateStatus::RejectedByUser(reason) => reason.clone(),
        CandidateStatus::Failed(fault) => fault.to_string(),
        CandidateStatus::AcceptedByModel => {
            "It passed every rule and the model’s check.".to_owned()
        }
        CandidateStatus::AcceptedByUser | CandidateStatus::Unchecked => {
            "It passed every rule.".to_owned()
        }
        CandidateStatus::Unanswered => String::new(),
    };
    let reason = candidate
        .model_check
        .as_ref()
        .map(|it| view! { <p class="muted">"The checking model: "{it.reason.clone()}</p> });
    let is_reviewed = queue
        .page
        .open
        .project
        .read_untracked()
        .edits
        .reviews
        .contains_key(&candidate.id);
    view! {
        <p>
            <Mark mark=(status.label(), status.is_accepted()) />
            " "
            {why}
        </p>
        {reason}
        <Alert message=queue.error />
        <div class="actions">
            <button on:click=move |_| {
                queue.accept()
            }>"Accept"<kbd aria-hidden="true">"a"</kbd></button>
            <button on:click=move |_| {
                queue.is_editing.set(true)
            }>"Edit"<kbd aria-hidden="true">"e"</kbd></button>
            <button on:click=move |_| {
                queue.reject()
            }>"Reject"<kbd aria-hidden="true">"r"</kbd></button>
            {is_reviewed
                .then(|| {
                    view! {
                        <button class="quiet" on:click=move |_| queue.decide(None)>
                            "Take back"
                            <kbd aria-hidden="true">"u"</kbd>
                        </button>
                    }
                })}
            <span class="muted">"The keys work in the list."</span>
        </div>
    }
}

/// The rule checks run on every key stroke.
#[component]
fn Editor(queue: Queue, candidate: Candidate) -> impl IntoView {
    let (open, id, draft) = (queue.page.open, candidate.id, candidate.draft.as_ref());
    let query = RwSignal::new(candidate.query().to_owned());
    let call = RwSignal::new(
        draft
            .map(|it| it.invocation().to_string())
            .unwrap_or_default(),
    );
    let from_profile = RwSignal::new(Vec::from_iter(
        draft
            .iter()
            .flat_map(|it| it.parameters_from(ArgumentSource::Profile))
            .map(str::to_owned),
    ));
    let reason = RwSignal::new(String::new());
    let typed = Memo::new(move |_| {
        let platforms = open.job.peek(|it| {
            Vec::from_iter(
                it.candidate(id)
                    .iter()
                    .flat_map(|(pair, _)| pair.role.scenario.platform_names())
                    .map(str::to_owned),
            )
        });
        SampleDraft::typed(
            &query.read(),
            &call.read(),
            &from_profile.read(),
            &Vec::from_iter(platforms.iter().map(String::as_str)),
        )
    });
    let checked = Memo::new(move |_| {
        let draft = typed.get()?;
        let violation = open.job.peek(|it| {
            it.candidate(id)
                .and_then(|(pair, it)| pair.check_edit(it, &draft).err())
        });
        violation.map_or(Ok(draft), |it| {
            Err(format!("{}. {}", it.rule.fault(), it.detail))
        })
    });
    let names = move || {
        Vec::from_iter(
            typed
                .read()
                .iter()
                .flat_map(SampleDraft::arguments)
                .map(|it| it.name.clone())
                .collect::<std::collections::BTreeSet<_>>(),
        )
    };
    let source = move |name: String| {
        let name = StoredValue::new(name);
        let toggle = move |event| {
            from_profile.write().retain(|it| *it != *name.read_value());
            from_profile
                .write()
                .extend(event_target_checked(&event).then(|| name.get_value()));
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || from_profile.read().contains(&name.read_value())
                    on:change=toggle
                />
                <code>{name.get_value()}</code>
            </label>
        }
    };
    let accept = move || {
        checked
            .get()
            .into_iter()
            .for_each(|draft| queue.decide(Some(Review::Accepted(draft))))
    };
    let key = move |event: leptos::ev::KeyboardEvent| match event.key().as_str() {
        "Escape" => queue.is_editing.set(false),
        "Enter" if event.ctrl_key() || event.meta_key() => accept(),
        _ => {}
    };
    let first = NodeRef::<leptos::html::Textarea>::new();
    first.on_load(|field| _ = field.focus());
    let verdict = move || match checked.get() {
        Ok(_) => view! { <Mark mark=("Passes every rule", Some(true)) /> }.into_any(),
        Err(message) => view! {
            <Mark mark=("Breaks a rule", Some(false)) />
            " "
            {message}
        }
        .into_any(),
    };
    view! {
        <section class="card" aria-label="Edit the sample" on:keydown=key>
            <label class="field">
                <span>"Query"</span>
                <textarea rows="3" node_ref=first bind:value=query></textarea>
            </label>
            <label class="field">
                <span>"Answer"</span>
                <textarea rows="4" spellcheck="false" bind:value=call></textarea>
            </label>
            <div class="choices" role="group" aria-label="From the profile">
                <span class="muted">"From the profile:"</span>
                <For each=names key=Clone::clone children=source />
            </div>
            <p role="status">{verdict}</p>
            <div class="actions">
                <button
                    class="primary"
                    disabled=move || checked.read().is_err()
                    on:click=move |_| accept()
                >
                    "Save and accept"
                    <kbd aria-hidden="true">"Ctrl+Enter"</kbd>
                </button>
                <button on:click=move |_| queue.is_editing.set(false)>"Cancel"</button>
            </div>
            <div class="inline-form">
                <TextField
                    label="Or give a reason to reject it"
                    value=reason
                    on_input=move |it| reason.set(it)
                />
                <button on:click=move |_| {
                    queue.decide(Some(Review::Rejected(reason.get())))
                }>"Reject"</button>
            </div>
        </section>
    }
}
