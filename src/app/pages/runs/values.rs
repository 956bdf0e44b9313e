//! Why values were wrong.

use leptos::prelude::*;
use ptool_studio::evaluation::Measure;

use super::slices::Slice;
use crate::components::ChartCard;
use crate::state::studio;

#[component]
pub fn WrongValues(slice: Slice) -> impl IntoView {
    let navigation = studio().navigation;
    let slice = slice.by_corrected_scorer();
    let faults = Memo::new(move |_| slice.0.read().value_faults(0));
    let bar = move |(label, samples): (String, Vec<usize>)| {
        navigation.bar(Measure::count(&label, samples.len()), false, move |route| {
            route.keep_only(&label, &samples)
        })
    };
    let kinds = move || {
        faults
            .get()
            .kinds
            .into_iter()
            .map(|(kind, it)| bar((kind.label().to_owned(), it)))
            .collect()
    };
    let fields = move || faults.get().wrong_fields.into_iter().map(bar).collect();
    let note = move || match faults.read().kinds.is_empty() {
        true => "No value of a right function is wrong here.",
        false => {
            "Samples with such a value, by the corrected scorer. One sample can have several. A bar leads to its samples."
        }
    };
    view! {
        <div class="breakdown wide">
            <ChartCard title="Why values were wrong" captioner=slice.captioner() bars=kinds>
                <p class="muted">{note}</p>
            </ChartCard>
            <Show when=move || !faults.read().wrong_fields.is_empty()>
                <ChartCard title="Which field for which" captioner=slice.captioner() bars=fields />
            </Show>
        </div>
    }
}
