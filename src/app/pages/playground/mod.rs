//! `#/playground`: edit a profile and watch the tool call resolve.

mod answer_view;
mod call_card;
mod comparisons;
mod everyone;
mod feature_editor;
mod history_editor;
mod live;
mod people;
mod profile_card;
mod query_box;
mod standings;
mod state;
mod ties;
mod your_turn;

use leptos::html;
use leptos::prelude::*;

use crate::state::Data;
use state::PlaygroundState;

#[component]
pub fn Playground(data: Data) -> impl IntoView {
    let play = PlaygroundState::new(data);
    let board = NodeRef::<html::Div>::new();
    view! {
        <people::People play />
        <div class="board" node_ref=board>
            <query_box::QueryBox play />
            <Show
                when=move || !play.is_your_turn.get()
                fallback=move || view! { <your_turn::YourTurn play /> }
            >
                <call_card::CallCard play />
                <comparisons::Comparisons play />
            </Show>
            <profile_card::ProfileCard play />
            <history_editor::HistoryEditor play />
            <standings::Standings play />
            <ties::Lines play board />
        </div>
    }
}
