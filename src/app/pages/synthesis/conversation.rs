//! One query: what each agent said, what the checks found, and the user's last word.

use itertools::Itertools;
use leptos::prelude::*;
use ptool_studio::dataset::Tag;
use ptool_studio::synthesis::{
    ArgumentSource, Candidate, CandidateStatus, Digest, DraftArgument, SampleDraft, Stage,
};

use super::queue::Queue;
use super::sample_editor::SampleEditor;
use crate::components::{Alert, Mark, ProfileView, TagChip, muted};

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
    let is_editing =
        Memo::new(move |_| stage == Stage::Verification && open.drafts.read().contains_key(&id));
    let content = move || {
        if is_editing.get() {
            let (_, candidate) = found.get_untracked()?;
            return Some(view! { <SampleEditor queue candidate /> }.into_any());
        }
        let (subject, candidate) = found.get()?;
        let asked = |slot: Digest| open.job.peek(|it| it.unit(slot).map(|_| slot));
        let query = view! {
            <p class="said query">{candidate.query().to_owned()}</p>
            <p class="muted">
                "Has in mind "<span class="chip platform">{candidate.query_draft.platform.clone()}</span>
                ", which the assistant is not told."
                {candidate.cue.map(|it| format!(" It is to be decided by {}.", it.meaning()))}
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
                {notes(it).map(|it| view! { <p class="muted argument-notes">{it}</p> })}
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

fn notes(argument: &DraftArgument) -> Option<String> {
    let fields = argument.fields.join(" and ");
    let source = match argument.source {
        ArgumentSource::Derived if fields.is_empty() => Some("Derived.".to_owned()),
        ArgumentSource::Derived => Some(format!("Derived from {fields}.")),
        ArgumentSource::Profile if !fields.is_empty() => Some(format!("Copied from {fields}.")),
        _ => None,
    };
    let also = argument.also.iter().map(ToString::to_string).join(", ");
    let also = (!also.is_empty()).then(|| format!("Also right: {also}."));
    let omitted = argument.may_omit.then(|| "It may be left out.".to_owned());
    let notes = Vec::from_iter([source, also, omitted].into_iter().flatten());
    (!notes.is_empty()).then(|| notes.join(" "))
}

fn checks(queue: Queue, candidate: &Candidate) -> impl IntoView + use<> {
    let status = &candidate.status;
    let why = match status {
        CandidateStatus::BreaksRule(violation) => violation.to_string(),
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
            // The second click of a double click would land on the next sample.
            let click =
                move |event: leptos::ev::MouseEvent| _ = (event.detail() < 2).then(|| act(queue));
            view! {
                <button class=class on:click=click>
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
            {button("Edit", "e", None, Queue::edit)}
            {button("Reject", "r", None, Queue::reject)}
            {is_reviewed.then(|| button("Take back", "u", Some("quiet"), |it| it.decide(None)))}
            <span class="muted">"The keys work in the list."</span>
        </div>
    }
}
