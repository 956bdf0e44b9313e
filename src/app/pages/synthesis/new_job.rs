//! The settings of a new job, with its cost before it starts.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::host::browser;
use ptool_studio::language::{capitalised, pluralized, with_commas};
use ptool_studio::model::{Usage, cost_text};
use ptool_studio::probe::ActionShares;
use ptool_studio::synthesis::{
    Cap, Cue, Goal, JobForm, PROMPT_BUDGET_TOKENS, Plan, Preset, Project, ProjectEstimate, Stage,
    Topic,
};

use super::action_shares::ShareFields;
use super::definitions::{OwnTools, OwnToolsForm};
use crate::components::{
    ConnectButton, Radio, TextField, alert, definition_list, text_input, warning,
};
use crate::state::studio;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Names,
    Dataset,
    Definitions,
}

#[component]
pub fn NewJob() -> impl IntoView {
    let studio = studio();
    let form = RwSignal::new(JobForm::from(Preset::Tiny.plan()));
    let start = RwSignal::new(Start::Names);
    let own_tools = OwnTools::new();
    let [verifier, request_cap, token_cap] = std::array::from_fn(|_| RwSignal::new(String::new()));
    let shares = ShareFields::new(ActionShares::default());
    let given = Memo::new(move |_| match start.get() {
        Start::Names => Ok(None),
        Start::Dataset => match studio.library.dataset() {
            Some(dataset) => Ok(Some(Topic::of_dataset(&dataset))),
            None => Err("No dataset is open.".to_owned()),
        },
        Start::Definitions => own_tools.topic().map(|it| Some(vec![it])),
    });
    let job = Memo::new(move |_| {
        let plan = form.read().read(given.get()?)?;
        let mut cap = Cap::read(&request_cap.read(), &token_cap.read())?;
        let usual = Cap::usual(ProjectEstimate::of(&plan).requests());
        if cap.requests.is_none() {
            cap = Cap {
                tokens: cap.tokens,
                ..usual
            };
        }
        Ok((plan, cap, shares.read()?))
    });
    let field = move |label, part: fn(&mut JobForm) -> &mut String| {
        let value = Signal::derive(move || part(&mut form.get()).clone());
        view! { <TextField label value on_input=move |text| *part(&mut form.write()) = text /> }
    };
    let cue_field = move |cue: Cue| {
        let value = move || form.read().cues[cue as usize].clone();
        view! {
            <label class="field">
                <span>{capitalised(cue.key())}</span>
                <input inputmode="numeric" prop:value=value on:input=move |event| form.write().cues[cue as usize] = event_target_value(&event) />
                <small class="muted">{capitalised(cue.meaning())}</small>
            </label>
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
    let dataset_name = move || match studio.library.dataset() {
        Some(dataset) => dataset.summary.name.clone(),
        None => "the open dataset".to_owned(),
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
                <Show when=move || start.get() == Start::Names>
                    {field("Scenarios, divided by commas", |it| &mut it.scenarios)}
                    <div class="field-row">
                        {field("Platforms a scenario", |it| &mut it.platforms)}
                        {field("Groups a platform", |it| &mut it.groups)}
                        {field("APIs a group", |it| &mut it.apis)}
                    </div>
                </Show>
                <Show when=move || start.get() == Start::Definitions>
                    <OwnToolsForm own_tools />
                    <Show when=move || own_tools.wants_rivals.get()>
                        {field("Platforms, with yours", |it| &mut it.platforms)}
                    </Show>
                </Show>
                {move || Topic::scorer_warning(&given.get().ok()??).map(warning)}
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
                    {text_input("Model for verification", "The same", verifier)}
                    {text_input("Request cap", "1.5 × the estimate", request_cap)}
                    {text_input("Token cap", "None", token_cap)}
                </div>
                <p class="muted">
                    "The number of people is the product of the k. A rejected sample is replaced, for 3 more requests. No prompt is longer than "
                    {with_commas(PROMPT_BUDGET_TOKENS)}" tokens."
                </p>
                <fieldset>
                    <legend>"What decides the platform (shares)"</legend>
                    <div class="field-row cue-mix">{Cue::ALL.map(cue_field)}</div>
                </fieldset>
                {shares.view()}
            </section>
            <Cost job verifier />
        </div>
    }
}

#[component]
fn Cost(
    job: Memo<Result<(Plan, Cap, ActionShares), String>>,
    verifier: RwSignal<String>,
) -> impl IntoView {
    let studio = studio();
    let begin = move |stage: Option<Stage>, goal: Option<Goal>| {
        if let Ok((plan, cap, action_shares)) = job.get() {
            let verifier = Some(verifier.read().trim().to_owned()).filter(|it| !it.is_empty());
            let project = Project {
                cap,
                verifier,
                action_shares,
                ..Project::new(browser::unique_id().into(), browser::now(), plan)
            };
            spawn_local(studio.start_project(project, stage, goal));
        }
    };
    let figures = move || match job.get() {
        Ok((plan, cap, _)) => {
            let estimate = ProjectEstimate::of(&plan);
            let (prompt, reply) = (estimate.prompt_tokens, estimate.reply_tokens);
            let requests = cap.requests.unwrap_or(0) as usize;
            let mut rows = vec![
                ("People", with_commas(plan.people())),
                ("Samples", with_commas(plan.samples())),
                ("Prompt tokens", format!("about {}", with_commas(prompt))),
                ("Reply tokens", format!("about {}", with_commas(reply))),
                ("Pauses after", pluralized(requests, "request")),
            ];
            if let Some(prices) = studio.connection.endpoint.get().and_then(|it| it.prices) {
                let cost = prices.cost(Usage::new(prompt, reply));
                rows.push(("Cost", format!("about {}", cost_text(cost))));
            }
            view! {
                <p class="headline">"About "{pluralized(estimate.requests(), "request")}</p>
                {definition_list("figures", rows)}
            }
            .into_any()
        }
        Err(message) => alert(message).into_any(),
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
