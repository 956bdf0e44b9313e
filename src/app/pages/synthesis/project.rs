//! A project: its eight stages, and the one that is shown.

use leptos::prelude::*;
use ptool_studio::job::{Activity, Ending};
use ptool_studio::synthesis::{Change, Goal, ProjectEstimate, Stage, UnitCounts};
use ptool_studio::wording::{counted, grouped};

use super::candidates::Candidates;
use super::growing_tree::GrowingTree;
use super::people::People;
use super::popup::Popups;
use super::project_view::{Popup, ProjectView};
use super::results::{DatasetButtons, Results};
use super::status::ProjectStatus;
use crate::components::BatchButtons;
use crate::state::{OpenProject, studio};

#[component]
pub fn ProjectPage(open: OpenProject) -> impl IntoView {
    let due = Memo::new(move |last: Option<&Stage>| {
        let due = Stage::ALL
            .into_iter()
            .find(|it| open.unit_counts.read()[*it as usize].open > 0);
        let when_none = if open.is_finished.get() {
            Stage::Splits
        } else {
            last.copied().unwrap_or(Stage::Apis)
        };
        due.unwrap_or(when_none)
    });
    let page = ProjectView {
        open,
        navigation: studio().navigation,
        popup: RwSignal::new(None),
        due,
    };
    let chosen = studio().navigation.watch(|route| route.stage);
    let shown = Memo::new(move |_| chosen.get().unwrap_or_else(|| due.get()));
    // A trial is only of use if it is seen.
    Effect::watch(
        move || open.job.activity.get(),
        move |activity, _, _| {
            if let (Activity::Stopped(Ending::Finished), Some(Goal::TryOne), Some(task)) = (
                activity,
                open.goal.get_untracked(),
                untrack(|| open.job.latest()),
            ) {
                page.show(Popup::Exchanges(vec![task.unit.slot]));
            }
        },
        false,
    );
    let source = open
        .job
        .watch(|pipeline| match pipeline.log().entries().last() {
            _ if pipeline.project().is_replay => {
                Some("replay of a model-written recording".to_owned())
            }
            last => last.map(|it| it.exchange.responder.label()),
        });
    let body = move || match shown.get() {
        stage @ (Stage::Apis | Stage::Features) => view! { <GrowingTree page stage /> }.into_any(),
        stage @ (Stage::Profiles | Stage::Behaviour) => view! { <People page stage /> }.into_any(),
        Stage::Splits => view! { <Results page /> }.into_any(),
        stage => view! { <Candidates page stage /> }.into_any(),
    };
    view! {
        <header class="page-heading">
            <div>
                <a class="back" href=super::home_link>
                    "Synthesis"
                </a>
                <h1>
                    {move || open.project.read().name.clone()}" "
                    {move || source.get().map(|it| view! { <span class="source">{it}</span> })}
                </h1>
            </div>
            <div class="actions">
                <button
                    class="quiet"
                    disabled=move || open.undos.read().is_empty()
                    on:click=move |_| open.undo()
                >
                    "Undo change"
                </button>
                <button class="quiet" on:click=move |_| page.show(Popup::Settings)>
                    "Settings"
                </button>
                <DatasetButtons open />
            </div>
        </header>
        <ProjectStatus page />
        <ol class="stages" aria-label="Stages">
            {Stage::ALL.map(|stage| view! { <Tab page stage shown /> })}
        </ol>
        {move || view! { <StageBar page stage=shown.get() /> }}
        {body}
        <Popups page />
    }
}

#[component]
fn Tab(page: ProjectView, stage: Stage, shown: Memo<Stage>) -> impl IntoView {
    let ProjectView {
        navigation, open, ..
    } = page;
    let expected = ProjectEstimate::of(&open.project.read_untracked().plan).requests_in(stage);
    let state = Memo::new(move |_| {
        let (counts, is_reached) = (page.counts(stage), stage <= page.due.get());
        let share = counts.done as f64 / counts.total().max(1) as f64;
        match counts {
            _ if stage == Stage::Splits && open.is_finished.get() => (1.0, "done".to_owned()),
            UnitCounts { failed: 1.., .. } => (share, format!("{} failed", grouped(counts.failed))),
            UnitCounts { stale: 1.., .. } => (share, format!("{} stale", grouped(counts.stale))),
            UnitCounts { done: 0, .. } if !is_reached && expected > 0 => {
                (0.0, format!("about {}", grouped(expected)))
            }
            UnitCounts {
                done: 0, open: 0, ..
            } => (0.0, "no requests".to_owned()),
            _ => (
                share,
                format!("{} of {}", grouped(counts.done), grouped(counts.total())),
            ),
        }
    });
    let href = move || navigation.link(|route| (route.stage, route.node) = (Some(stage), None));
    view! {
        <li>
            <a
                href=href
                aria-current=move || (shown.get() == stage).then_some("step")
                class:working=move || open.job.is_busy() && page.due.get() == stage
                style=("--done", move || format!("{:.0}%", 100.0 * state.read().0))
            >
                <strong>{stage.number()}" "{stage.title()}</strong>
                <span class="muted">{move || state.get().1}</span>
            </a>
        </li>
    }
}

#[component]
fn StageBar(page: ProjectView, stage: Stage) -> impl IntoView {
    let ProjectView {
        navigation,
        open,
        due,
        ..
    } = page;
    let run = move |stage: Stage, goal: Goal| {
        navigation.adjust(|route| {
            route.node = route.node.take().filter(|_| route.stage == Some(stage));
            route.stage = Some(stage);
        });
        open.execute(goal);
    };
    let can_run = Memo::new(move |_| !open.job.is_busy() && !open.is_finished.get());
    let stale = Memo::new(move |_| page.counts(stage).stale);
    let running = move || {
        match due.get() {
        _ if !can_run.get() => ().into_any(),
        due if due > stage => view! {
            <button class="primary" on:click=move |_| run(due, Goal::Through(due))>
                "Run next: "
                {due.title()}
            </button>
        }
        .into_any(),
        due if due == stage => view! {
            <button on:click=move |_| run(stage, Goal::TryOne)>"Try one"</button>
            <button class="primary" on:click=move |_| run(stage, Goal::Through(stage))>
                "Run this stage"
            </button>
        }
        .into_any(),
        _ => view! { <button on:click=move |_| run(stage, Goal::Through(stage))>"Run up to here"</button> }.into_any(),
    }
    };
    view! {
        <div class="spread">
            <p>{stage.summary()}</p>
            <div class="actions">
                <Show when=move || stage != Stage::Splits>
                    <button class="quiet" on:click=move |_| page.show(Popup::Prompts(stage))>
                        "Prompts"
                    </button>
                    <button class="quiet" on:click=move |_| page.show(Popup::Units(stage))>
                        "Requests"
                    </button>
                </Show>
                <Show when=move || { stale.get() > 0 && can_run.get() }>
                    <button on:click=move |_| {
                        open.change_or_warn(Change::KeepStale(stage))
                    }>"Keep "{move || counted(stale.get(), "stale reply")}</button>
                </Show>
                <Show when=move || {
                    can_run.get() && due.get() == stage && !open.project.read().is_replay
                }>
                    <BatchButtons job=open.job />
                </Show>
                {running}
            </div>
        </div>
    }
}
