//! One run: its figures, and the samples behind them.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::web::local_time;

use super::accuracy_table::AccuracyTable;
use super::all_runs_link;
use super::breakdown::Breakdown;
use super::result::SampleResult;
use super::status::RunStatus;
use crate::components::{FilterBar, Mark, SampleBrowser, SampleContext, SampleHeading};
use crate::pages::dataset_line;
use crate::state::{OpenRun, studio};

#[component]
pub fn RunReport(open: OpenRun) -> impl IntoView {
    let navigation = studio().navigation;
    let (data, run) = (open.data, open.run.get_untracked());
    spawn_local(open.refresh());
    let on_focus = window_event_listener(ev::focus, move |_| spawn_local(open.refresh()));
    on_cleanup(move || on_focus.remove());

    let filter = navigation.watch(|route| route.filter.clone());
    let focus = navigation.watch(|route| route.focus.clone());
    let scorer = navigation.watch(|route| route.scorer);
    let filtered = Memo::new(move |_| filter.read().apply(&data.read_value()));
    let samples = Memo::new(move |_| {
        let (sheet, focus) = (open.sheet.read(), focus.read());
        let mut samples = filtered.get();
        samples.retain(|index| focus.iter().all(|it| it.admits(sheet.outcome(*index))));
        samples
    });
    let report = Memo::new(move |_| open.sheet.read().report(&data.read_value(), samples.get()));

    let badge = Callback::new(move |index| {
        let mark = Memo::new(move |_| open.sheet.read().outcome(index).mark(scorer.get()));
        (move || view! { <Mark mark=mark.get() /> }).into_any()
    });
    let detail = Callback::new(move |index| {
        view! {
            <SampleHeading data index />
            <SampleResult open index />
            <SampleContext data index />
        }
        .into_any()
    });
    view! {
        <header class="page-heading">
            <div>
                <a class="back" href=all_runs_link()>
                    "All runs"
                </a>
                <h1>
                    {move || open.run.get().name}" "<span class="source">{run.source.label()}</span>
                </h1>
                <p class="muted">{dataset_line(data)}</p>
                <p class="muted">
                    {local_time(run.created)}" · "{move || open.run.read().description()}
                </p>
            </div>
            <button on:click=move |_| open.export()>"Export zip"</button>
        </header>
        <RunStatus open />
        <FilterBar data />
        <div class="report">
            <AccuracyTable data report />
            <Breakdown report scorer />
        </div>
        <SampleBrowser data samples badge detail />
    }
}
