//! Charts of outcomes and of error kinds.

use leptos::prelude::*;
use ptool_studio::render::Measure;
use ptool_studio::run::{OutcomeFilter, OutcomeKind, Report};
use ptool_studio::score::{ErrorKind, Scorer};

use super::slices::Slice;
use crate::components::ChartCard;
use crate::state::studio;

#[component]
pub fn Breakdown(report: Memo<Report>, slice: Slice) -> impl IntoView {
    let (navigation, scorer) = (studio().navigation, slice.scorer);
    let counting = navigation.watch(|route| route.counting);
    let chosen = navigation.watch(|route| route.focus.clone());
    let bar = move |label: &str, count: usize, filter: OutcomeFilter| {
        let (measure, is_chosen) = (
            Measure::count(label, count),
            chosen.read().contains(&filter),
        );
        navigation.bar(measure, is_chosen, move |route| route.narrow(filter))
    };
    let outcome = move |kind: OutcomeKind| {
        let count = report.read().overall.count(kind);
        bar(kind.label(), count, OutcomeFilter::Outcome(kind))
    };
    let outcomes = move || OutcomeKind::ALL.map(outcome).into();
    let errors = move || {
        let (report, scorer) = (report.read(), scorer.get());
        let tally = report.overall.tally(scorer);
        let mut bars = Vec::new();
        for kind in ErrorKind::ALL {
            if ErrorKind::columns(scorer).iter().any(|(_, it)| *it == kind) {
                let filter = OutcomeFilter::Error(scorer, kind);
                bars.push(bar(kind.label(), tally.errors(kind), filter));
            }
        }
        if scorer == Scorer::Corrected {
            let label = "Recovered from wrapping";
            bars.push(bar(label, tally.recovered, OutcomeFilter::Recovered));
        }
        bars
    };
    view! {
        <div class="breakdown">
            <ChartCard title="Outcomes" caption=slice.caption() bars=outcomes>
                <p class="muted">{move || match counting.get().unanswered_are_wrong {
                    true => "A sample with no answer counts here as answered, and wrong.",
                    false => "Only answered samples are scored.",
                }}</p>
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
