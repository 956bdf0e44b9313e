//! The tree as an indented list, for narrow screens.

use leptos::html;
use leptos::prelude::*;
use ptool_studio::tree::Emphasis;

use super::TreeState;
use crate::components::scroll_into;

#[component]
pub fn Outline(state: TreeState, name: &'static str) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let (id, list) = (format!("node-{}", state.selected.get()), list.get());
        // An overlay's notes change the heights of the rows, once they are drawn.
        state.overlay.track();
        request_animation_frame(move || list.iter().for_each(|list| scroll_into(list, &id)));
    });
    let rows = move || Vec::from_iter(state.drawing.read().shown().map(|(node, _)| node));
    let row = move |index: usize| {
        let tree = state.tree.read_value();
        let node = &tree.nodes[index];
        let note = Memo::new(move |_| state.overlay.read().note(index).clone());
        let has_children = !node.children.is_empty();
        view! {
            <div
                id=format!("node-{index}")
                class=node.subject.hue()
                class:strong=move || note.read().emphasis == Emphasis::Strong
                role="treeitem"
                aria-description=move || note.get().text
                aria-expanded=move || {
                    has_children.then(|| state.expanded.read().is_open(index).to_string())
                }
                aria-selected=move || (state.selected.get() == index).to_string()
                style=("--depth", node.depth.to_string())
                on:click=move |_| state.click(index, true)
            >
                <span>{node.label.clone()}</span>
                <span class="muted" aria-hidden="true">
                    {move || note.get().text}
                </span>
            </div>
        }
        .attr("aria-level", node.depth + 1)
    };
    view! {
        <div
            class="tree-outline"
            role="tree"
            aria-label=name
            tabindex="0"
            aria-activedescendant=move || state.active_descendant()
            node_ref=list
            on:keydown=move |event| state.press(&event)
        >
            <For each=rows key=|node| *node children=row />
        </div>
    }
}
