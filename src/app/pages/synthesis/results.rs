//! Stage 8: the funnel, coverage and diversity, the data card, and the ways out.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::Dataset;
use ptool_studio::evaluation::{Figure, Measure};
use ptool_studio::export::{
    dataset_json, file_name, split_folders_zip, training_folder, training_lines, zipped,
};
use ptool_studio::language::{percentage, pluralized};
use ptool_studio::route::{PageKind, Route};
use ptool_studio::run::Template;
use ptool_studio::synthesis::{Card, Counts, Pipeline, ProjectFile, Split};

use super::project_view::ProjectView;
use crate::components::{Bar, ChartCard, definition_list};
use crate::state::{OpenProject, studio};

#[component]
pub fn DatasetButtons(open: OpenProject) -> impl IntoView {
    let (studio, is_unready) = (studio(), is_unready(open));
    let browse = move |_| {
        let Some(dataset) = open.refreshed(Pipeline::dataset) else {
            return;
        };
        spawn_local(async move {
            let id = studio.add_dataset(dataset).await.summary.id.clone();
            studio
                .navigation
                .go(|route| *route = Route::to_dataset(&id, PageKind::Samples));
        });
    };
    let why_not = move || {
        is_unready
            .get()
            .then_some("No sample has been accepted yet.")
    };
    view! {
        <button disabled=is_unready title=why_not on:click=browse>
            "Open as a dataset"
        </button>
        <button
            class:primary=move || !is_unready.get() && open.is_finished.get()
            title=why_not
            disabled=is_unready
            on:click=move |_| export(open, ".json", dataset_file)
        >
            "Export dataset"
        </button>
    }
}

fn dataset_file(dataset: &Dataset) -> Result<Vec<u8>, String> {
    dataset_json(dataset, None)
        .map(Vec::from)
        .map_err(|error| error.to_string())
}

fn is_unready(open: OpenProject) -> Memo<bool> {
    open.job.watch(|it| it.accepted().next().is_none())
}

fn export(
    open: OpenProject,
    ending: &str,
    write: impl FnOnce(&Dataset) -> Result<Vec<u8>, String>,
) {
    let bytes = match open.refreshed(Pipeline::dataset) {
        Some(dataset) => write(&dataset),
        None => Err("no sample is accepted".to_owned()),
    };
    save(open, ending, bytes);
}

pub fn export_project(open: OpenProject) {
    let file = open.job.peek(Pipeline::to_file).map(Vec::from);
    save(open, ProjectFile::ENDING, file.map_err(|it| it.to_string()));
}

fn save(open: OpenProject, ending: &str, bytes: Result<Vec<u8>, String>) {
    let name = file_name(&open.project.read_untracked().name) + ending;
    open.job.studio.notices.try_save(&name, bytes);
}

#[component]
pub fn Results(page: ProjectView) -> impl IntoView {
    let open = page.open;
    let funnel = open.job.watch(Pipeline::funnel);
    // These go through every word of every query, which is too slow to follow a running job.
    let settled = open.job.watch(move |it| {
        (!open.job.is_busy() && !it.is_outdated()).then(|| {
            (
                it.coverage(),
                it.card(),
                it.held_out_names(),
                it.difficulty(),
            )
        })
    });
    let is_unready = is_unready(open);
    let card_text = move || open.job.peek(Pipeline::card).markdown();
    let charts = move || {
        let (coverage, _, held_out, difficulty) = settled.get()?;
        let held_out =
            (!held_out.is_empty()).then(|| format!("Held out: {}.", held_out.join(", ")));
        let functions = coverage.functions;
        let used = functions.iter().filter(|(_, count)| *count > 0).count();
        let covered = format!("{used} of {} are covered.", functions.len());
        let pairs = coverage
            .distinct_pairs
            .map(|it| format!("{} of all word pairs are distinct.", percentage(it)));
        let people = open.job.peek(|it| it.people().len());
        let among = format!("For each feature, among {people} people.");
        let of_all = format!("Of {}.", pluralized(difficulty.samples, "sample"));
        let cues = (!difficulty.cues.is_empty())
            .then(|| chart("Platform cues", difficulty.cues, Some(of_all.clone())));
        let shortcuts = (!difficulty.shortcuts.is_empty()).then(|| shortcuts(difficulty.shortcuts));
        let charts = [
            chart("Kinds of value", difficulty.values, Some(of_all)),
            chart("Splits", coverage.splits, held_out),
            chart("Kinds of sample", coverage.kinds, None),
            chart("Platforms chosen", coverage.platforms, None),
            chart("Functions called", functions, Some(covered)),
            chart("Query length", coverage.lengths, pairs),
            chart("Distinct values", coverage.feature_values, Some(among)),
        ];
        Some((cues, shortcuts, charts))
    };
    let losses = move || {
        let losses = funnel.get().losses;
        let note = if losses.is_empty() {
            "No query was lost."
        } else {
            "Rejected samples stay in stage 7, each with its reason."
        };
        chart("Not accepted", losses, Some(note.to_owned()))
    };
    let splits =
        move |it: &Dataset| split_folders_zip(it, card_text()).map_err(|it| it.to_string());
    let export_training = move |_| export(open, "-train.jsonl", training_data);
    let export_card = move |_| save(open, "-card.md", Ok(card_text().into()));
    view! {
        <div class="breakdown synthesis-charts">
            {move || chart("Funnel", funnel.get().steps, None)} {losses} {charts}
        </div>
        <section class="card" aria-label="Data card">
            <div class="spread">
                <h2>"Data card"</h2>
                <div class="actions">
                    <button
                        disabled=is_unready
                        on:click=move |_| export(open, "-splits.zip", splits)
                    >
                        "Export split folders"
                    </button>
                    <button disabled=is_unready on:click=export_training>
                        "Export training data"
                    </button>
                    <button disabled=is_unready on:click=move |_| export(open, "-training.zip", training_zip)>
                        "Export training folder"
                    </button>
                    <button on:click=export_card>"Export data card"</button>
                    <button on:click=move |_| export_project(open)>"Export project"</button>
                </div>
            </div>
            <p class="muted">{Card::NOTICE}</p>
            {move || settled.get().map(|(_, card, ..)| card_view(card))}
        </section>
    }
}

fn training_data(dataset: &Dataset) -> Result<Vec<u8>, String> {
    let lines = training_lines(
        dataset,
        Split::Train.name(),
        &Template::for_dataset(dataset),
    );
    if lines.is_empty() {
        return Err("every sample is in a test split".to_owned());
    }
    Ok(lines.into())
}

fn training_zip(dataset: &Dataset) -> Result<Vec<u8>, String> {
    let files = training_folder(
        dataset,
        Split::Train.name(),
        &Template::for_dataset(dataset),
    );
    zipped(files.ok_or("the train split has fewer than two samples")?).map_err(|it| it.to_string())
}

fn shortcuts(scores: Vec<(&'static str, f64)>) -> impl IntoView {
    let rows = scores
        .into_iter()
        .map(|(name, it)| (name.to_owned(), percentage(it)));
    view! {
        <section class="card chart" aria-label="What shortcuts score">
            <h2>"What shortcuts score"</h2>
            <p class="muted">"How often each picks the right platform without reading anything. Lower is a better test."</p>
            {definition_list("figures", rows.collect())}
        </section>
    }
}

fn chart(title: &'static str, counts: Counts, note: Option<String>) -> impl IntoView {
    let bar = |(label, count): &(String, usize)| Bar::plain(Measure::count(label, *count));
    let bars = move || counts.iter().map(bar).collect();
    let captioner = Callback::new(|(title, plot)| {
        Figure {
            title,
            caption: Card::NOTICE.to_owned(),
            ..Figure::default()
        }
        .with_plot(plot)
    });
    view! {
        <ChartCard title captioner bars>
            <p class="muted">{note}</p>
        </ChartCard>
    }
}

fn card_view(card: Card) -> impl IntoView {
    let sections = card.sections.into_iter().map(|(heading, rows)| {
        view! {
            <div>
                <h3>{heading}</h3>
                {definition_list("fields", rows)}
            </div>
        }
    });
    view! { <div class="data-card">{sections.collect_view()}</div> }
}
