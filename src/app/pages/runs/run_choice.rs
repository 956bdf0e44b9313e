//! Which runs the grid and the exports take.

use leptos::prelude::*;

use crate::state::{OpenRun, studio};

/// Those that the route names. Otherwise the user's own, if there are enough to compare.
pub fn chosen_runs(runs: Memo<Vec<OpenRun>>) -> Memo<Vec<OpenRun>> {
    let named = studio().navigation.watch(|route| route.chosen_runs.clone());
    Memo::new(move |_| {
        let such = |is_such: &dyn Fn(&OpenRun) -> bool| {
            Vec::from_iter(runs.get().into_iter().filter(is_such))
        };
        let named = such(&|it| named.read().contains(&it.run.read_untracked().id));
        let own = such(&|it| !it.run.read_untracked().is_built_in());
        match (named.is_empty(), own.len()) {
            (false, _) => named,
            (true, 2..) => own,
            (true, _) => runs.get(),
        }
    })
}

#[component]
pub fn RunChoice(runs: Memo<Vec<OpenRun>>, chosen: Memo<Vec<OpenRun>>) -> impl IntoView {
    let navigation = studio().navigation;
    let choice = move |open: OpenRun| {
        let toggle = move |_| {
            let after = runs
                .get()
                .into_iter()
                .filter(|it| chosen.read().contains(it) != (*it == open));
            let ids = after.map(|it| it.run.read().id.clone()).collect();
            navigation.adjust(|route| route.chosen_runs = ids);
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || chosen.read().contains(&open)
                    disabled=move || *chosen.read() == [open]
                    on:change=toggle
                />
                <span>{move || open.run.read().title()}" "<span class="source">{move || open.run.read().source_label()}</span></span>
            </label>
        }
    };
    view! {
        <div class="choices" role="group" aria-label="Runs to include">
            <For each=move || runs.get() key=|it| it.run children=choice />
        </div>
    }
}
