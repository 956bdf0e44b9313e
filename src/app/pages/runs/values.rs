//! Why values were wrong.

use leptos::prelude::*;
use ptool_studio::evaluation::ValueFaults;
use ptool_studio::render::Measure;
use ptool_studio::score::Scorer;

use super::slices::Slice;
use crate::components::ChartCard;
use crate::state::studio;

#[component]
pub fn WrongValues(slice: Slice) -> impl IntoView {
    let (navigation, open) = (studio().navigation, slice.open);
    let slice = Slice {
        scorer: Memo::new(|_| Scorer::Corrected),
        ..slice
    };
    let faults = Memo::new(move |_| {
        ValueFaults::new(
            &open.data.read_value(),
            &open.sheet.read(),
            &slice.samples.read(),
        )
    });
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
            <ChartCard title="Why values were wrong" caption=slice.caption() bars=kinds>
                <p class="muted">{note}</p>
            </ChartCard>
            <Show when=move || !faults.read().wrong_fields.is_empty()>
                <ChartCard title="Which field for which" caption=slice.caption() bars=fields />
            </Show>
        </div>
    }
}
