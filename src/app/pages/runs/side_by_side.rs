//! One sample's reference answer, beside the replies of A and B.

use leptos::prelude::*;
use ptool_studio::analysis::{AlignedRow, GivenValue, side_by_side};
use ptool_studio::evaluate::Reply;

use crate::components::{Mark, RawReply, TagChip, table_head};
use crate::state::{OpenRun, studio};

#[component]
pub fn SideBySide(runs: [OpenRun; 2], index: usize) -> impl IntoView {
    let dataset = runs[0].data.get_value();
    let scorer = studio().navigation.watch(|route| route.scorer);
    let sample = &dataset.samples[index];
    let texts = runs.map(|open| {
        let sheet = open.sheet.read_untracked();
        let completion = sheet.replies().get(&index).and_then(Reply::completion);
        completion.map(|it| it.text.clone()).unwrap_or_default()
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
    let rows = side_by_side(&dataset, sample, [&texts[0], &texts[1]]);
    let rows = rows.into_iter().enumerate().map(row).collect_view();
    let reply = |side: usize| {
        let (open, text) = (runs[side], texts[side].clone());
        let verdict = Memo::new(move |_| {
            let sheet = open.sheet.read();
            sheet.outcome(index).verdict(scorer.get()).cloned()
        });
        let said = text.clone();
        let judgement = move || {
            let verdict = verdict.get()?;
            Some(view! {
                <Mark mark=verdict.mark() />
                " "
                {verdict.sentence(&said)}
            })
        };
        view! {
            <div class="stack">
                <h3>
                    {["A ", "B "][side]}
                    <span class="source">{open.run.read_untracked().label()}</span>
                </h3>
                <p>{judgement}</p>
                <RawReply text fault=None />
            </div>
        }
    };
    view! {
        <section class="card" aria-label="Side by side">
            <table class="ruled wraps three-way">
                {table_head(None, &["Reference", "A", "B"], None)}
                <tbody>{rows}</tbody>
            </table>
            <p class="muted">"Arguments are aligned and marked by the corrected scorer."</p>
            <div class="two-replies">{[0, 1].map(reply)}</div>
        </section>
    }
}

fn cell(given: Option<GivenValue>) -> impl IntoView {
    let is_wrong = given.as_ref().is_some_and(|it| !it.is_right);
    let mark = is_wrong.then(|| {
        view! {
            " "
            <Mark mark=("Differs", Some(false)) />
        }
    });
    view! { <td class:differs=is_wrong>{given.map(|it| code(it.text))}{mark}</td> }
}

fn code(text: Option<String>) -> AnyView {
    match text {
        Some(text) => view! { <code>{text}</code> }.into_any(),
        None => view! { <span class="muted">"none"</span> }.into_any(),
    }
}
