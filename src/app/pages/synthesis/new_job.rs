//! The settings of a new job, with its cost before it starts.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser::{self, picked_files};
use ptool_studio::model::Usage;
use ptool_studio::synthesis::{
    Cap, Goal, JobForm, PROMPT_BUDGET_TOKENS, Plan, Preset, Project, ProjectEstimate, Stage, Topic,
};
use ptool_studio::wording::{counted, grouped};

use crate::components::{ConnectButton, Radio, TextField};
use crate::state::studio;
use ptool_studio::model::cost_text;

const MAX_DEFINITIONS_MEGABYTES: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Names,
    Dataset,
    Definitions,
}

#[derive(Clone, Copy)]
struct JobSettings {
    form: RwSignal<JobForm>,
    start: RwSignal<Start>,
    app_name: RwSignal<String>,
    definitions: RwSignal<String>,
    verifier: RwSignal<String>,
    request_cap: RwSignal<String>,
    token_cap: RwSignal<String>,
}

#[component]
pub fn NewJob() -> impl IntoView {
    let studio = studio();
    let settings = JobSettings {
        form: RwSignal::new(Preset::Tiny.plan().into()),
        start: RwSignal::new(Start::Names),
        app_name: RwSignal::new("MyApp".to_owned()),
        definitions: RwSignal::default(),
        verifier: RwSignal::default(),
        request_cap: RwSignal::default(),
        token_cap: RwSignal::default(),
    };
    let JobSettings { form, start, .. } = settings;
    let given = Memo::new(move |_| match start.get() {
        Start::Names => Ok(None),
        Start::Dataset => studio
            .library
            .dataset()
            .map(|it| Some(Topic::of_dataset(&it)))
            .ok_or("No dataset is open.".to_owned()),
        Start::Definitions if settings.definitions.read().trim().is_empty() => {
            Err("Paste or choose your function definitions.".to_owned())
        }
        Start::Definitions => {
            Topic::of_definitions(&settings.app_name.read(), &settings.definitions.read())
                .map(|it| Some(vec![it]))
        }
    });
    let job = Memo::new(move |_| {
        let plan = form.read().read(given.get()?)?;
        let mut cap = Cap::read(&settings.request_cap.read(), &settings.token_cap.read())?;
        cap.requests = cap
            .requests
            .or(Cap::usual(ProjectEstimate::of(&plan).requests()).requests);
        Ok((plan, cap))
    });
    let field = move |label, part: fn(&mut JobForm) -> &mut String| {
        view! {
            <TextField
                label
                value=Signal::derive(move || part(&mut form.get()).clone())
                on_input=move |text| *part(&mut form.write()) = text
            />
        }
    };
    let preset = move |preset: Preset| {
        let is_chosen = move || (*form.read() == preset.plan().into()).to_string();
        view! {
            <button aria-pressed=is_chosen on:click=move |_| form.set(preset.plan().into())>
                {preset.title()}
            </button>
        }
    };
    let dataset_name = move || {
        studio
            .library
            .dataset()
            .map_or("the open dataset".to_owned(), |it| it.summary.name.clone())
    };
    view! {
        <div class="new-run">
            <section class="card" aria-label="New job">
                <div class="spread">
                    <h2>"New job"</h2>
                    <div class="segmented" role="group" aria-label="Preset">
                        {Preset::ALL.map(preset)}
                    </div>
                </div>
                <div class="choices" role="radiogroup" aria-label="Start from">
                    <Radio group="start" chosen=start value=Start::Names>
                        "From scenario names"
                    </Radio>
                    <Radio group="start" chosen=start value=Start::Dataset>
                        "From the tools of "
                        {dataset_name}
                    </Radio>
                    <Radio group="start" chosen=start value=Start::Definitions>
                        "From my function definitions"
                    </Radio>
                </div>
                <Show when=move || {
                    start.get() == Start::Names
                }>
                    {field("Scenarios, divided by commas", |it| &mut it.scenarios)}
                    <div class="field-row">
                        {field("Platforms a scenario", |it| &mut it.platforms)}
                        {field("Groups a platform", |it| &mut it.groups)}
                        {field("APIs a group", |it| &mut it.apis)}
                    </div>
                </Show>
                <Show when=move || start.get() == Start::Definitions>
                    <Definitions settings />
                </Show>
                <div class="field-row">
                    {field("k for each layer", |it| &mut it.layers)}
                    {field("History items", |it| &mut it.history_items)}
                    {field("Queries a person", |it| &mut it.queries)}
                </div>
                <div class="field-row">
                    {field("Held-out people", |it| &mut it.held_out)}
                    {field("Test share (%)", |it| &mut it.test_percent)}
                    {field("Seed", |it| &mut it.seed)}
                </div>
                <div class="field-row">
                    {field("Language", |it| &mut it.language)}
                    <TextField
                        label="Model for verification"
                        placeholder="The same"
                        value=settings.verifier
                        on_input=move |it| settings.verifier.set(it)
                    />
                    <TextField
                        label="Request cap"
                        placeholder="1.5 × the estimate"
                        value=settings.request_cap
                        on_input=move |it| settings.request_cap.set(it)
                    />
                    <TextField
                        label="Token cap"
                        placeholder="None"
                        value=settings.token_cap
                        on_input=move |it| settings.token_cap.set(it)
                    />
                </div>
                <p class="muted">
                    "The number of people is the product of the k. No prompt is longer than "
                    {grouped(PROMPT_BUDGET_TOKENS)}" tokens."
                </p>
            </section>
            <Cost job verifier=settings.verifier />
        </div>
    }
}

#[component]
fn Definitions(settings: JobSettings) -> impl IntoView {
    let notices = studio().notices;
    let choose = move |event| {
        let Some(file) = picked_files(&event_target(&event)).pop() else {
            return;
        };
        spawn_local(async move {
            match file.text(MAX_DEFINITIONS_MEGABYTES).await {
                Ok(text) => _ = settings.definitions.try_set(text),
                Err(error) => notices.warn(format!("{error}.")),
            }
        });
    };
    view! {
        <div class="inline-form">
            <TextField
                label="Name of your app"
                value=settings.app_name
                on_input=move |it| settings.app_name.set(it)
            />
            <label class="button">
                "Choose a file" <input class="visually-hidden" type="file" on:change=choose />
            </label>
        </div>
        <label class="field">
            <span>"OpenAI tools JSON, or an MCP tools list"</span>
            <textarea rows="7" spellcheck="false" bind:value=settings.definitions></textarea>
        </label>
        {move || {
            let warning = Topic::partial_list_warning(&settings.definitions.read())?;
            Some(view! { <p class="callout warning">{warning}</p> })
        }}
    }
}

#[component]
fn Cost(job: Memo<Result<(Plan, Cap), String>>, verifier: RwSignal<String>) -> impl IntoView {
    let studio = studio();
    let begin = move |stage: Option<Stage>, goal: Option<Goal>| {
        if let Ok((plan, cap)) = job.get() {
            let verifier = Some(verifier.read().trim().to_owned()).filter(|it| !it.is_empty());
            let project = Project {
                cap,
                verifier,
                ..Project::new(browser::unique_id().into(), browser::now(), plan)
            };
            spawn_local(studio.start_project(project, stage, goal));
        }
    };
    let figures = move || match job.get() {
        Ok((plan, cap)) => {
            let estimate = ProjectEstimate::of(&plan);
            let rows = [
                ("People", grouped(plan.people())),
                ("Queries", grouped(plan.samples())),
                (
                    "Prompt tokens",
                    format!("about {}", grouped(estimate.prompt_tokens)),
                ),
                (
                    "Reply tokens",
                    format!("about {}", grouped(estimate.reply_tokens)),
                ),
                (
                    "Pauses after",
                    counted(cap.requests.unwrap_or(0) as usize, "request"),
                ),
            ];
            let prices = studio.connection.endpoint.get().and_then(|it| it.prices);
            let cost = prices.map(|it| {
                (
                    "Cost",
                    format!(
                        "about {}",
                        cost_text(
                            it.cost(Usage::new(estimate.prompt_tokens, estimate.reply_tokens))
                        )
                    ),
                )
            });
            let rows = rows.into_iter().chain(cost);
            view! {
                <p class="headline">"About "{counted(estimate.requests(), "request")}</p>
                <dl class="figures">
                    {rows
                        .map(|(name, value)| {
                            view! {
                                <div>
                                    <dt>{name}</dt>
                                    <dd>{value}</dd>
                                </div>
                            }
                        })
                        .collect_view()}
                </dl>
            }
            .into_any()
        }
        Err(message) => view! {
            <p class="callout warning" role="alert">
                {message}
            </p>
        }
        .into_any(),
    };
    let is_unsound = move || job.read().is_err();
    let start_button = move || match studio.connection.endpoint.get() {
        Some(endpoint) => view! {
            <p class="muted">
                "With "{endpoint.model}" at "{endpoint.base_url.host().to_owned()}"."
            </p>
            <button
                class="primary"
                disabled=is_unsound
                on:click=move |_| begin(None, Some(Goal::Through(Stage::Splits)))
            >
                "Run all stages"
            </button>
        }
        .into_any(),
        None => view! { <ConnectButton /> }.into_any(),
    };
    view! {
        <aside class="card estimate" aria-label="Estimate">
            {figures}
            {start_button}
            <button disabled=is_unsound on:click=move |_| begin(Some(Stage::Apis), None)>
                "Go stage by stage"
            </button>
        </aside>
    }
}
