//! Which samples a new run asks for.

use leptos::prelude::*;
use ptool_studio::language::with_commas;
use ptool_studio::probe::drawn_by_scenario;

use crate::components::{FilterBar, Radio};
use crate::state::{Data, studio};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    All,
    Filtered,
    First,
    Random,
}

/// The chosen samples, and the controls that choose them.
pub fn sample_choice(data: Data) -> (Memo<Vec<usize>>, impl IntoView) {
    let filter = studio().navigation.watch(|route| route.filter.clone());
    let extent = RwSignal::new(if filter.read_untracked().is_empty() {
        Extent::All
    } else {
        Extent::Filtered
    });
    let [first, drawn, seed] = ["10", "50", "1"].map(|it| RwSignal::new(it.to_owned()));
    let samples = Memo::new(move |_| {
        let (dataset, count) = (data.read_value(), |it: RwSignal<String>| {
            it.read().trim().parse().unwrap_or(0)
        });
        let filtered = || filter.read().apply(&dataset);
        match (extent.get(), seed.read().trim().parse()) {
            (Extent::All, _) => dataset.all_samples(),
            (Extent::Filtered, _) => filtered(),
            (Extent::First, _) => filtered().into_iter().take(count(first)).collect(),
            (Extent::Random, Ok(seed)) => {
                drawn_by_scenario(&dataset, &filtered(), count(drawn), seed)
            }
            (Extent::Random, Err(_)) => Vec::new(),
        }
    });
    let number = move |label: &'static str, value: RwSignal<String>, own: Extent| {
        view! { <input type="number" min="1" aria-label=label bind:value=value on:input=move |_| extent.set(own) /> }
    };
    let controls = view! {
        <div class="choices" role="radiogroup" aria-label="Samples">
            <Radio group="extent" chosen=extent value=Extent::All>"All "{with_commas(data.read_value().samples.len())}</Radio>
            <Radio group="extent" chosen=extent value=Extent::Filtered>"The filtered ones"</Radio>
            <span class="actions">
                <Radio group="extent" chosen=extent value=Extent::First>"The first"</Radio>
                {number("Number of samples", first, Extent::First)}
            </span>
            <span class="actions">
                <Radio group="extent" chosen=extent value=Extent::Random>"A random"</Radio>
                {number("Size of the draw", drawn, Extent::Random)}"with the seed"{number("Seed of the draw", seed, Extent::Random)}
            </span>
        </div>
        <Show when=move || extent.get() != Extent::All>
            <FilterBar data />
            <p class="muted">"The first and the random ones come from those that pass the filter. A draw keeps each scenario’s share."</p>
        </Show>
    };
    (samples, controls)
}
