//! Building, laying out and drawing trees.

use std::collections::BTreeSet;

use proptest::prelude::*;
use ptool_studio::dataset::{Dataset, Subset};
use ptool_studio::run::Reply;
use ptool_studio::tree::*;
use serde_json::{Value as Json, json};

use crate::demo::demo;
use crate::support::{assert_contains, dataset, evaluation, record, record_with, scored, seeded};

fn trees(dataset: &Dataset) -> [Tree; 2] {
    let catalogue = Catalogue::new(dataset, &dataset.all_samples());
    [
        api_tree(dataset, &catalogue),
        feature_tree(
            dataset,
            &catalogue,
            &ParameterUsage::new(dataset, &dataset.all_samples()),
        ),
    ]
}

/// The ids of the nodes that have no children.
fn tips(tree: &Tree) -> Vec<&str> {
    tree.nodes
        .iter()
        .filter(|it| it.children.is_empty())
        .map(|it| it.id.as_str())
        .collect()
}

fn shop() -> Dataset {
    dataset([record_with(json!({
        "user_profile": { "email": "a@example.com", "pet": { "kind": "newt" } },
        "platforms": { "P": { "price": "low" } },
        "tools": [{ "name": "addCartItem" }, { "name": "viewCart" }, { "name": "sing" }],
        "answer": ["P", [{ "addCartItem": { "contact": ["a@example.com"], "colour": ["red"] } }]],
        "profile_params": ["contact", "colour"],
    }))])
}

#[test]
fn both_trees_are_derived_from_records() {
    let [apis, features] = trees(&shop());
    assert!(apis.is_derived && features.is_derived);
    assert_eq!(
        tips(&apis),
        [
            "Cart, item/P/Cart/addCartItem",
            "Cart, item/P/Cart/viewCart",
            "Cart, item/P/Other/sing"
        ]
    );
    assert_eq!(
        tips(&features),
        [
            "Basic features/Contact/email/addCartItem · contact",
            "Basic features/Other/pet/kind",
            "Implicit features/Money/price/Cart, item · price",
            "Implicit features/Other/colour/addCartItem · colour",
        ]
    );
}

#[test]
fn records_of_unknown_shape_give_an_api_tree_from_their_answers() {
    let dataset = dataset([record_with(
        json!({ "user_profile": 1, "platforms": 2, "tools": 3 }),
    )]);
    let [apis, features] = trees(&dataset);
    assert_eq!(tips(&apis), ["Unnamed scenario/P/All functions/f"]);
    assert_eq!(features.nodes.len(), 1);
}

#[test]
fn the_demo_carries_its_trees_with_every_field_and_leaf_once() {
    let demo = demo();
    let [apis, features] = trees(&demo);
    assert!(!apis.is_derived && !features.is_derived);
    assert_eq!(tips(&apis).len(), 3 * 40);
    for (name, _) in demo.profile(&demo.samples[0]).unwrap().basic_features {
        assert_eq!(
            features.nodes.iter().filter(|it| it.label == name).count(),
            1,
            "{name}"
        );
        assert!(!values_across_users(&demo, &name).is_empty());
    }
    let leaves = features
        .nodes
        .iter()
        .filter(|it| it.depth == 3)
        .map(|it| &it.label);
    assert!(leaves.clone().count() >= 24);
    assert_eq!(leaves.clone().count(), BTreeSet::from_iter(leaves).len());
}

#[test]
fn every_nodes_filter_gives_exactly_its_samples_even_through_a_link() {
    let demo = demo();
    for node in trees(&demo).iter().flat_map(|tree| &tree.nodes) {
        let mut filter = node.filter(&demo);
        filter.subset = filter.subset.map(|it| Subset::from_key(&it.key()).unwrap());
        assert_eq!(filter.apply(&demo), node.samples, "{}", node.id);
    }
}

#[test]
fn overlays_count_only_what_they_say() {
    let dataset = dataset((0..3).map(record));
    let [apis, features] = trees(&dataset);
    let replies = [
        (0, Reply::from_text("P:[f(a=0)]")),
        (1, Reply::from_text("no")),
    ];
    let sheet = scored(&dataset, replies.into());
    assert_eq!(
        Overlay::accuracy(&apis, &evaluation(&dataset, &[&sheet]), 0)
            .note(0)
            .text,
        "33.33% · n=3"
    );
    assert_eq!(
        Overlay::user_activity(&apis, &dataset, 0).note(0).text,
        "3 in answers"
    );
    assert_eq!(
        Overlay::user_values(&features, &dataset, 0)
            .note(features.search("name")[0])
            .text,
        "Ada"
    );
}

#[test]
fn the_walkthroughs_go_up_and_down_a_level_at_a_time() {
    let [_, features] = trees(&demo());
    let sizes = |kind: Walkthrough| {
        Vec::from_iter(kind.steps(&features, 0).iter().map(|it| it.layer.len()))
    };
    assert_eq!(sizes(Walkthrough::Clustering)[1..], [24, 8, 1]);
    assert_eq!(sizes(Walkthrough::Assignment), [1, 8, 24]);
}

#[test]
fn keys_follow_the_tree_pattern() {
    let [apis, _] = trees(&shop());
    let mut expanded = ExpandedNodes::to_depth(&apis, 1);
    let keys = [
        "End",
        "ArrowRight",
        "ArrowRight",
        "Enter",
        "o",
        "ArrowUp",
        "ArrowLeft",
        "ArrowLeft",
        "ArrowDown",
        "Home",
    ];
    let visited = keys.iter().scan(0, |node, key| {
        *node = expanded.press(&apis, &Overlay::default(), *node, key)?;
        Some(apis.nodes[*node].label.as_str())
    });
    assert_eq!(
        Vec::from_iter(visited),
        [
            "Cart, item",
            "Cart, item",
            "P",
            "P",
            "Other",
            "Cart",
            "P",
            "P",
            "P",
            "APIs"
        ]
    );
}

#[test]
fn markup_in_a_label_stays_text() {
    let tree = Tree::new(
        Branch::new("<b x=\"\0\">&", Subject::Root, Vec::new()),
        false,
    );
    let (svg, _) = Drawing::new(&tree, ExpandedNodes::all(&tree), Overlay::default())
        .document(&tree, "<b>", "<b>");
    assert_contains(&svg, "&lt;b x=&quot; &quot;&gt;&amp;");
    assert!(!svg.contains("<b"));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let camera = Camera::default()
        .panned(10.0, 20.0)
        .zoomed(2.0, (110.0, 120.0));
    assert_eq!(
        (
            100.0 * camera.scale + camera.x,
            100.0 * camera.scale + camera.y
        ),
        (110.0, 120.0)
    );
}

fn any_branch() -> impl Strategy<Value = Branch> {
    let tip = Just(Branch::new("", Subject::ApiGroup, Vec::new()));
    tip.prop_recursive(5, 80, 5, |inner| {
        prop::collection::vec(inner, 0..5)
            .prop_map(|children| Branch::new("", Subject::ApiGroup, children))
    })
}

/// Records over few names, so that platforms, functions and fields recur in many combinations.
fn any_record() -> impl Strategy<Value = Json> {
    let functions = prop::collection::btree_set("(get|add)(Cart|Item|CartItem|)", 1..5);
    let fields = prop::collection::btree_map("email|home city|pet|pet food", "[a-c]{3}", 0..4);
    (prop::collection::btree_set("[PQR]", 1..3), functions, fields, "[xy]", "[a-c]{3}").prop_map(
        |(platforms, functions, fields, parameter, value)| {
            record_with(json!({
                "user_profile": fields,
                "platforms": Json::from_iter(platforms.iter().map(|it| (it, json!({ "price": it })))),
                "tools": Json::from_iter(functions.iter().map(|it| json!({ "name": it }))),
                "answer": [platforms.first(), [{ functions.first().unwrap(): { &parameter: [value] } }]],
                "profile_params": [parameter],
            }))
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nodes_never_overlap_and_parents_are_centred(root in any_branch(), closed: Vec<prop::sample::Index>) {
        let tree = Tree::new(root, false);
        let mut expanded = ExpandedNodes::all(&tree);
        closed.iter().take(3).for_each(|it| expanded.set(&tree, it.index(tree.nodes.len()), false));
        let layout = Layout::new(&tree, &expanded, |node| (20 + node * 37 % 200) as f64);
        let boxes: Vec<Rectangle> = layout.boxes.iter().flatten().copied().collect();
        prop_assert_eq!(boxes.len(), expanded.visible(&tree).len());
        for (index, a) in boxes.iter().enumerate() {
            for b in &boxes[..index] {
                prop_assert!(a.right() <= b.x || b.right() <= a.x || a.bottom() <= b.y || b.bottom() <= a.y);
            }
        }
        for (node, place) in tree.nodes.iter().zip(&layout.boxes) {
            if let Some((place, children)) = place.zip(layout.around(&node.children)) {
                prop_assert!((place.middle() - children.middle()).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn every_api_field_and_leaf_is_in_its_place_once(records in prop::collection::vec(any_record(), 1..6)) {
        let dataset = dataset(records);
        let [apis, features] = trees(&dataset);
        let count = |tree: &Tree, is_it: &dyn Fn(&Node) -> bool| tree.nodes.iter().filter(|it| is_it(it)).count();
        for sample in &dataset.samples {
            for platform in dataset.platforms(sample).unwrap() {
                for tool in dataset.tools(sample).unwrap() {
                    let place = format!("{}/{}/", dataset.scenarios[sample.scenario], platform.name);
                    prop_assert_eq!(count(&apis, &|it| it.depth == 4 && it.label == tool.name && it.id.starts_with(&place)), 1);
                }
            }
            for (name, _) in dataset.profile(sample).unwrap().basic_features {
                prop_assert_eq!(count(&features, &|it| it.label == name), 1);
            }
            let parameter = Subject::Parameter(ParameterKey {
                scenario: sample.scenario,
                function: sample.answer.calls[0].function.clone(),
                parameter: sample.profile_params[0].clone(),
            });
            let characteristic = Subject::Characteristic { scenario: sample.scenario, name: "price".to_owned() };
            for leaf in [parameter, characteristic] {
                let is_under_feature = |it: &Node| matches!(features.nodes[it.parent.unwrap()].subject, Subject::Feature(..));
                prop_assert_eq!(count(&features, &|it| it.subject == leaf && is_under_feature(it)), 1);
                prop_assert_eq!(count(&features, &|it| it.subject == leaf), 1);
            }
        }
    }
}

#[test]
fn a_large_tree_is_drawn_only_where_it_can_be_seen() {
    let tips =
        (0..4_000).map(|it| Branch::new(format!("tip {it}."), Subject::ApiGroup, Vec::new()));
    let tree = Tree::new(Branch::new("", Subject::Root, tips.collect()), false);
    let drawing = Drawing::new(&tree, ExpandedNodes::all(&tree), Overlay::default());
    let camera = Camera::default().showing(drawing.layout.boxes[3_000].unwrap(), (800.0, 600.0));
    let markup = drawing
        .markup(&tree, drawing.extent(camera, 600.0), None)
        .into_string();
    assert_contains(&markup, "tip 2999.");
    assert!(markup.matches("treeitem").count() < 100);
    assert_eq!(
        drawing.extent(
            Camera::fitting(drawing.layout.bounds, (800.0, 600.0)),
            600.0
        ),
        Extent::Silhouette
    );
}

#[test]
fn records_that_bring_their_own_tools_are_drawn_a_portion_at_a_time() {
    let own = |it: usize| {
        let (platform, function) = (format!("P{it}"), format!("f{it}"));
        record_with(
            json!({ "scenario": "one", "platforms": [platform], "tools": [{ "name": function }], "answer": [platform, [{ function: {} }]] }),
        )
    };
    assert_eq!(portions(&dataset((0..1_083).map(own))).len(), 1);
    let dataset = dataset((0..1_201).map(own));
    let portions = portions(&dataset);
    assert_eq!(portions.concat(), dataset.all_samples());
    let tree = api_tree(&dataset, &Catalogue::new(&dataset, &portions[1]));
    let apis = tree
        .nodes
        .iter()
        .filter(|it| matches!(it.subject, Subject::Api { .. }));
    assert_eq!(
        Vec::from_iter(apis.map(|it| it.samples.clone())),
        Vec::from_iter((50..100).map(|it| vec![it]))
    );
}

#[test]
fn a_slide_folds_what_would_not_be_readable_and_keeps_the_selected_branch() {
    for tree in trees(&demo()) {
        let whole = Drawing::new(&tree, ExpandedNodes::all(&tree), Overlay::default());
        let selected = tree.nodes.iter().rposition(|it| it.depth == 2).unwrap();
        let (svg, size) = whole.slide(&tree, selected, "Title", "Caption");
        let scale = svg
            .split("scale(")
            .nth(1)
            .unwrap()
            .split(')')
            .next()
            .unwrap();
        assert_eq!(size, (1280.0, 720.0));
        assert!(scale.parse::<f64>().unwrap() >= 1.0, "{scale}");
        assert_contains(&svg, &format!("id=\"node-{selected}\""));
        assert!(svg.matches("treeitem").count() > 15);
    }
}
