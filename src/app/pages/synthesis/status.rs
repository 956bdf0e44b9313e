//! A job's progress, why it stopped, and what can be done next.

use leptos::prelude::*;
use ptool_studio::job::{Activity, Job, PauseReason};
use ptool_studio::language::{pluralized, with_commas};
use ptool_studio::model::ConnectError;
use ptool_studio::synthesis::{Change, Goal, Pipeline, Stage, UnitCounts};

use super::project_view::{Popup, ProjectView};
use super::results::export_project;
use crate::components::{ConnectButton, ModelButtons, PauseButtons, action, pause_text};
use crate::state::OpenProject;

#[component]
pub fn ProjectStatus(page: ProjectView) -> impl IntoView {
    let open = page.open;
    let is_busy = Memo::new(move |_| open.job.is_busy());
    let spent = open
        .job
        .watch(|it| format!("So far: {}", it.log().spending()));
    view! {
        <Show when=move || is_busy.get() fallback=move || view! { <Stopped page spent /> }>
            <Running open spent />
        </Show>
    }
}

#[component]
fn Running(open: OpenProject, spent: Memo<String>) -> impl IntoView {
    let job = open.job;
    let state = move || match job.activity.get() {
        Activity::Pausing => "Pausing after the requests under way.",
        _ if open.project.read().is_replay => "Replaying.",
        _ => "Running.",
    };
    let doing = move || match job.status.get().retry {
        Some(retry) => Some(retry.to_string()),
        None => job.latest().map(|it| it.unit.title()),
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
                <PauseButtons job />
            </div>
        </section>
    }
}

#[component]
fn Stopped(page: ProjectView, spent: Memo<String>) -> impl IntoView {
    let (open, job) = (page.open, page.open.job);
    let total = move |part: fn(&UnitCounts) -> usize| {
        Memo::new(move |_| open.unit_counts.read().iter().map(part).sum::<usize>())
    };
    let failed = total(|it| it.failed);
    let stale = total(|it| it.stale);
    let done = total(|it| it.done);
    let counts = job.watch(|it| (it.accepted().count(), it.candidates().count()));
    let target = job.watch(Pipeline::target);
    let left = job.watch(|it| it.requests_left(Stage::Splits));
    let set_aside = job.watch(|it| it.set_aside().iter().filter(|it| !it.is_pruned).count());
    let gap = job.watch(|it| Some(PauseReason::BrokenTree(it.gap_in_trees()?.title())));
    let retry_trees = move || open.retry_alone(None);
    let resume_after = move |change: Change| {
        move || {
            open.change_or_warn(change.clone());
            let goal = open
                .goal
                .get_untracked()
                .filter(|it| matches!(it, Goal::Through(_)));
            open.execute(goal.unwrap_or(Pipeline::EVERYTHING));
        }
    };
    let resume = move || {
        page.navigation.adjust(|route| {
            route.change_synthesis(|state| (state.stage, state.node) = (None, None))
        });
        open.execute(Pipeline::EVERYTHING);
    };
    move || {
        let (activity, is_finished) = (job.activity.get(), open.is_finished.get());
        let gap = gap.get();
        let reason = activity
            .pause_reason()
            .filter(|it| **it != ConnectError::NoModel.into())
            .or(gap.as_ref());
        let is_replay = open.project.read().is_replay;
        let (state, detail) = match (reason, counts.get()) {
            (Some(PauseReason::Refused(_)), _) if is_replay => ("Paused.", "The recording has no reply to what you changed. Undo the change, or go on with a model.".to_owned()),
            (Some(reason), _) => pause_text(job, reason),
            (_, (0, 0)) if is_finished => ("Finished with no query.", "See the failed requests, or add to the trees.".to_owned()),
            (_, (accepted, all)) if is_finished => {
                let short = target.get().checked_sub(accepted).filter(|it| *it > 0).map(|it| format!(" That is {} short of the target.", with_commas(it)));
                ("Finished.", format!("{} of {} became samples.{}", with_commas(accepted), pluralized(all, "query"), short.unwrap_or_default()))
            }
            _ if stale.get() > 0 => ("Paused.", format!("Your changes made {} stale. Resuming redoes only what they touch.", pluralized(stale.get(), "reply"))),
            _ if done.get() == 0 => ("Ready.", "Nothing has been asked yet.".to_owned()),
            (_, (accepted, _)) if accepted > 0 => ("Paused.", format!("{} of {} are accepted. Next: {}.", with_commas(accepted), pluralized(target.get(), "sample"), page.due.get().title())),
            _ => ("Paused.", format!("Next: {}.", page.due.get().title())),
        };
        let remainder = (!is_finished).then(|| {
            format!(
                " To finish takes about {}.",
                pluralized(left.get(), "request")
            )
        });
        let is_off_recording =
            is_replay && (reason.is_some() || !open.project.read().undos.is_empty());
        let may_switch = !is_finished && (is_off_recording || !is_replay);
        let lacks_model = is_off_recording && job.studio.connection.endpoint.read().is_none();
        let is_unsaved = matches!(reason, Some(PauseReason::Storage(_)));
        let remedy = match reason {
            Some(PauseReason::CapReached(..)) => {
                Some(action("Raise the cap", move || page.show(Popup::Settings)))
            }
            Some(PauseReason::PromptCut { .. }) => Some(action(
                "Continue anyway",
                resume_after(Change::AcceptCutPrompts),
            )),
            Some(PauseReason::BrokenTree(_)) => {
                Some(action("Go on without it", resume_after(Change::PassOver)))
            }
            _ => is_unsaved.then(|| action("Export now", move || export_project(open))),
        };
        let actions = [
            (set_aside.get() > 0).then(|| {
                page.opener(
                    "",
                    &format!("See {} set aside", pluralized(set_aside.get(), "edit")),
                    Popup::Changes,
                )
            }),
            (may_switch || failed.get() > 0).then(|| match lacks_model {
                true => view! { <ConnectButton /> }.into_any(),
                false => view! { <ModelButtons job resume=resume_after(Change::Retry(None)) /> }
                    .into_any(),
            }),
            (stale.get() > 0).then(|| {
                action("Keep all stale replies", move || {
                    open.change_or_warn(Change::KeepStale(None))
                })
            }),
            remedy,
            (failed.get() > 0).then(|| action("See why", move || page.show(Popup::Failures))),
            (failed.get() > 0).then(|| {
                let label = format!("Retry {}", pluralized(failed.get(), "failed unit"));
                match (reason, is_finished) {
                    (Some(PauseReason::BrokenTree(_)), _) => action(label, retry_trees),
                    (_, true) => action(label, resume_after(Change::Retry(None))),
                    (_, false) => action(label + " and resume", resume_after(Change::Retry(None))),
                }
            }),
            (!is_finished && !matches!(reason, Some(PauseReason::BrokenTree(_))) || is_unsaved)
                .then(|| match done.get() {
                    0 => action("Run all stages", resume),
                    _ => action("Resume", resume),
                }),
        ];
        view! {
            <section class="callout spread" class:warning=reason.is_some() aria-label="Job status">
                <p role="status">
                    <strong>{state}</strong>
                    " "
                    {detail}
                    {remainder}
                    " "
                    <span class="muted">{spent}</span>
                </p>
                <div class="actions">{actions}</div>
            </section>
        }
    }
}
