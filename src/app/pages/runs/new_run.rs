//! Setting up a run. The cost is shown before anything is sent.

use leptos::prelude::*;
use ptool_studio::evaluate::{Estimate, Source, Template};
use ptool_studio::wording::{counted, grouped};

use super::all_runs_link;
use super::prompt_choice::PromptChoice;
use crate::components::FilterBar;
use crate::pages::dataset_line;
use crate::state::{Data, Dialog, studio};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    All,
    Filtered,
    First,
}

#[component]
pub fn NewRun(data: Data) -> impl IntoView {
    let studio = studio();
    let endpoint = studio.connection.endpoint;
    let filter = studio.navigation.watch(|route| route.filter.clone());
    let extent = RwSignal::new(if filter.read_untracked().is_empty() {
        Extent::All
    } else {
        Extent::Filtered
    });
    let first = RwSignal::new("10".to_owned());
    let total = data.read_value().samples.len();
    let samples = Memo::new(move |_| match extent.get() {
        Extent::All => (0..total).collect(),
        Extent::Filtered => filter.read().apply(&data.read_value()),
        Extent::First => (0..total)
            .take(first.read().trim().parse().unwrap_or(0))
            .collect(),
    });
    let template = RwSignal::new(Some(Template::default()));
    let estimate = Memo::new(move |_| {
        Some(
            template
                .read()
                .as_ref()?
                .estimate(&data.read_value(), &samples.read()),
        )
    });

    let obstacle = move || match () {
        () if endpoint.read().is_none() => Some("Set up a model first."),
        () if samples.read().is_empty() => Some("Choose at least one sample."),
        () if template.read().is_none() => Some("Load the official prompt, or choose another."),
        () => None,
    };
    let start = move |_| {
        if let Some((endpoint, template)) = endpoint.get().zip(template.get()) {
            let name = endpoint.model.clone();
            let needs_key = studio.connection.key_for(&endpoint.base_url).is_some();
            let source = Source::Live {
                endpoint,
                template,
                needs_key,
            };
            studio.start_run(&data.get_value(), name, samples.get(), source);
        }
    };
    let choice = move |value: Extent, label: String| {
        view! {
            <label class="check">
                <input type="radio" name="extent" prop:checked=move || extent.get() == value on:change=move |_| extent.set(value) />
                {label}
            </label>
        }
    };
    view! {
        <header class="page-heading">
            <div>
                <a class="back" href=all_runs_link()>"All runs"</a>
                <h1>"New run"</h1>
                <p class="muted">{dataset_line(data)}</p>
            </div>
        </header>
        <div class="new-run">
            <div class="stack">
                <ModelChoice />
                <section class="card">
                    <h2>"Samples"</h2>
                    <div class="choices" role="radiogroup" aria-label="Samples">
                        {choice(Extent::All, format!("All {}", grouped(total)))}
                        {choice(Extent::Filtered, "The filtered ones".to_owned())}
                        <span class="actions">
                            {choice(Extent::First, "The first".to_owned())}
                            <input
                                type="number"
                                min="1"
                                aria-label="Number of samples"
                                bind:value=first
                                on:input=move |_| extent.set(Extent::First)
                            />
                        </span>
                    </div>
                    <Show when=move || extent.get() == Extent::Filtered><FilterBar data /></Show>
                </section>
                <PromptChoice data samples template />
            </div>
            <section class="card estimate" aria-label="Estimate">
                <h2>"Before you start"</h2>
                {move || estimate.get().map(estimate_view)}
                <button class="primary" disabled=move || obstacle().is_some() on:click=start>"Start run"</button>
                <p class="muted">{move || obstacle().unwrap_or("Each reply is saved as it arrives. You can pause at any time.")}</p>
            </section>
        </div>
    }
}

#[component]
fn ModelChoice() -> impl IntoView {
    let studio = studio();
    let endpoint = studio.connection.endpoint;
    let description = move || match endpoint.get() {
        Some(it) => {
            let key = if studio.connection.key.read().is_some() {
                "with a key"
            } else {
                "with no key"
            };
            let about = format!(
                " at {}, {key}, {} at a time",
                it.base_url,
                counted(it.concurrency, "request")
            );
            view! { <strong>{it.model}</strong><span class="muted">{about}</span> }.into_any()
        }
        None => "Any OpenAI-compatible server will do, hosted or on this machine.".into_any(),
    };
    view! {
        <section class="card">
            <h2>"Model"</h2>
            <div class="spread">
                <p>{description}</p>
                <button on:click=move |_| studio.dialog.set(Some(Dialog::Endpoint))>
                    {move || if endpoint.read().is_some() { "Change" } else { "Set up a model" }}
                </button>
            </div>
        </section>
    }
}

fn estimate_view(estimate: Estimate) -> impl IntoView {
    let row =
        |name: &'static str, value: String| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    view! {
        <p class="headline">{counted(estimate.requests, "request")}</p>
        <dl class="figures">
            {row("Prompt tokens", format!("≈ {}", grouped(estimate.prompt_tokens)))}
            {row("Longest prompt", format!("≈ {}", grouped(estimate.longest_prompt_tokens)))}
            {row("Reply tokens", format!("≈ {}", grouped(estimate.reply_tokens)))}
        </dl>
        <p class="muted">"At four characters a token. Reasoning and retries come on top."</p>
    }
}
