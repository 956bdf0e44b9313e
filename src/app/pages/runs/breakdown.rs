//! Charts of outcomes and of error kinds.

use leptos::prelude::*;
use ptool_studio::evaluate::{OutcomeFilter, OutcomeKind, Report};
use ptool_studio::figure::Measure;
use ptool_studio::score::{ErrorKind, Scorer};

use super::slices::Slice;
use crate::components::{Bar, ChartCard};
use crate::state::studio;

#[component]
pub fn Breakdown(report: Memo<Report>, slice: Slice) -> impl IntoView {
    let (navigation, scorer) = (studio().navigation, slice.scorer);
    let chosen = navigation.watch(|route| route.focus.clone());
    let bar = move |label: &str, count: usize, focus: OutcomeFilter| Bar {
        measure: Measure::count(label, count),
        is_chosen: chosen.read().contains(&focus),
        href: Some(Signal::derive(move || {
            navigation.link(|route| route.narrow(focus))
        })),
    };
    let outcomes = move || {
        OutcomeKind::ALL
            .map(|kind| {
                bar(
                    kind.label(),
                    report.read().overall.count(kind),
                    OutcomeFilter::Outcome(kind),
                )
            })
            .into()
    };
    let errors = move || {
        let (report, scorer) = (report.read(), scorer.get());
        let tally = report.overall.tally(scorer);
        let kinds = ErrorKind::ALL
            .into_iter()
            .filter(|kind| ErrorKind::columns(scorer).iter().any(|(_, it)| it == kind));
        let recovered = (scorer == Scorer::Corrected).then(|| {
            bar(
                "Recovered from wrapping",
                tally.recovered,
                OutcomeFilter::Recovered,
            )
        });
        kinds
            .map(|kind| {
                bar(
                    kind.label(),
                    tally.errors(kind),
                    OutcomeFilter::Error(scorer, kind),
                )
            })
            .chain(recovered)
            .collect()
    };
    view! {
        <div class="breakdown">
            <ChartCard title="Outcomes" caption=slice.caption() bars=outcomes>
                <p class="muted">"Only answered samples are scored."</p>
            </ChartCard>
            <ChartCard title="Error kinds" caption=slice.caption() bars=errors>
                <Show when=move || scorer.get() == Scorer::Official>
                    <p class="muted">
                        "The official scorer has no count of malformed replies or wrong platforms."
                    </p>
                </Show>
            </ChartCard>
        </div>
    }
}
