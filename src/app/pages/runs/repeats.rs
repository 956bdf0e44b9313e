//! How steady a model is over several runs of the same samples.

use leptos::prelude::*;
use ptool_studio::evaluation::Repeats;
use ptool_studio::language::{percentage, pluralized};
use ptool_studio::route::{Route, RunsTab};

use super::all_runs_link;
use super::counting_choice::CountingChoice;
use super::grid::SampleGrid;
use super::scorer_switch::ScorerSwitch;
use super::status::JointStatus;
use super::viewing::{viewing, with_sheets};
use crate::components::{ExportMenu, FilterBar, definition_list, muted};
use crate::pages::dataset_line;
use crate::state::{OpenRun, studio};

#[component]
pub fn RepeatsPage(first: OpenRun, runs: Vec<OpenRun>) -> impl IntoView {
    let (data, run, shown) = (first.data, first.run.get_untracked(), runs.clone());
    let shown = Memo::new(move |_| shown.clone());
    view! {
        <header class="page-heading">
            <div>
                {all_runs_link("back")}
                <h1>{pluralized(runs.len(), "repeat")}" "<span class="source">{format!("{} · {}", run.source_label(), run.name)}</span></h1>
                <p class="muted">{dataset_line(data)}</p>
            </div>
            <ScorerSwitch />
        </header>
        <JointStatus runs />
        <FilterBar data />
        <CountingChoice />
        <RepeatsCard runs=shown />
        <SampleGrid runs=shown />
    }
}

#[component]
pub fn RepeatsCard(runs: Memo<Vec<OpenRun>>) -> impl IntoView {
    let (navigation, viewing) = (studio().navigation, viewing());
    let repeats = Memo::new(move |_| {
        with_sheets(&runs.read(), |sheets| {
            Repeats::new(sheets, viewing.scorer.get(), &viewing.counted.read())
        })
    });
    let figures = move |repeats: Repeats| {
        let passes = (1..)
            .zip(&repeats.pass_k)
            .map(|(k, it): (usize, _)| (format!("pass^{k}"), percentage(*it)));
        let (passes, sentence) = (
            definition_list("passes", passes.collect()),
            repeats.sentence(),
        );
        let to_flips = move |route: &mut Route| {
            route.tab = RunsTab::Grid;
            route.keep_only("Samples that flip", &repeats.flips);
        };
        view! {
            <p>{sentence}" "<a href=move || navigation.link(&to_flips)>"Show those that flip"</a></p>
            {passes}
            <p class="muted">"pass^k is the chance that k tries at a sample are all right: the mean of C(c, k) / C(n, k), where c of its n repeats are right."</p>
        }
        .into_any()
    };
    view! {
        <section class="card" aria-label="Repeats">
            <div class="spread">
                <h2>"How steady is it?"</h2>
                <ExportMenu name="repeats" table=move || repeats.read().as_ref().map(Repeats::table).unwrap_or_default() />
            </div>
            {move || repeats.get().map_or_else(|| muted("This needs two repeats that have answered the same samples."), figures)}
        </section>
    }
}
