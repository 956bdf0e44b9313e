//! Tool signatures, each of which opens to its parameters.

use leptos::prelude::*;
use ptool_studio::call::Value;
use ptool_studio::dataset::{Answer, Parameter, Tool};

/// The tools that `answer` calls come first, opened.
#[component]
pub fn ToolList(
    mut tools: Vec<Tool>,
    #[prop(optional)] answer: Option<Answer>,
    #[prop(optional)] is_open: bool,
) -> impl IntoView {
    let is_offered = |tool: &Tool| {
        answer
            .as_ref()
            .is_some_and(|it| tool.is_offered_by(&it.platform))
    };
    let is_called = |tool: &Tool| {
        is_offered(tool)
            && answer
                .iter()
                .flat_map(|it| &it.calls)
                .any(|it| it.function == tool.name)
    };
    tools.sort_by_key(|tool| (!is_called(tool), !is_offered(tool)));
    view! {
        <section class="card">
            <h3>"Tools "<span class="muted">{tools.len()}</span></h3>
            {tools.iter().map(|it| signature(it, is_open || is_called(it))).collect_view()}
        </section>
    }
}

fn signature(tool: &Tool, is_open: bool) -> impl IntoView + use<> {
    let parameters = tool.signature().split_off(tool.name.len());
    view! {
        <details class="tool" prop:open=is_open>
            <summary>
                {tool
                    .platform
                    .clone()
                    .map(|name| {
                        view! {
                            <span class="chip platform">{name}</span>
                            " "
                        }
                    })} <code>
                    <strong>{tool.name.clone()}</strong>
                    <span class="muted">{parameters}</span>
                </code>
            </summary>
            <p>{tool.description.clone()}</p>
            <dl class="fields">{tool.parameters.iter().map(parameter).collect_view()}</dl>
        </details>
    }
}

fn parameter(parameter: &Parameter) -> impl IntoView + use<> {
    let choices: Vec<String> = parameter.choices.iter().map(Value::to_plain_text).collect();
    let need = if parameter.required {
        "required"
    } else {
        "optional"
    };
    view! {
        <div>
            <dt>
                <code>{parameter.name.clone()}</code>
            </dt>
            <dd>
                {parameter.description.clone()}
                {(!choices.is_empty()).then(|| format!(" One of: {}.", choices.join(", ")))} " "
                <span class="muted">{format!("{}, {need}", parameter.type_label())}</span>
            </dd>
        </div>
    }
}
