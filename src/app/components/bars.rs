//! A bar chart whose bars can be links.

use leptos::prelude::*;
use ptool_studio::wording::grouped;

pub struct Bar {
    pub label: String,
    pub count: usize,
    pub href: Option<Signal<String>>,
    pub is_chosen: bool,
}

#[component]
pub fn Bars(bars: Vec<Bar>) -> impl IntoView {
    let longest = bars.iter().map(|bar| bar.count).max().unwrap_or(0).max(1);
    let row = move |bar: Bar| {
        let share = format!("{:.1}%", 100.0 * bar.count as f64 / longest as f64);
        view! {
            <li>
                <a
                    href=move || bar.href.map(|it| it.get())
                    title=bar.label.clone()
                    aria-current=bar.is_chosen.then_some("true")
                    class:nothing=bar.count == 0
                >
                    <span class="bar" style:width=share></span>
                    <span class="bar-label">{bar.label.clone()}</span>
                    " "
                    <span class="bar-count">{grouped(bar.count)}</span>
                </a>
            </li>
        }
    };
    view! { <ul class="bars">{bars.into_iter().map(row).collect_view()}</ul> }
}
