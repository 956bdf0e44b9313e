//! Units, and the exact prompts and replies of each.

use leptos::prelude::*;
use ptool_studio::synthesis::{
    Change, Digest, Exchange, Goal, Pipeline, Request, Stage, Unit, UnitState,
};
use ptool_studio::wording::{counted, grouped};

use super::project_view::{Popup, ProjectView};

const MAX_LISTED: usize = 200;

/// The units of a stage, or with `None` the failed ones of all stages.
#[component]
pub fn UnitList(page: ProjectView, stage: Option<Stage>) -> impl IntoView {
    let listed = page.open.job.watch(move |pipeline| {
        let is_listed =
            |unit: &&Unit| stage.map_or(unit.fault().is_some(), |it| it == unit.step.stage());
        let mut units = Vec::from_iter(pipeline.units().filter(is_listed));
        units.sort_by_key(|it| it.fault().is_none());
        (
            units.len(),
            Vec::from_iter(
                units
                    .iter()
                    .take(MAX_LISTED)
                    .map(|it| (it.slot, it.title(), state(it))),
            ),
        )
    });
    let row = move |(slot, title, state): (Digest, String, String)| {
        view! {
            <li>
                <button class="link" on:click=move |_| page.show(Popup::Exchanges(vec![slot]))>
                    {title}
                </button>
                <span class="muted">{state}</span>
            </li>
        }
    };
    let note = move || match listed.read().0 {
        0 => Some("There are none yet.".to_owned()),
        count => (count > MAX_LISTED)
            .then(|| format!("The first {MAX_LISTED} of {} are listed.", grouped(count))),
    };
    view! {
        <ul class="unit-list">
            <For each=move || listed.get().1 key=Clone::clone children=row />
        </ul>
        <p class="muted">{note}</p>
    }
}

fn state(unit: &Unit) -> String {
    match &unit.state {
        UnitState::Done(None) => "Done.".to_owned(),
        UnitState::Done(Some(flaws)) => format!("Done, after mending: {flaws}."),
        UnitState::Failed(fault) => format!("Failed. {fault}"),
        _ if unit.stale.is_some() => "Stale: its inputs have changed since this reply.".to_owned(),
        UnitState::Ready(_) => "To be asked.".to_owned(),
        UnitState::Waiting => "Waiting for an earlier unit.".to_owned(),
    }
}

#[component]
pub fn Exchanges(page: ProjectView, slot_id: Digest) -> impl IntoView {
    let open = page.open;
    let unit = open.job.watch(move |it| it.unit(slot_id).cloned());
    move || {
        let Some(unit) = unit.get() else {
            return view! { <p class="muted">"No request belongs to this any more."</p> }
                .into_any();
        };
        let attempts = open.job.peek(|pipeline| {
            let attempts = pipeline.log().attempts(unit.stale.unwrap_or(unit.key));
            let views = attempts
                .iter()
                .enumerate()
                .map(|(index, it)| attempt(pipeline, it, index + 1, attempts.len()));
            views.collect_view()
        });
        let unsent = match &unit.state {
            UnitState::Ready(request) => Some(view! {
                <details prop:open=attempts.is_empty()>
                    <summary>"The prompt that is to be sent"</summary>
                    {messages(request)}
                </details>
            }),
            _ => None,
        };
        let (label, change) = match unit.fault() {
            Some(_) => ("Retry this unit", Change::Retry(Some(slot_id))),
            None => ("Ask again", Change::AskAgain(vec![slot_id])),
        };
        let stage = unit.step.stage();
        let redo = move |_| {
            open.change_or_warn(change.clone());
            open.execute(Goal::Through(stage));
        };
        view! {
            <section class="stack">
                <div class="spread">
                    <p>
                        <strong>{unit.title()}</strong>
                        <br />
                        {state(&unit)}
                    </p>
                    {(!unit.is_open()).then(|| view! { <button on:click=redo>{label}</button> })}
                </div>
                {attempts}
                {unsent}
            </section>
        }
        .into_any()
    }
}

fn attempt(
    pipeline: &Pipeline,
    exchange: &Exchange,
    number: usize,
    count: usize,
) -> impl IntoView + use<> {
    let facts = [
        exchange.settings(),
        Some(counted(exchange.usage.total() as usize, "token")),
        exchange.settings().map(|_| {
            if exchange.had_schema() {
                "with a JSON schema"
            } else {
                "without a JSON schema"
            }
            .to_owned()
        }),
        exchange
            .reply
            .as_ref()
            .is_ok_and(|it| it.lacked_temperature)
            .then(|| "the server refused the temperature".to_owned()),
        exchange
            .reply
            .as_ref()
            .is_ok_and(|it| it.is_cut_off)
            .then(|| "cut off".to_owned()),
    ];
    let reply = match &exchange.reply {
        Ok(reply) if reply.reasoning.is_empty() => reply.text.clone(),
        Ok(reply) => format!(
            "[Reasoning]\n{}\n\n[Reply]\n{}",
            reply.reasoning, reply.text
        ),
        Err(message) => message.clone(),
    };
    let heading = if exchange.reply.is_ok() {
        "Reply"
    } else {
        "Error"
    };
    view! {
        <details prop:open=number == count>
            <summary>
                {format!("Request {number} of {count} ")}
                <span class="source">{exchange.responder.label()}</span>" "
                <span class="muted">
                    {Vec::from_iter(facts.into_iter().flatten()).join(" · ")}
                </span>
            </summary>
            <div class="exchange">
                {messages(&pipeline.log().request(exchange))} <div>
                    <h4>{heading}</h4>
                    <pre tabindex="0">{reply}</pre>
                </div>
            </div>
        </details>
    }
}

fn messages(request: &Request) -> impl IntoView + use<> {
    let prompt = request.prompt();
    view! {
        <div>
            <h4>"System message"</h4>
            <pre tabindex="0">{prompt.system().to_owned()}</pre>
            <h4>"User message"</h4>
            <pre tabindex="0">{prompt.user().to_owned()}</pre>
        </div>
    }
}
