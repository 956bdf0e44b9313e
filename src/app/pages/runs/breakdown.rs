//! Charts of outcomes and of error kinds.

use leptos::prelude::*;
use ptool_studio::evaluate::{Focus, OutcomeKind, Report};
use ptool_studio::score::{ErrorKind, Scorer};

use crate::components::{Bar, Bars};
use crate::state::studio;

#[component]
pub fn Breakdown(report: Memo<Report>, scorer: Memo<Scorer>) -> impl IntoView {
    let navigation = studio().navigation;
    let chosen = navigation.watch(|route| route.focus.clone());
    let bar = move |label: &str, count: usize, focus: Focus| Bar {
        label: label.to_owned(),
        count,
        is_chosen: chosen.read().contains(&focus),
        href: Some(Signal::derive(move || {
            navigation.link(|route| route.narrow(focus))
        })),
    };
    let outcomes = move || {
        let totals = &report.read().overall;
        let bars = OutcomeKind::ALL
            .map(|kind| bar(kind.label(), totals.count(kind), Focus::Outcome(kind)));
        view! { <Bars bars=bars.into() /> }
    };
    let errors = move || {
        let (report, scorer) = (report.read(), scorer.get());
        let tally = report.overall.tally(scorer);
        let counted: Vec<ErrorKind> = ErrorKind::columns(scorer)
            .into_iter()
            .map(|(_, kind)| kind)
            .collect();
        let kinds = ErrorKind::ALL
            .into_iter()
            .filter(|kind| counted.contains(kind));
        let mut bars: Vec<Bar> = kinds
            .map(|kind| bar(kind.label(), tally.errors(kind), Focus::Error(scorer, kind)))
            .collect();
        if scorer == Scorer::Corrected {
            bars.push(bar(
                "Recovered from wrapping",
                tally.recovered,
                Focus::Recovered,
            ));
        }
        view! { <Bars bars /> }
    };
    let switch = move |option: Scorer| {
        view! {
            <a
                href=move || navigation.link(|route| route.scorer = option)
                aria-current=move || (scorer.get() == option).then_some("true")
            >
                {option.label()}
            </a>
        }
    };
    view! {
        <div class="breakdown">
            <section class="card chart" aria-label="Outcomes">
                <h2>"Outcomes"</h2>
                {outcomes}
                <p class="muted">"Only answered samples are scored."</p>
            </section>
            <section class="card chart" aria-label="Error kinds">
                <div class="spread">
                    <h2>"Error kinds"</h2>
                    <span class="segmented" role="group" aria-label="Scorer">
                        {Scorer::ALL.map(switch)}
                    </span>
                </div>
                {errors}
                <Show when=move || scorer.get() == Scorer::Official>
                    <p class="muted">
                        "The official scorer has no count of malformed replies or wrong platforms."
                    </p>
                </Show>
            </section>
        </div>
    }
}
