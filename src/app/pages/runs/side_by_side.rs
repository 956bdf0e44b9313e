//! One sample's reference answer, beside the replies of A and B.

use leptos::prelude::*;
use ptool_studio::analysis::{AlignedRow, GivenValue, side_by_side};
use ptool_studio::evaluate::Reply;

use crate::components::{Mark, RawReply, TagChip};
use crate::state::{OpenRun, studio};

#[component]
pub fn SideBySide(runs: [OpenRun; 2], index: usize) -> impl IntoView {
    let (dataset, scorer) = (
        runs[0].data.get_value(),
        studio().navigation.watch(|route| route.scorer),
    );
    let sample = &dataset.samples[index];
    let texts = runs.map(|open| {
        let sheet = open.sheet.read_untracked();
        sheet
            .replies()
            .get(&index)
            .and_then(Reply::completion)
            .map(|it| it.text.clone())
            .unwrap_or_default()
    });
    let row = |(number, line): (usize, AlignedRow)| {
        let name = match line.parameter {
            Some(name) => view! {
                <code>{name.clone()}</code>
                " "
                {line.expected.is_some().then(|| view! { <TagChip tag=sample.tag(&name) /> })}
            }
            .into_any(),
            None => if number == 0 { "platform" } else { "function" }.into_any(),
        };
        view! {
            <tr>
                <th scope="row">{name}</th>
                <td>{code(line.expected)}</td>
                {line.given.map(cell)}
            </tr>
        }
    };
    let rows = side_by_side(&dataset, sample, [&texts[0], &texts[1]])
        .into_iter()
        .enumerate()
        .map(row)
        .collect_view();
    let reply = |side: usize| {
        let (open, text) = (runs[side], texts[side].clone());
        let verdict = Memo::new(move |_| {
            open.sheet
                .read()
                .outcome(index)
                .verdict(scorer.get())
                .cloned()
        });
        let said = StoredValue::new(text.clone());
        view! {
            <div class="stack">
                <h3>
                    {["A ", "B "][side]}
                    <span class="source">{open.run.read_untracked().label()}</span>
                </h3>
                <p>
                    {move || {
                        verdict
                            .get()
                            .map(|it| {
                                view! {
                                    <Mark mark=it.mark() />
                                    " "
                                    {it.sentence(&said.read_value())}
                                }
                            })
                    }}
                </p>
                <RawReply text fault=None />
            </div>
        }
    };
    view! {
        <section class="card" aria-label="Side by side">
            <table class="ruled wraps three-way">
                <thead>
                    <tr>
                        <td></td>
                        {["Reference", "A", "B"].map(|it| view! { <th scope="col">{it}</th> })}
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            <p class="muted">"Arguments are aligned and marked by the corrected scorer."</p>
            <div class="two-replies">{[0, 1].map(reply)}</div>
        </section>
    }
}

fn cell(given: Option<GivenValue>) -> impl IntoView {
    let is_wrong = given.as_ref().is_some_and(|it| !it.is_right);
    view! {
        <td class:differs=is_wrong>
            {given.map(|it| code(it.text))}
            {is_wrong
                .then(|| {
                    view! {
                        " "
                        <Mark mark=("Differs", Some(false)) />
                    }
                })}
        </td>
    }
}

fn code(text: Option<String>) -> AnyView {
    text.map_or_else(
        || view! { <span class="muted">"none"</span> }.into_any(),
        |it| view! { <code>{it}</code> }.into_any(),
    )
}
