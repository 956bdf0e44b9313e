//! One query: what each agent said, what the checks found, and the user's last word.

use std::collections::BTreeSet;

use leptos::prelude::*;
use ptool_studio::dataset::Tag;
use ptool_studio::synthesis::{
    ArgumentSource, Candidate, CandidateStatus, Digest, Review, SampleDraft, Stage,
};

use super::queue::Queue;
use crate::components::{Alert, Mark, ProfileView, TagChip, action, muted, text_area, text_input};

#[component]
pub fn Conversation(queue: Queue, id: Digest, stage: Stage) -> impl IntoView {
    let (page, open) = (queue.page, queue.page.open);
    let found = open.job.watch(move |it| {
        it.candidate(id)
            .map(|(pair, it)| (pair.role.subject.to_string(), it.clone()))
    });
    let turn = move |speaker: &str, slot: Option<Digest>, content: AnyView| {
        view! {
            <section class="card">
                <div class="spread">
                    <h3>{speaker.to_owned()}</h3>
                    {slot.map(|it| page.exchange_link(it))}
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
            None => muted("No answer."),
        };
        let assistant = if candidate.is_edited {
            "Assistant agent, edited by you"
        } else {
            "Assistant agent"
        };
        let has_answer = stage > Stage::Queries || candidate.draft.is_some();
        let user = format!("User agent, as {subject}");
        let turns = (
            turn(&user, Some(candidate.written_in), query.into_any()),
            has_answer.then(|| turn(assistant, asked(candidate.answer_slot()), answer)),
            (stage == Stage::Verification).then(|| {
                let checks = checks(queue, &candidate).into_any();
                turn("Checks", asked(candidate.check_slot()), checks)
            }),
        );
        Some(turns.into_any())
    };
    let profile = move || {
        let profile = open.job.peek(|it| it.candidate(id)?.0.readable_profile())?;
        Some(view! { <ProfileView profile /> })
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
    let check = candidate.model_check.as_ref();
    let reason = check.map(|it| muted(format!("The checking model: {}", it.reason)));
    let project = queue.page.open.project;
    let is_reviewed = project.with_untracked(|it| it.edits.reviews.contains_key(&candidate.id));
    let button =
        |label: &'static str, key: &'static str, class: Option<&'static str>, act: fn(Queue)| {
            view! {
                <button class=class on:click=move |_| act(queue)>
                    {label}
                    <kbd aria-hidden="true">{key}</kbd>
                </button>
            }
        };
    view! {
        <p>
            <Mark mark=(status.label(), status.is_accepted()) />
            " "
            {why}
        </p>
        {reason}
        <Alert message=queue.error />
        <div class="actions">
            {button("Accept", "a", None, Queue::accept)}
            {button("Edit", "e", None, |queue| queue.is_editing.set(true))}
            {button("Reject", "r", None, Queue::reject)}
            {is_reviewed.then(|| button("Take back", "u", Some("quiet"), |it| it.decide(None)))}
            <span class="muted">"The keys work in the list."</span>
        </div>
    }
}

/// The rule checks run on every key stroke.
#[component]
fn Editor(queue: Queue, candidate: Candidate) -> impl IntoView {
    let (open, id, draft) = (queue.page.open, candidate.id, candidate.draft.as_ref());
    let query = RwSignal::new(candidate.query().to_owned());
    let call = draft.map(|it| it.invocation().to_string());
    let call = RwSignal::new(call.unwrap_or_default());
    let from_profile = draft
        .iter()
        .flat_map(|it| it.parameters_from(ArgumentSource::Profile));
    let from_profile = RwSignal::new(Vec::from_iter(from_profile.map(str::to_owned)));
    let reason = RwSignal::new(String::new());
    let typed = Memo::new(move |_| {
        open.job.peek(|pipeline| {
            let scenario = pipeline.candidate(id).map(|(pair, _)| &pair.role.scenario);
            let platforms = Vec::from_iter(scenario.iter().flat_map(|it| it.platform_names()));
            SampleDraft::typed(
                &query.read(),
                &call.read(),
                &from_profile.read(),
                &platforms,
            )
        })
    });
    let checked = Memo::new(move |_| {
        let draft = typed.get()?;
        let violation = open.job.peek(|pipeline| {
            let (pair, candidate) = pipeline.candidate(id)?;
            pair.check_edit(candidate, &draft).err()
        });
        violation.map_or(Ok(draft), |it| {
            Err(format!("{}. {}", it.rule.fault(), it.detail))
        })
    });
    let names = move || {
        let typed = typed.read();
        let arguments = typed.iter().flat_map(SampleDraft::arguments);
        BTreeSet::from_iter(arguments.map(|it| it.name.clone()))
    };
    let source = move |name: String| {
        let name = StoredValue::new(name);
        let toggle = move |event| {
            let mut names = from_profile.write();
            names.retain(|it| *it != *name.read_value());
            names.extend(event_target_checked(&event).then(|| name.get_value()));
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
        if let Ok(draft) = checked.get() {
            queue.decide(Some(Review::Accepted(draft)));
        }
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
            {text_area("Answer", 4, call)}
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
                {text_input("Or give a reason to reject it", "", reason)}
                {action("Reject", move || queue.decide(Some(Review::Rejected(reason.get()))))}
            </div>
        </section>
    }
}
