//! Charts of outcomes and of error kinds.

use leptos::prelude::*;
use ptool_studio::evaluation::{Measure, OutcomeFilter};
use ptool_studio::run::OutcomeKind;
use ptool_studio::score::{ErrorKind, Scorer};

use super::slices::Slice;
use crate::components::ChartCard;
use crate::state::studio;

#[component]
pub fn Breakdown(slice: Slice) -> impl IntoView {
    let navigation = studio().navigation;
    let scoring = navigation.watch(|route| route.scoring);
    let chosen = navigation.watch(|route| route.focus.clone());
    let totals = Memo::new(move |_| slice.0.read().summary(0).report.overall.clone());
    let bar = move |label: &str, count: usize, filter: OutcomeFilter| {
        navigation.bar(
            Measure::count(label, count),
            chosen.read().contains(&filter),
            move |route| route.narrow(filter),
        )
    };
    let outcomes = move || {
        OutcomeKind::ALL
            .map(|kind| {
                bar(
                    kind.label(),
                    totals.read().count(kind),
                    OutcomeFilter::Outcome(kind),
                )
            })
            .into()
    };
    let errors = move || {
        let scorer = scoring.get().scorer;
        let tally = totals.read().tally(scorer).clone();
        let is_counted = |kind: &ErrorKind| {
            ErrorKind::columns(scorer)
                .iter()
                .any(|(_, counted)| counted == kind)
        };
        let kinds = ErrorKind::ALL.into_iter().filter(is_counted);
        let bars = kinds.map(|kind| {
            bar(
                kind.label(),
                tally.errors(kind),
                OutcomeFilter::Error(scorer, kind),
            )
        });
        let recovered = (scorer == Scorer::Corrected).then(|| {
            bar(
                "Recovered from wrapping",
                tally.recovered,
                OutcomeFilter::Recovered,
            )
        });
        bars.chain(recovered).collect()
    };
    view! {
        <div class="breakdown">
            <ChartCard title="Outcomes" captioner=slice.captioner() bars=outcomes>
                <p class="muted">{move || match scoring.get().answered_only {
                    true => "Only answered samples are scored.",
                    false => "A sample with no answer counts as wrong.",
                }}</p>
            </ChartCard>
            <ChartCard title="Error kinds" captioner=slice.captioner() bars=errors>
                <Show when=move || scoring.get().scorer == Scorer::Official>
                    <p class="muted">"The official scorer has no count of malformed replies or wrong platforms."</p>
                </Show>
            </ChartCard>
        </div>
    }
}
