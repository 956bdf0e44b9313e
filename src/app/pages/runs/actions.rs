//! Expected against actual action, and the rates that follow from it.

use leptos::prelude::*;
use ptool_studio::evaluation::Rate;

use super::rates::{rate_cell, rate_links};
use super::slices::{MatrixCard, Slice};

#[component]
pub fn Actions(slice: Slice) -> impl IntoView {
    let slice = slice.by_corrected_scorer();
    let report = Memo::new(move |_| slice.0.read().actions(0));
    let row = |(name, meaning, rate): (&'static str, &'static str, Rate)| {
        view! {
            <tr>
                <th scope="row">{name}<p class="muted">{meaning}</p></th>
                <td class="number">{rate_links(name, "yes", &rate)}</td>
                {rate_cell(&rate)}
            </tr>
        }
    };
    let matrix = move || {
        let (heading, title) = ("Expected against actual".to_owned(), "Actions".to_owned());
        view! { <MatrixCard heading title matrix=report.get().matrix captioner=slice.captioner() /> }
    };
    view! {
        <p class="muted">
            "By the corrected scorer. Each row is the right action, and each column the one taken. A number leads to its samples."
        </p>
        <div class="breakdown matrices">
            {matrix}
            <section class="card" aria-label="Rates">
                <h2>"Rates, with 95% intervals by user"</h2>
                <table class="ruled">
                    <tbody>{move || report.get().rates.into_iter().map(row).collect_view()}</tbody>
                </table>
            </section>
        </div>
    }
}
