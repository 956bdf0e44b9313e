//! A table, a figure and a report to take away, as `ptool report` writes them.

use leptos::prelude::*;
use ptool_studio::export::PageOptions;
use ptool_studio::render::TableFormat;
use ptool_studio::score::Metric;

use super::repeats::RepeatsCard;
use super::viewing::viewing;
use crate::components::{Checkbox, action, menu_option};
use crate::state::{OpenRun, studio};

#[component]
pub fn ForAPaper(runs: Memo<Vec<OpenRun>>) -> impl IntoView {
    let (notices, viewing) = (studio().notices, viewing());
    let results = Memo::new_with_compare(move |_| viewing.results(&runs.read()), |_, _| true);
    let picked = RwSignal::new(None::<Vec<Metric>>);
    let metrics = Memo::new(move |_| {
        picked
            .get()
            .unwrap_or_else(|| results.read().usual_metrics())
    });
    let table = Memo::new(move |_| results.read().table(&metrics.read()));
    let drawn = RwSignal::new(Metric::Overall);
    let figure = move || results.read().figure(drawn.get());
    let [has_failures, are_repeats] = [false; 2].map(RwSignal::new);
    let save = move |name: &str, text: String| notices.save(name, Ok(text.into()));

    let column = move |own: Metric| {
        let toggle = move |_| {
            let after = Metric::ALL
                .into_iter()
                .filter(|it| metrics.read().contains(it) != (*it == own));
            picked.set(Some(after.collect()));
        };
        view! {
            <label class="check">
                <input type="checkbox" prop:checked=move || metrics.read().contains(&own) disabled=move || *metrics.read() == [own] on:change=toggle />
                <span>{own.label()}</span>
            </label>
        }
    };
    let save_table = move |format: TableFormat| {
        action(format.label(), move || {
            save(
                &format!("table.{}", format.extension()),
                table.read().write(format),
            )
        })
    };
    let draw = move |event| {
        Metric::ALL
            .into_iter()
            .filter(|it| it.key() == event_target_value(&event))
            .for_each(|it| drawn.set(it))
    };
    let save_report = move |_| {
        let options = PageOptions {
            has_failures: has_failures.get(),
            are_repeats: are_repeats.get(),
        };
        save("report.html", results.read().page(&metrics.read(), options));
    };
    view! {
        <section class="card" aria-label="Table for a paper">
            <div class="spread">
                <h2>"Table"</h2>
                <div class="actions">{TableFormat::ALL.map(save_table)}</div>
            </div>
            <div class="choices" role="group" aria-label="Columns">{Metric::ALL.map(column)}</div>
            <div class="scrolls paper-table" tabindex="0" role="group" aria-label="Preview" inner_html=move || table.read().html()></div>
        </section>
        <div class="paired">
            <section class="card" aria-label="Figure">
                <div class="spread">
                    <h2>"Figure"</h2>
                    <div class="actions">
                        <select aria-label="Metric" on:change=draw>
                            {Metric::ALL.map(|it| menu_option(it.key(), it.label(), move || drawn.get() == it))}
                        </select>
                        {action("SVG", move || save("figure.svg", figure()))}
                    </div>
                </div>
                <div class="paper-figure" inner_html=figure></div>
            </section>
            <section class="card" aria-label="Report">
                <div class="spread">
                    <h2>"Report"</h2>
                    <button class="primary" on:click=save_report>"Export the report"</button>
                </div>
                <p>"One HTML file that needs no network: the table, the figure, the grid, comparisons, probes, method and settings."</p>
                <Checkbox label="Include examples of failures. They quote the data, which may not be yours to share." is_on=has_failures />
                <Checkbox label="These runs are repeats of one model" is_on=are_repeats />
            </section>
        </div>
        <Show when=move || are_repeats.get()>
            <RepeatsCard runs />
        </Show>
    }
}
