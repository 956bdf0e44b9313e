//! The controls for how to score. The choices live in the route.

use leptos::prelude::*;
use ptool_studio::evaluation::{Evaluation, Scoring};
use ptool_studio::language::pluralized;
use ptool_studio::score::Scorer;

use crate::components::checkbox;
use crate::state::studio;

#[component]
pub fn ScoringChoice(evaluation: Memo<Evaluation>) -> impl IntoView {
    let navigation = studio().navigation;
    let scoring = navigation.watch(|route| route.scoring);
    let scorer_link = move |(scorer, label, meaning): (Scorer, &'static str, &'static str)| {
        view! {
            <a
                href=move || navigation.link(|route| route.scoring.scorer = scorer)
                aria-current=move || (scoring.get().scorer == scorer).then_some("true")
                title=meaning
            >
                {label}
            </a>
        }
    };
    let scorers = [
        (
            Scorer::Corrected,
            "Corrected",
            "PTBench’s metrics, with the faults of the authors’ code fixed",
        ),
        (
            Scorer::Official,
            "PTBench official",
            "Exactly what the authors’ code gives, to compare with their paper",
        ),
    ];
    let option = move |label: String, part: fn(&mut Scoring) -> &mut bool| {
        checkbox(
            label,
            Signal::derive(move || *part(&mut scoring.get())),
            move |is_on| navigation.go(|route| *part(&mut route.scoring) = is_on),
        )
    };
    let training_samples = Memo::new(move |_| evaluation.read().training_samples());
    let training = move || {
        let label = format!(
            "Include the {}",
            pluralized(training_samples.get()?, "training sample")
        );
        Some(option(label, |scoring| &mut scoring.with_training))
    };
    view! {
        <div class="actions scoring">
            <span class="muted" aria-hidden="true">"Scorer:"</span>
            <span class="segmented" role="group" aria-label="Scorer">{scorers.map(scorer_link)}</span>
            {option("Leave out unanswered samples".to_owned(), |scoring| &mut scoring.answered_only)}
            {training}
        </div>
    }
}
