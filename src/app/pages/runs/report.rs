//! One run: its figures, and the samples behind them.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::evaluation::{accuracy_table, probe_pairs};
use ptool_studio::host::browser::local_time;
use ptool_studio::render::Table;
use ptool_studio::route::Figures;

use super::accuracy_table::AccuracyTable;
use super::actions::Actions;
use super::all_runs_link;
use super::breakdown::Breakdown;
use super::counting_choice::CountingChoice;
use super::probe_links::{probe_route, source_link};
use super::probe_pair::ProbePair;
use super::probe_report::Probes;
use super::result::SampleResult;
use super::scorer_switch::ScorerSwitch;
use super::slices::{Confusion, Disagreements, Groups, Slice};
use super::status::RunStatus;
use super::values::WrongValues;
use super::viewing::viewing;
use crate::components::{
    AfterPaint, ExportMenu, FilterBar, Mark, Rename, SampleBrowser, SampleContext, SampleHeading,
};
use crate::pages::dataset_line;
use crate::state::{OpenRun, studio};

#[component]
pub fn RunReport(open: OpenRun) -> impl IntoView {
    let navigation = studio().navigation;
    let (data, run) = (open.data, open.run.get_untracked());
    spawn_local(open.job.refresh());
    let on_focus = window_event_listener(ev::focus, move |_| spawn_local(open.job.refresh()));
    on_cleanup(move || on_focus.remove());

    let viewing = viewing();
    let outcome_filters = navigation.watch(|route| route.focus.clone());
    let scorer = viewing.scorer;
    let admitted = move |mut samples: Vec<usize>| {
        let (sheet, filters) = (open.sheet.read(), outcome_filters.read());
        samples.retain(|index| filters.iter().all(|it| it.admits(sheet.outcome(*index))));
        samples
    };
    let samples = Memo::new(move |_| admitted(viewing.counted.get()));
    // A training split has its own figures, even where the overall ones leave it out.
    let report = Memo::new(move |_| {
        let all = admitted(viewing.filtered.get());
        open.sheet
            .read()
            .report_counting(&data.read_value(), &all, &samples.read())
    });

    let slice = Slice {
        open,
        samples,
        scorer,
    };
    let offered = Vec::from_iter(
        Figures::ALL
            .into_iter()
            .filter(|it| it.applies_to(&data.read_value())),
    );
    let first = offered[0];
    let shown = navigation.watch(move |route| {
        route
            .figures
            .filter(|it| it.applies_to(&data.read_value()))
            .unwrap_or(first)
    });
    let listed = Memo::new(move |_| {
        let (mut listed, dataset) = (samples.get(), data.read_value());
        let is_probe = |it: &usize| dataset.samples[*it].probe.is_some();
        if shown.get() == Figures::Probes && listed.iter().any(is_probe) {
            listed.retain(is_probe);
        }
        listed
    });
    let tab = move |own: Figures| {
        view! {
            <a
                href=move || navigation.link(|route| route.figures = (own != first).then_some(own))
                aria-current=move || (shown.get() == own).then_some("true")
            >
                {own.names().1}
            </a>
        }
    };
    let figures = move || match shown.get() {
        Figures::Accuracies => view! {
            <div class="report">
                <AccuracyTable data report />
                <Breakdown report slice />
            </div>
        }
        .into_any(),
        Figures::Probes => view! { <Probes open /> }.into_any(),
        Figures::Actions => view! { <Actions slice /> }.into_any(),
        Figures::Values => view! { <WrongValues slice /> }.into_any(),
        Figures::Groups => view! { <Groups slice /> }.into_any(),
        Figures::Platforms => view! { <Confusion slice /> }.into_any(),
        Figures::Scorers => view! { <Disagreements slice /> }.into_any(),
    };
    let badge = Callback::new(move |index| {
        let mark = Memo::new(move |_| open.sheet.read().outcome(index).mark(scorer.get()));
        (move || view! { <Mark mark=mark.get() /> }).into_any()
    });
    let pairs = probe_pairs(&data.read_value(), &data.read_value());
    let detail = Callback::new(move |index: usize| {
        let probe = data.read_value().samples[index]
            .probe
            .zip(pairs.get(&index));
        let pair = probe.map(|(probe, &original)| view! { <ProbePair open pair=[original, index] kind=probe.kind /> });
        view! {
            <SampleHeading data index />
            {pair}
            <SampleResult open index />
            <SampleContext data index />
        }
        .into_any()
    });
    let probe = (first != Figures::Probes).then(|| {
        view! { <a class="button" href=probe_route(&run).to_hash()>"Probe this model"</a> }
    });
    let ablation = run.ablation.as_ref().map(|it| {
        view! {
            <a class="button quiet" href=navigation.current().to_ablation(&it.id).to_hash()>
                {if it.repeat.is_some() { "Its repeats" } else { "Its ablation" }}
            </a>
        }
    });
    let rename = (!run.is_built_in()).then(|| {
        let current = Signal::derive(move || open.run.with(|it| [it.title(), it.note.clone()]));
        let on_save = move |name, note| {
            open.job
                .edit(|it| (it.run.given_name, it.run.note) = (name, note))
        };
        view! { <Rename current on_save /> }
    });
    let table = move || {
        let whole = if viewing.conditions.read().is_empty() {
            "all".to_owned()
        } else {
            viewing.conditions.read().join("; ")
        };
        let caption = format!("{}. {}", open.run.read().label(), viewing.basis.get());
        Table {
            caption,
            ..accuracy_table(&data.read_value(), &report.read(), &whole)
        }
    };
    view! {
        <header class="page-heading">
            <div>
                {all_runs_link("back")}
                <h1>
                    {move || open.run.read().title()}" "
                    <span class="source">{move || open.run.read().source_label()}</span>
                </h1>
                <p class="muted">{dataset_line(data)}</p>
                <p class="muted">
                    {(!run.is_built_in()).then(|| local_time(run.created) + " · ")}
                    {move || open.run.read().description()}
                </p>
                <p class="muted">{move || spending(open)}</p>
                <p>{move || open.run.read().note.clone()}</p>
            </div>
            <div class="actions">
                {rename}
                {ablation}
                {source_link(data)}
                {probe}
                <button on:click=move |_| open.export_file()>"Export run file"</button>
                <button on:click=move |_| open.export_zip()>"Export zip"</button>
            </div>
        </header>
        <RunStatus open />
        <FilterBar data />
        <div class="spread">
            <span class="segmented report-tabs" role="group" aria-label="Figures">
                {offered.into_iter().map(tab).collect_view()}
            </span>
            <div class="actions">
                <ScorerSwitch />
                <ExportMenu name="accuracies" table />
            </div>
        </div>
        <CountingChoice />
        {figures}
        <AfterPaint>
            <SampleBrowser data samples=listed badge detail />
        </AfterPaint>
    }
}

fn spending(open: OpenRun) -> Option<String> {
    let run = open.run.read();
    let prices = studio().connection.prices_for(run.source.endpoint()?);
    run.spending(&open.sheet.read(), prices)
}
