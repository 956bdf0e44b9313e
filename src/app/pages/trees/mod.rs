//! `#/api-tree` and `#/feature-tree`, which link to each other.

mod api;
mod clustering;
mod details;
mod feature;
mod panel;
mod walkthrough;

use leptos::prelude::*;
use ptool_studio::route::{Page, Route};
use ptool_studio::tree::{Catalogue, Node, ParameterUsage, Tree, api_tree, feature_tree};

pub use api::ApiTree;
pub use feature::FeatureTree;

use super::dataset_line;
use crate::state::{Data, studio};

/// Both trees of a dataset, and what they were made from.
#[derive(Clone, Copy)]
struct Trees {
    data: Data,
    catalogue: StoredValue<Catalogue>,
    usage: StoredValue<ParameterUsage>,
    apis: StoredValue<Tree>,
    features: StoredValue<Tree>,
}

impl Trees {
    fn new(data: Data) -> Self {
        let dataset = data.read_value();
        let (catalogue, usage) = (Catalogue::new(&dataset), ParameterUsage::new(&dataset));
        Self {
            data,
            apis: StoredValue::new(api_tree(&dataset, &catalogue)),
            features: StoredValue::new(feature_tree(&dataset, &catalogue, &usage)),
            catalogue: StoredValue::new(catalogue),
            usage: StoredValue::new(usage),
        }
    }

    fn route(self, page: Page) -> Route {
        Route::to_dataset(&self.data.read_value().summary.id, page)
    }

    /// A link to the node with the most samples among those that `is_wanted` accepts.
    fn link(self, page: Page, label: String, is_wanted: impl Fn(&Node) -> bool) -> AnyView {
        let tree = if page == Page::ApiTree {
            self.apis
        } else {
            self.features
        }
        .read_value();
        match tree
            .nodes
            .iter()
            .rev()
            .filter(|it| is_wanted(it))
            .max_by_key(|it| it.samples.len())
        {
            Some(node) => {
                let route = Route {
                    node: Some(node.id.clone()),
                    ..self.route(page)
                };
                view! { <a href=route.to_hash()>{label}</a> }.into_any()
            }
            None => label.into_any(),
        }
    }

    /// The user whom the route names.
    fn chosen_user(self) -> Memo<Option<usize>> {
        studio().navigation.watch(move |route| {
            self.data
                .read_value()
                .users
                .iter()
                .position(|it| Some(&it.name) == route.person.as_ref())
        })
    }

    /// What an export says under its title.
    fn caption(self, tree: StoredValue<Tree>, overlay: &str) -> String {
        let derived = if tree.read_value().is_derived {
            " Derived from its records."
        } else {
            ""
        };
        format!("{}.{derived} {overlay}", dataset_line(self.data))
    }
}

#[component]
fn Heading(
    data: Data,
    title: &'static str,
    tree: StoredValue<Tree>,
    children: Children,
) -> impl IntoView {
    view! {
        <header class="page-heading">
            <div>
                <h1>
                    {title}" "
                    {tree
                        .read_value()
                        .is_derived
                        .then(|| view! { <span class="source">"derived"</span> })}
                </h1>
                <p class="muted">{dataset_line(data)}</p>
            </div>
            <div class="actions">{children()}</div>
        </header>
    }
}

/// Options for each user, whose values are `prefix` and the name.
fn user_options(data: Data, prefix: &'static str, chosen: Memo<Option<usize>>) -> impl IntoView {
    let dataset = data.read_value();
    let options = dataset.users.iter().enumerate().map(|(index, user)| {
        view! {
            <option
                value=format!("{prefix}{}", user.name)
                prop:selected=move || chosen.get() == Some(index)
            >
                {user.name.clone()}
            </option>
        }
    });
    options.collect_view()
}
