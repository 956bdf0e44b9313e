//! A run's progress, why it stopped, and what can be done next.

use leptos::prelude::*;
use ptool_studio::evaluate::{Halt, Scope, Source};
use ptool_studio::job::Ending;
use ptool_studio::score::{Metric, Scorer};
use ptool_studio::wording::{counted, grouped, percentage, rough_duration};

use crate::state::{Activity, Dialog, OpenRun, studio};

#[component]
pub fn RunStatus(open: OpenRun) -> impl IntoView {
    let is_busy = Memo::new(move |_| open.activity.read().is_busy());
    let warnings = match open.run.get_untracked().source {
        Source::Imported { warnings, .. } => warnings,
        _ => Vec::new(),
    };
    let accepts_cut_prompts = move || open.run.read().accepts_cut_prompts;
    view! {
        <Show when=move || is_busy.get() fallback=move || view! { <Stopped open /> }>
            <Running open />
        </Show>
        <Show when=accepts_cut_prompts>
            <p class="callout">"The server seemed to cut prompts, and this run was continued anyway."</p>
        </Show>
        {(!warnings.is_empty()).then(|| view! {
            <div class="callout warning" role="alert">
                {warnings.into_iter().map(|warning| view! { <p>{warning}</p> }).collect_view()}
            </div>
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
        Some(
            view! { <p class="muted">"Trying again in "{rough_duration(retry.wait)}". "{retry.failure.message}</p> },
        )
    };
    view! {
        <section class="callout progress" aria-label="Run status">
            <span>{line}</span>
            <progress aria-label="Replies received" max=planned value=done></progress>
            <button disabled=is_pausing on:click=move |_| open.pause()>"Pause"</button>
            <button on:click=move |_| open.cancel()>"Cancel"</button>
            {retry}
        </section>
    }
}

#[component]
fn Stopped(open: OpenRun) -> impl IntoView {
    let studio = studio();
    move || {
        let (activity, remaining, errors) = (
            open.activity.get(),
            open.pending(Scope::Remaining),
            open.pending(Scope::Errors),
        );
        let Source::Live { endpoint, .. } = open.run.get().source else {
            return None;
        };
        let left = format!("{} left.", counted(remaining, "sample"));
        let halt = match &activity {
            Activity::Stopped(Ending::Halted(halt)) => Some(halt),
            _ => None,
        };
        let is_prompt_cut = matches!(halt, Some(Halt::PromptCut { .. }));
        let is_storage_full = matches!(halt, Some(Halt::Storage(_)));
        let blames_endpoint = activity == Activity::NeedsKey
            || matches!(halt, Some(Halt::Refused { .. } | Halt::KeepsFailing(_)));
        let (state, detail) = match (&activity, halt) {
            (_, Some(halt)) if is_prompt_cut => ("Paused.", format!("{halt} {}", endpoint.base_url.context_advice())),
            (_, Some(halt)) => ("Paused.", halt.to_string()),
            (Activity::InAnotherTab, _) => ("Running in another tab.", "Only one tab works on a run at a time. Follow it there, or close that tab and resume here.".to_owned()),
            (Activity::NeedsKey, _) => ("Paused.", format!("The key is not kept across a reload unless you ask. Enter the key for {}, then resume.", endpoint.base_url.host())),
            _ if remaining == 0 && errors == 0 => ("Finished.", "Every reply is saved.".to_owned()),
            _ if remaining == 0 => ("Finished.", format!("{} met an endpoint error.", counted(errors, "sample"))),
            (Activity::Stopped(Ending::Cancelled), _) => ("Cancelled.", format!("The replies so far are kept. {left}")),
            _ => ("Paused.", left),
        };
        Some(view! {
            <section class="callout spread" class:warning=halt.is_some() || blames_endpoint aria-label="Run status">
                <p role="status"><strong>{state}</strong>" "{detail}</p>
                <div class="actions">
                    {blames_endpoint.then(|| view! {
                        <button on:click=move |_| studio.dialog.set(Some(Dialog::Endpoint))>"Endpoint settings"</button>
                    })}
                    {is_storage_full.then(|| view! { <button on:click=move |_| open.export()>"Export now"</button> })}
                    {is_prompt_cut.then(|| view! {
                        <button on:click=move |_| open.accept_cut_prompts()>"Continue anyway"</button>
                    })}
                    {(errors > 0).then(|| view! {
                        <button on:click=move |_| open.execute(Scope::Errors)>"Retry "{counted(errors, "error")}</button>
                    })}
                    {(remaining > 0 || is_storage_full).then(|| view! {
                        <button class="primary" on:click=move |_| open.execute(Scope::Remaining)>"Resume"</button>
                    })}
                </div>
            </section>
        })
    }
}
