//! A run's progress, why it stopped, and what can be done next.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::evaluate::{OutcomeKind, RunSource, Scope};
use ptool_studio::job::{Ending, PauseReason};
use ptool_studio::model::BaseUrl;
use ptool_studio::score::{Metric, Scorer};
use ptool_studio::wording::{counted, grouped, percentage, rough_duration};

use crate::components::BatchButtons;
use crate::state::{Activity, Dialog, OpenRun, studio};

#[component]
pub fn RunStatus(open: OpenRun) -> impl IntoView {
    let is_busy = Memo::new(move |_| open.activity.read().is_busy());
    let warnings = match open.run.get_untracked().source {
        RunSource::Imported { warnings, .. } => warnings,
        _ => Vec::new(),
    };
    let accepts_cut_prompts = move || open.run.read().accepts_cut_prompts;
    view! {
        <Show when=move || is_busy.get() fallback=move || view! { <Stopped open /> }>
            <Running open />
        </Show>
        <Show when=accepts_cut_prompts>
            <p class="callout">
                "The server seemed to cut prompts, and this run was continued anyway."
            </p>
        </Show>
        {(!warnings.is_empty())
            .then(|| {
                view! {
                    <div class="callout warning" role="alert">
                        {warnings
                            .into_iter()
                            .map(|warning| view! { <p>{warning}</p> })
                            .collect_view()}
                    </div>
                }
            })}
    }
}

#[component]
fn Running(open: OpenRun) -> impl IntoView {
    let is_pausing = move || open.activity.get() == Activity::Pausing;
    let planned = open.run.read_untracked().samples.len();
    let done = move || {
        open.progress.with(|it| {
            if it.total == 0 {
                0
            } else {
                planned - it.total + it.done
            }
        })
    };
    let line = move || {
        let report = open.sheet.read().full_report(&open.data.read_value());
        let score = report
            .overall
            .tally(Scorer::Official)
            .accuracy(Metric::Overall);
        let parts = [
            Some(
                if is_pausing() {
                    "Pausing after the requests under way"
                } else {
                    "Running"
                }
                .to_owned(),
            ),
            Some(format!("{} of {}", grouped(done()), grouped(planned))),
            open.progress
                .read()
                .time_left()
                .map(|it| format!("about {} left", rough_duration(it))),
            score.map(|it| format!("{} right so far", percentage(it))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    let retry = move || {
        let retry = open.last_retry.get()?;
        Some(view! {
            <p class="muted">
                "Trying again in "{rough_duration(retry.wait)}". "{retry.failure.message}
            </p>
        })
    };
    view! {
        <section class="callout progress" aria-label="Run status">
            <span>{line}</span>
            <progress aria-label="Replies received" max=planned value=done></progress>
            <button disabled=is_pausing on:click=move |_| open.pause()>
                "Pause"
            </button>
            <button on:click=move |_| open.cancel()>"Cancel"</button>
            {retry}
        </section>
    }
}

#[component]
fn Stopped(open: OpenRun) -> impl IntoView {
    let studio = studio();
    move || {
        let server = match open.run.get().source {
            RunSource::Live { endpoint, .. } => Some(endpoint.base_url),
            RunSource::RuleBased
                if open.run.read().is_baseline() && open.pending(Scope::Remaining) == 0 =>
            {
                return None;
            }
            RunSource::RuleBased => None,
            RunSource::Imported { .. } => return None,
        };
        let activity = open.activity.get();
        let (remaining, errors) = (open.pending(Scope::Remaining), open.pending(Scope::Errors));
        let halt = match &activity {
            Activity::Stopped(Ending::Halted(halt)) => Some(halt),
            _ => None,
        };
        let is_prompt_cut = matches!(halt, Some(PauseReason::PromptCut { .. }));
        let is_storage_full = matches!(halt, Some(PauseReason::Storage(_)));
        let blames_endpoint = activity == Activity::NeedsKey
            || matches!(
                halt,
                Some(PauseReason::Refused { .. } | PauseReason::KeepsFailing(_))
            );
        let (state, detail) = describe(open, &activity, server.as_ref());
        let action = |applies: bool, label: String, act: Box<dyn Fn()>| {
            applies.then(|| view! { <button on:click=move |_| act()>{label}</button> })
        };
        Some(view! {
            <section
                class="callout spread"
                class:warning=halt.is_some() || blames_endpoint
                aria-label="Run status"
            >
                <p role="status">
                    <strong>{state}</strong>
                    " "
                    {detail}
                </p>
                <div class="actions">
                    {(server.is_some() && remaining + errors > 0)
                        .then(|| {
                            view! {
                                <BatchButtons
                                    on_export=move || open.export_batch()
                                    on_results=move |it| spawn_local(open.take_batch(it))
                                />
                            }
                        })}
                    {action(
                        blames_endpoint,
                        "Endpoint settings".to_owned(),
                        Box::new(move || studio.dialog.set(Some(Dialog::Endpoint))),
                    )}
                    {action(
                        is_storage_full,
                        "Export now".to_owned(),
                        Box::new(move || open.export_zip()),
                    )}
                    {action(
                        is_prompt_cut,
                        "Continue anyway".to_owned(),
                        Box::new(move || open.accept_cut_prompts()),
                    )}
                    {action(
                        errors > 0,
                        format!("Retry {}", counted(errors, "error")),
                        Box::new(move || open.execute(Scope::Errors)),
                    )}
                    {(remaining > 0 || is_storage_full)
                        .then(|| {
                            view! {
                                <button
                                    class="primary"
                                    on:click=move |_| open.execute(Scope::Remaining)
                                >
                                    "Resume"
                                </button>
                            }
                        })}
                </div>
            </section>
        })
    }
}

/// The state of a run that is not running, and what the user should know about it.
fn describe(
    open: OpenRun,
    activity: &Activity,
    server: Option<&BaseUrl>,
) -> (&'static str, String) {
    let remaining = open.pending(Scope::Remaining);
    let left = format!("{} left.", counted(remaining, "sample"));
    match activity {
        Activity::Stopped(Ending::Halted(halt)) => {
            let advice = match halt {
                PauseReason::PromptCut { .. } => server.map_or("", BaseUrl::context_advice),
                PauseReason::Refused { .. } | PauseReason::KeepsFailing(_)
                    if !open.is_unanswered() =>
                {
                    "This run keeps its server and model. For others, start a new run."
                }
                _ => "",
            };
            ("Paused.", format!("{halt} {advice}"))
        }
        Activity::InAnotherTab => (
            "Running in another tab.",
            "Follow it there, or close that tab and resume here.".to_owned(),
        ),
        Activity::NeedsKey => {
            let why = "The key is not kept across a reload unless you ask.";
            (
                "Paused.",
                format!(
                    "{why} Enter the key for {}, then resume.",
                    server.map_or("", BaseUrl::host)
                ),
            )
        }
        _ if remaining == 0 => {
            let totals = open
                .sheet
                .read()
                .full_report(&open.data.read_value())
                .overall;
            let detail = match [OutcomeKind::EndpointError, OutcomeKind::CutOff]
                .map(|it| totals.count(it))
            {
                [0, 0] => "Every reply is saved.".to_owned(),
                [errors, cut_off] => format!(
                    "The scores and the exported CSVs leave out {} and {}.",
                    counted(errors, "endpoint error"),
                    counted(cut_off, "cut-off reply")
                ),
            };
            ("Finished.", detail)
        }
        Activity::Stopped(Ending::Cancelled) => {
            ("Cancelled.", format!("The replies so far are kept. {left}"))
        }
        _ => ("Paused.", left),
    }
}
