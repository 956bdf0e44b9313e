//! Samples by runs: a row for each sample, and a cell for each verdict.

use std::collections::HashMap;
use std::iter::zip;

use itertools::Itertools;
use leptos::prelude::*;
use ptool_studio::dataset::Facet;
use ptool_studio::evaluation::{Grid, answer_groups, suspect_references};
use ptool_studio::language::pluralized;

use super::overview::Overview;
use super::side_by_side::SideBySide;
use super::viewing::{viewing, with_sheets};
use crate::components::{SampleBrowser, SampleContext, SampleHeading, menu_option, muted};
use crate::state::{OpenRun, studio};

const GROUPINGS: [Facet; 6] = [
    Facet::User,
    Facet::Scenario,
    Facet::Cue,
    Facet::Split,
    Facet::Action,
    Facet::Probe,
];

#[component]
pub fn SampleGrid(
    runs: Memo<Vec<OpenRun>>,
    #[prop(optional)] shows_suspects: bool,
) -> impl IntoView {
    let (viewing, data) = (viewing(), viewing().data);
    let grouping = studio().navigation.watch(|route| route.grouping);
    let grid = Memo::new(move |_| {
        with_sheets(&runs.read(), |sheets| {
            let (dataset, counted) = (data.read_value(), viewing.counted.get());
            let samples = if shows_suspects {
                suspect_references(&dataset, sheets, &counted)
            } else {
                counted
            };
            Grid::new(
                &dataset,
                sheets,
                viewing.scorer.get(),
                &samples,
                grouping.get(),
            )
        })
    });
    let columns =
        Memo::new(move |_| Vec::from_iter(grid.read().columns.iter().map(|it| runs.read()[*it])));
    let samples = Memo::new(move |_| Vec::from_iter(grid.read().rows.iter().map(|it| it.sample)));
    let places = Memo::new(move |_| HashMap::<_, _>::from_iter(zip(samples.get(), 0_usize..)));

    let badge = Callback::new(move |index| {
        let row = Memo::new(move |_| Some(grid.read().rows[*places.read().get(&index)?].clone()));
        let cells = move || {
            row.get().map(|row| {
                (
                    view! { <span class="row-group">{row.group}</span> },
                    cells(&row.verdicts, &columns.read()),
                )
            })
        };
        cells.into_any()
    });
    let legend = Callback::new(move |()| {
        let number = |(number, open): (usize, OpenRun)| view! { <span title=open.run.read().title()>{number}</span> };
        view! { <span class="cells" aria-hidden="true">{zip(1.., columns.get()).map(number).collect_view()}</span> }.into_any()
    });
    let detail = Callback::new(move |index| {
        view! {
            <SampleHeading data index />
            {move || answers(&columns.read(), index, shows_suspects)}
            <SampleContext data index />
        }
        .into_any()
    });
    let summary = move || match (shows_suspects, samples.read().len()) {
        (false, _) => None,
        (true, _) if runs.read().len() < 2 => Some(muted(
            "It takes at least two runs to agree against a reference.",
        )),
        (true, count) => Some(muted(format!(
            "On {}, most of these runs give one and the same answer, which the corrected scorer marks wrong. Either the reference is wrong, or they share a mistake.",
            pluralized(count, "sample")
        ))),
    };
    // The overview names the columns, where there is one.
    let key = move || {
        let names = zip(1.., columns.get())
            .map(|(number, it): (usize, _)| format!("{number} is {}", it.run.read().title()));
        muted(format!("Column {}.", Vec::from_iter(names).join(", ")))
    };
    view! {
        {summary}
        <Show when=move || !shows_suspects || !samples.read().is_empty()>
            {(!shows_suspects).then(|| view! { <Overview grid columns places><Grouping /></Overview> })}
            {shows_suspects.then_some(key)}
            <div class="sample-grid">
                <SampleBrowser data samples badge detail legend />
            </div>
        </Show>
    }
}

fn cells(verdicts: &[Option<bool>], runs: &[OpenRun]) -> impl IntoView + use<> {
    let marks = zip(verdicts, runs).map(|(verdict, open)| {
        let (class, shape) = match verdict {
            Some(true) => ("right", "✓"),
            Some(false) => ("wrong", "✕"),
            None => ("unscored", "·"),
        };
        (class, shape, format!("{} {class}", open.run.read().title()))
    });
    let label = marks.clone().map(|(.., it)| it).join(", ");
    let cell = |(class, shape, title)| view! { <span class=class title=title>{shape}</span> };
    view! { <span class="cells" role="img" aria-label=label>{marks.map(cell).collect_view()}</span> }
}

/// Runs that say the same share a column.
fn answers(runs: &[OpenRun], index: usize, is_suspect: bool) -> impl IntoView + use<> {
    let groups = with_sheets(runs, |sheets| {
        answer_groups(&viewing().data.read_value(), sheets, index)
    });
    let column = |places: Vec<usize>| {
        let first = runs[places[0]].run.read().title();
        let heading = if let more @ 1.. = places.len() - 1 {
            format!("{first} and {more} more")
        } else {
            first
        };
        (heading, places.into_iter().map(|it| runs[it]).collect())
    };
    view! { <SideBySide columns=groups.into_iter().map(column).collect() index is_suspect /> }
}

#[component]
fn Grouping() -> impl IntoView {
    let (navigation, data) = (studio().navigation, viewing().data);
    let grouping = navigation.watch(|route| route.grouping);
    let options = GROUPINGS
        .into_iter()
        .filter(|it| it.divides(&data.read_value()))
        .map(|it| {
            menu_option(
                it.key(),
                format!("By {}", it.label().to_lowercase()),
                move || grouping.get() == Some(it),
            )
        });
    let choose = move |event| {
        let chosen = GROUPINGS
            .into_iter()
            .find(|it| it.key() == event_target_value(&event));
        navigation.go(|route| route.grouping = chosen);
    };
    view! {
        <select aria-label="Grouping" on:change=choose>
            {menu_option("", "Not grouped", move || grouping.get().is_none())}
            {options.collect_view()}
        </select>
    }
}
