//! Correcting references, and the list of those corrections.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::{Correction, Revision};
use ptool_studio::evaluation::{acceptable_values, typed_reference};
use ptool_studio::export::{dataset_json, file_name};
use ptool_studio::language::{pluralized, shortened};

use crate::components::{
    Alert, ExportMenu, Fold, action, after_paint, muted, quiet_button, text_area,
};
use crate::state::{Data, OpenRevision, studio};

const MAX_OFFERS: usize = 20;

/// The page is drawn anew for another revision, and the reader stays where they were.
fn change(open: OpenRevision, change: impl FnOnce(&mut Revision) + 'static) {
    let top = window().scroll_y().unwrap_or(0.0);
    spawn_local(async move {
        open.change(change).await;
        after_paint(move || after_paint(move || window().scroll_to_with_x_and_y(0.0, top)));
    });
}

/// Says which revision the figures below are on. Nothing while there is none.
#[component]
pub fn RevisionBar(
    revision: Revision,
    is_unrevised: bool,
    shows_changes: RwSignal<bool>,
) -> impl IntoView {
    let (studio, open) = (studio(), expect_context::<OpenRevision>());
    let count = Some(revision.corrections.len()).filter(|it| *it > 0)?;
    let (name, revision, fold) = (revision.name(), StoredValue::new(revision), Fold::new(50));
    let (state, other) = match is_unrevised {
        true => (
            "These figures are on the original dataset.".to_owned(),
            format!("Show {name}"),
        ),
        false => (
            format!("These figures are on {name}."),
            "Show the original".to_owned(),
        ),
    };
    let item = move |(place, own): (usize, &Correction)| {
        let (correction, about) = (
            own.clone(),
            format!(
                "Sample {}: {}",
                own.sample + 1,
                shortened(&own.description, 200)
            ),
        );
        let undo = move || {
            let correction = correction.clone();
            change(open, move |it| it.undo(&correction));
        };
        view! { <li class="spread"><p>{about}</p>{revision.read_value().can_undo(place).then(|| quiet_button("Undo", undo))}</li> }
    };
    let items = move || {
        let revision = revision.read_value();
        let latest_first = Vec::from_iter(revision.corrections.iter().enumerate().rev());
        fold.first(&latest_first)
            .iter()
            .copied()
            .map(item)
            .collect_view()
    };
    let export = move || {
        let revised = revision
            .read_value()
            .applied_to(&open.original.read_value());
        studio.notices.save(
            &(file_name(&revised.summary.name) + ".json"),
            Ok(dataset_json(&revised, None).into()),
        );
    };
    Some(view! {
        <section class="callout revision" aria-label="Revision">
            <div class="spread">
                <p><strong role="status">{state}</strong>" The original stays as it came."</p>
                <div class="actions">
                    <button class="quiet" aria-expanded=move || shows_changes.get().to_string() on:click=move |_| shows_changes.set(!shows_changes.get())>
                        {pluralized(count, "change")}
                    </button>
                    <a class="button quiet" href=move || studio.navigation.link(|route| route.is_unrevised = !is_unrevised)>{other}</a>
                </div>
            </div>
            <Show when=move || shows_changes.get()>
                <ul class="changes">{items}</ul>
                <div class="actions">
                    {move || fold.button(count, "earlier change")}
                    {action("Export the revised dataset", export)}
                    <ExportMenu name="changes" table=move || revision.read_value().table(&open.original.read_value()) />
                </div>
            </Show>
        </section>
    })
}

/// Offers the values of `replies` that the reference does not accept, and a new reference.
#[component]
pub fn CorrectReference(
    data: Data,
    index: usize,
    replies: Vec<String>,
    #[prop(optional)] is_open: bool,
) -> impl IntoView {
    let (open, dataset) = (expect_context::<OpenRevision>(), data.read_value());
    let is_own = dataset.summary.id == open.original.read_value().summary.id;
    let sample =
        Some(&dataset.samples[index]).filter(|it| is_own && it.expected_action.is_call())?;
    let has_revision = open
        .current
        .read_untracked()
        .as_ref()
        .is_some_and(|it| !it.corrections.is_empty());
    if has_revision && studio().navigation.current().is_unrevised {
        return Some(muted("To correct this reference, show the revision first."));
    }
    let add = move |correction| change(open, |it| it.corrections.push(correction));
    let offers = acceptable_values(
        &dataset,
        index,
        &Vec::from_iter(replies.iter().map(String::as_str)),
    );
    let offers = offers.into_iter().take(MAX_OFFERS).map(|it| {
        let about = shortened(&it.description, 200);
        let label = format!("Accept: {about}");
        view! { <li class="spread"><p><code>{about}</code></p><button aria-label=label on:click=move |_| add(it.clone())>"Accept"</button></li> }
    });
    let (text, problem) = (RwSignal::new(sample.reference_reply()), RwSignal::new(None));
    let replace = move || {
        problem.set(
            typed_reference(&data.read_value(), index, &text.read())
                .map(add)
                .err(),
        )
    };
    let copy = replies.into_iter().next().filter(|it| !it.is_empty());
    let copy =
        copy.map(|reply| quiet_button("Start from the reply", move || text.set(reply.clone())));
    Some(view! {
        <details class="card" open=is_open>
            <summary>"Is the reference wrong?"</summary>
            <div class="stack correcting">
                <ul class="changes">{offers.collect_view()}</ul>
                {text_area("Reference", 3, text)}
                <Alert message=problem />
                <div class="actions">{action("Correct the reference", replace)}{copy}</div>
                <p class="muted">"A change makes a revision of the dataset. Every run is rescored with no new request, and you can undo it. The official scorer checks an integer only against the first accepted value, and lets no parameter be left out, so see the corrected one too."</p>
            </div>
        </details>
    }.into_any())
}
