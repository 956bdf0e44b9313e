//! The eight accuracies under both scorers. Every number links to its samples.

use leptos::prelude::*;
use ptool_studio::dataset::Facet;
use ptool_studio::evaluation::over_100;
use ptool_studio::language::{pluralized, with_commas};
use ptool_studio::route::Route;
use ptool_studio::run::{OutcomeFilter, RatioPart, Report, Totals};
use ptool_studio::score::{Metric, Scorer};

use super::counting_choice::Cautions;
use super::viewing::viewing;
use crate::components::AfterPaint;
use crate::state::{Data, studio};

/// A pair of columns: all samples, or one split.
#[derive(Clone, Copy)]
struct ColumnGroup {
    split: StoredValue<Option<String>>,
    totals: Memo<Totals>,
}

#[component]
pub fn AccuracyTable(data: Data, report: Memo<Report>) -> impl IntoView {
    let viewing = viewing();
    let is_filtered = studio().navigation.watch(Route::is_filtered);
    let mut groups = vec![ColumnGroup {
        split: StoredValue::new(None),
        totals: Memo::new(move |_| report.read().overall.clone()),
    }];
    let splits = data.read_value().splits.clone();
    if splits.len() > 1 {
        for (index, name) in splits.into_iter().enumerate() {
            groups.push(ColumnGroup {
                split: StoredValue::new(Some(name)),
                totals: Memo::new(move |_| report.read().splits[index].clone()),
            });
        }
    }
    let group_heads = groups.iter().copied().map(|ColumnGroup { split, totals }| {
        let name = move || match split.get_value() {
            Some(name) => name,
            None if is_filtered.get() => "Filtered samples".to_owned(),
            None if *viewing.counted.read() != *viewing.filtered.read() => {
                "Without training".to_owned()
            }
            None => "All samples".to_owned(),
        };
        let coverage = move || match totals.read() {
            totals if totals.samples() == 0 => "no samples".to_owned(),
            totals => totals.coverage(),
        };
        view! {
            <th scope="colgroup" colspan="2">
                {name}
                <p class="muted">{coverage}</p>
            </th>
        }
    });
    let scorer_heads = groups
        .iter()
        .map(|_| Scorer::ALL.map(|it| view! { <th scope="col">{it.label()}</th> }));
    let row = |metric: Metric| {
        let cells = groups
            .iter()
            .map(|&group| Scorer::ALL.map(|scorer| view! { <Cell group scorer metric /> }));
        view! {
            <tr class:overall=metric == Metric::Overall>
                <th scope="row">{metric.label()}<p class="muted">{metric.meaning()}</p></th>
                {cells.collect_view()}
            </tr>
        }
    };
    let excess =
        move || report.with(|it| over_100(it.splits.iter().chain([&it.overall]), Scorer::Official));
    let is_weighted = move || report.read().overall.tally(Scorer::Official).is_weighted();
    let not_applicable = move || {
        let count =
            Some(report.read().overall.not_applicable(Scorer::Official)).filter(|it| *it > 0)?;
        Some(format!(
            " The official scorer is not applicable to the {} where the right act is to ask or to decline.",
            pluralized(count, "sample")
        ))
    };
    view! {
        <section class="card">
            <div class="scrolls">
                <table class="accuracies" aria-label="Accuracies">
                    <thead>
                        <tr>
                            <td rowspan="2"></td>
                            {group_heads.collect_view()}
                        </tr>
                        <tr>{scorer_heads.collect_view()}</tr>
                    </thead>
                    <tbody>{Metric::ALL.map(row)}</tbody>
                </table>
            </div>
            <p class="muted">
                "Official reproduces the authors’ scorer, faults included; corrected mends them. "
                "A percentage leads to the samples that miss it, a numerator to those that meet it."
                {not_applicable}
                <Show when=is_weighted>
                    " As in the official scorer, its figures for all samples weigh the splits 609 to 474."
                </Show>
            </p>
            {move || excess().map(|it| view! { <p class="muted caution">{it}</p> })}
            <AfterPaint><Cautions /></AfterPaint>
        </section>
    }
}

#[component]
fn Cell(group: ColumnGroup, scorer: Scorer, metric: Metric) -> impl IntoView {
    let navigation = studio().navigation;
    let ratio = Memo::new(move |_| group.totals.read().tally(scorer).ratio(metric));
    let text = move || match group.totals.read() {
        totals if totals.samples() == 0 => "–".to_owned(),
        totals => totals.accuracy_text(scorer, metric),
    };
    let link = move |share| {
        navigation.link(|route| {
            if let Some(split) = group.split.get_value() {
                route.choose(Facet::Split, Some(split));
            }
            route.scorer = scorer;
            route.narrow(OutcomeFilter::Metric(scorer, metric, share));
        })
    };
    // With no miss to show, a percentage leads to the samples that it counts.
    let behind_percentage = move || match ratio.get() {
        ratio if ratio.hits < ratio.total => RatioPart::Misses,
        _ => RatioPart::Counted,
    };
    view! {
        <td>
            <Show
                when=move || { ratio.get().total > 0 }
                fallback=move || view! { <span class="muted">{text}</span> }
            >
                <a
                    class="accuracy"
                    title="Show the samples that miss this"
                    href=move || link(behind_percentage())
                >
                    {text}
                </a>
                " "
                <span class="fraction">
                    <a title="Show the samples that meet this" href=move || link(RatioPart::Hits)>
                        {move || with_commas(ratio.get().hits)}
                    </a>
                    "/"
                    <a title="Show the samples that count" href=move || link(RatioPart::Counted)>
                        {move || with_commas(ratio.get().total)}
                    </a>
                </span>
            </Show>
        </td>
    }
}
