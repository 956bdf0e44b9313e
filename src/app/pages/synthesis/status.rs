//! A job's progress, why it stopped, and what can be done next.

use leptos::prelude::*;
use ptool_studio::job::{Ending, PauseReason};
use ptool_studio::synthesis::{Change, Goal, Project, Stage, UnitCounts};
use ptool_studio::wording::{counted, grouped, rough_duration};

use super::project_view::{Popup, ProjectView};
use super::results::export_project;
use crate::state::{Activity, Dialog, studio};

const ALL: Goal = Goal::Through(Stage::Splits);

#[component]
pub fn JobStatus(page: ProjectView) -> impl IntoView {
    let is_busy = Memo::new(move |_| page.open.is_busy());
    let connection = studio().connection;
    let spent = page.open.watch(move |it| {
        let log = it.log();
        let prices = connection
            .endpoint
            .get()
            .and_then(|it| it.prices)
            .filter(|_| !it.project().is_replay);
        let cost = prices
            .map(|it| format!(", {} at your prices", it.cost_text(log.usage())))
            .unwrap_or_default();
        format!(
            "{}, {} tokens{cost}",
            counted(log.entries().len(), "request"),
            grouped(log.tokens())
        )
    });
    view! {
        <Show when=move || is_busy.get() fallback=move || view! { <Stopped page spent /> }>
            <Running page spent />
        </Show>
    }
}

#[component]
fn Running(page: ProjectView, spent: Memo<String>) -> impl IntoView {
    let open = page.open;
    let is_pausing = move || open.activity.get() == Activity::Pausing;
    let state = move || match open.project.read().is_replay {
        _ if is_pausing() => "Pausing after the requests under way.",
        true => "Replaying.",
        false => "Running.",
    };
    let doing = move || match open.last_retry.get() {
        Some(retry) => Some(format!(
            "Trying again in {}. {}",
            rough_duration(retry.wait),
            retry.failure
        )),
        None => open.latest.get().map(|(_, title)| title),
    };
    view! {
        <section class="callout spread" aria-label="Job status">
            <p>
                <strong>{state}</strong>
                " "
                {doing}
                " "
                <span class="muted">{spent}</span>
            </p>
            <div class="actions">
                <button disabled=is_pausing on:click=move |_| open.pause()>
                    "Pause"
                </button>
                <button on:click=move |_| open.cancel()>"Cancel"</button>
            </div>
        </section>
    }
}

#[component]
fn Stopped(page: ProjectView, spent: Memo<String>) -> impl IntoView {
    let (studio, open) = (studio(), page.open);
    let total = move |part: fn(&UnitCounts) -> usize| {
        Memo::new(move |_| open.unit_counts.read().iter().map(part).sum::<usize>())
    };
    let (failed, stale, done) = (
        total(|it| it.failed),
        total(|it| it.stale),
        total(|it| it.done),
    );
    let counts = open.watch(|it| (it.accepted().count(), it.candidates().count()));
    let is_finished = Memo::new(move |_| open.is_finished.get());
    move || {
        let halt = match open.activity.get() {
            Activity::Stopped(Ending::Halted(halt)) => Some(halt),
            _ => None,
        };
        let is_off_record =
            open.project.read().is_replay && matches!(halt, Some(PauseReason::Refused { .. }));
        let (state, detail) = match (&halt, counts.get()) {
            _ if is_off_record => ("Paused.", "The recording has no reply to what you changed. Undo the change, or go on with a model.".to_owned()),
            (Some(halt), _) => ("Paused.", halt.to_string()),
            (_, (0, 0)) if is_finished.get() => ("Finished with no query.", "See the failed requests, or add to the trees.".to_owned()),
            (_, (accepted, all)) if is_finished.get() => ("Finished.", format!("{} of {} became samples.", grouped(accepted), counted(all, "query"))),
            _ if stale.get() > 0 => ("Paused.", format!("Your changes made {} stale. Resuming redoes only what they touch.", counted(stale.get(), "reply"))),
            _ if done.get() == 0 => ("Ready.", "Nothing has been asked yet.".to_owned()),
            _ => ("Paused.", format!("Next: {}.", page.due.get().title())),
        };
        let action = |applies: bool, label: String, act: Box<dyn Fn()>| {
            applies.then(|| view! { <button on:click=move |_| act()>{label}</button> })
        };
        let resume_after = move |change: Change| -> Box<dyn Fn()> {
            Box::new(move || {
                open.change_or_warn(change.clone());
                open.execute(
                    open.goal
                        .get_untracked()
                        .filter(|it| *it != Goal::TryOne)
                        .unwrap_or(ALL),
                );
            })
        };
        let go_live = move || {
            open.set_project(Project {
                is_replay: false,
                ..open.project.get_untracked()
            });
            open.activity.set(Activity::Idle);
            open.execute(ALL);
        };
        let blames_endpoint = !is_off_record
            && matches!(
                halt,
                Some(PauseReason::Refused { .. } | PauseReason::KeepsFailing(_))
            );
        let is_storage_full = matches!(halt, Some(PauseReason::Storage(_)));
        let actions = [
            action(
                is_off_record,
                "Go on with my model".to_owned(),
                Box::new(go_live),
            ),
            action(
                blames_endpoint,
                "Endpoint settings".to_owned(),
                Box::new(move || studio.dialog.set(Some(Dialog::Endpoint))),
            ),
            action(
                matches!(halt, Some(PauseReason::CapReached(..))),
                "Raise the cap".to_owned(),
                Box::new(move || page.show(Popup::Settings)),
            ),
            action(
                matches!(halt, Some(PauseReason::PromptCut { .. })),
                "Continue anyway".to_owned(),
                resume_after(Change::AcceptCutPrompts),
            ),
            action(
                is_storage_full,
                "Export now".to_owned(),
                Box::new(move || export_project(open)),
            ),
            action(
                failed.get() > 0,
                "See why".to_owned(),
                Box::new(move || page.show(Popup::Failures)),
            ),
            action(
                failed.get() > 0,
                format!("Retry {}", counted(failed.get(), "failed unit")),
                resume_after(Change::Retry(None)),
            ),
        ];
        let resume = move |_| {
            studio
                .navigation
                .adjust(|route| (route.stage, route.node) = (None, None));
            open.execute(ALL);
        };
        view! {
            <section class="callout spread" class:warning=halt.is_some() aria-label="Job status">
                <p role="status">
                    <strong>{state}</strong>
                    " "
                    {detail}
                    " "
                    <span class="muted">{spent}</span>
                </p>
                <div class="actions">
                    {actions}
                    {(!is_finished.get() || is_storage_full)
                        .then(|| {
                            view! {
                                <button on:click=resume>
                                    {if done.get() == 0 { "Run all stages" } else { "Resume" }}
                                </button>
                            }
                        })}
                </div>
            </section>
        }
    }
}
