//! Tables and charts that can be taken away.

use leptos::html;
use leptos::prelude::*;
use ptool_studio::export::file_name;
use ptool_studio::render::{Chart, Table, TableFormat};

use super::{Bar, Bars, quiet_button};
use crate::state::studio;

const BARS_AT_FIRST: usize = 10;

/// What the figures of a page rest on. Each of its exports says so.
#[derive(Clone, Copy)]
pub struct Basis(pub Signal<String>);

#[component]
pub fn ExportMenu(
    #[prop(into)] name: String,
    #[prop(into)] table: Callback<(), Table>,
    #[prop(optional, into)] svg: Option<Callback<(), String>>,
) -> impl IntoView {
    let (notices, menu) = (studio().notices, NodeRef::<html::Details>::new());
    let stem = StoredValue::new(file_name(&name.to_lowercase()));
    let save = move |extension: &str, text: String| {
        let name = format!("{}.{extension}", stem.read_value());
        notices.save(&name, Ok(text.into()));
        menu.get().inspect(|it| it.set_open(false));
    };
    let picture = svg.map(|svg| quiet_button("SVG", move || save("svg", svg.run(()))));
    let basis = use_context::<Basis>();
    let captioned = move || match (table.run(()), basis) {
        (table, Some(basis)) if table.caption.is_empty() => Table {
            caption: basis.0.get(),
            ..table
        },
        (table, _) => table,
    };
    let tables = TableFormat::ALL.map(|format| {
        let export = move || save(format.extension(), captioned().write(format));
        quiet_button(format.label(), export)
    });
    view! {
        <details class="export-menu" node_ref=menu>
            <summary aria-label=format!("Export {name}")>"Export"</summary>
            <div>{picture}{tables}</div>
        </details>
    }
}

/// `caption` says in an exported picture what the chart is of.
#[component]
pub fn ChartCard(
    title: &'static str,
    #[prop(into)] caption: Signal<String>,
    bars: impl Fn() -> Vec<Bar> + Send + Sync + 'static,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    chart_card(title, caption, Callback::new(move |()| bars()), children)
}

/// Not generic, so that the download holds it once.
fn chart_card(
    title: &'static str,
    caption: Signal<String>,
    bars: Callback<(), Vec<Bar>>,
    children: Option<Children>,
) -> impl IntoView {
    let shows_all = RwSignal::new(false);
    let chart = move || Chart(bars.run(()).into_iter().map(|it| it.measure).collect());
    let shown = move || {
        let mut bars = bars.run(());
        let count = bars.len();
        let is_cut = count > BARS_AT_FIRST && !shows_all.get();
        bars.truncate(if is_cut { BARS_AT_FIRST } else { count });
        let show_all = is_cut.then(|| {
            view! {
                <button class="link muted" on:click=move |_| shows_all.set(true)>
                    {format!("Show all {count}")}
                </button>
            }
        });
        (view! { <Bars bars /> }, show_all)
    };
    view! {
        <section class="card chart" aria-label=title>
            <div class="spread">
                <h2>{title}</h2>
                <ExportMenu
                    name=title
                    table=move || Table { caption: caption.get(), ..chart().table(title) }
                    svg=move || chart().svg(title, &caption.read())
                />
            </div>
            {shown}
            {children.map(|it| it())}
        </section>
    }
}
