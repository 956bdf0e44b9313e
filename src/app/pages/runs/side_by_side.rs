//! One sample's reference answer, beside the replies of several runs.

use leptos::prelude::*;
use ptool_studio::evaluation::{AlignedRow, GivenValue, side_by_side};

use super::revising::CorrectReference;
use super::viewing::viewing;
use crate::components::{Mark, RawReply, TagChip, table_head};
use crate::state::{OpenRun, studio};

#[component]
pub fn SideBySide(
    /// Each heading, with the runs under it. The first one's reply speaks for them.
    columns: Vec<(String, Vec<OpenRun>)>,
    index: usize,
    #[prop(optional)] is_suspect: bool,
) -> impl IntoView {
    let (data, dataset) = (viewing().data, viewing().data.get_value());
    let scorer = studio().navigation.watch(|route| route.scorer);
    let sample = &dataset.samples[index];
    let texts = Vec::from_iter(
        columns
            .iter()
            .map(|(_, it)| it[0].sheet.read_untracked().text(index).into_owned()),
    );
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
                {line.given.into_iter().map(cell).collect_view()}
            </tr>
        }
    };
    let rows = side_by_side(
        &dataset,
        sample,
        &Vec::from_iter(texts.iter().map(String::as_str)),
    );
    let rows = rows.into_iter().enumerate().map(row).collect_view();
    let reply = |side: usize| {
        let ((heading, runs), text) = (columns[side].clone(), texts[side].clone());
        let (open, label) = (
            runs[0],
            |it: &OpenRun| view! { " "<span class="source">{it.run.with_untracked(|it| if it.title() == heading { it.source_label().to_owned() } else { it.label() })}</span> },
        );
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
                    {heading.clone()}{runs.iter().map(label).collect_view()}
                </h3>
                <p>{judgement}</p>
                <RawReply text fault=None />
            </div>
        }
    };
    let headings = Vec::from_iter(
        ["Reference"]
            .into_iter()
            .chain(columns.iter().map(|(it, _)| it.as_str())),
    );
    view! {
        <section class="card" aria-label="Side by side">
            <div class="scrolls" tabindex="0" role="group" aria-label="Aligned calls">
                <table class="ruled wraps three-way" style=("--columns", headings.len().to_string())>
                    {table_head(None, &headings, None)}
                    <tbody>{rows}</tbody>
                </table>
            </div>
            <p class="muted">"Arguments are aligned and marked by the corrected scorer."</p>
            <div class="two-replies">{(0..columns.len()).map(reply).collect_view()}</div>
        </section>
        <CorrectReference data index replies=texts.clone() is_open=is_suspect />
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
