//! A drawing as SVG text, the same for the page and for exports.
//!
//! Colours are attributes, so that an export needs no style sheet; the page's overrides them by
//! class. All text from outside passes through `xml_text`.

use std::fmt::{self, Write};

use super::label::{self, FONT_SIZE, fitted};
use super::layout::NODE_HEIGHT;
use super::{Drawing, Emphasis, Extent, Rectangle, Tree};
use crate::language::xml_text;

const PADDING: f64 = 10.0;
const KNOB_RADIUS: f64 = 7.0;
const MAX_LABEL_WIDTH: f64 = 290.0;
const MAX_NOTE_WIDTH: f64 = 220.0;
pub const INK: &str = "#1c2230";
pub const MUTED: &str = "#586174";

pub struct Writer<'a> {
    pub tree: &'a Tree,
    pub drawing: &'a Drawing,
    pub earlier: Option<&'a Drawing>,
}

/// The stroke and the fill of a hue, as in the light theme.
fn colours(hue: &str) -> (&'static str, &'static str) {
    match hue {
        "ink" => (INK, "#e9ebf0"),
        "platform" => ("#006873", "#e6f2f3"),
        "basic" => ("#8f5200", "#fbf1e2"),
        "history" => ("#7338c2", "#f2ebfb"),
        _ => ("#8b94a6", "#ffffff"),
    }
}

fn note_width(text: &str) -> f64 {
    if text.is_empty() {
        0.0
    } else {
        label::width(text).min(MAX_NOTE_WIDTH) + PADDING
    }
}

pub fn node_width(label: &str, note: &str) -> f64 {
    let label = label::width(label).min(MAX_LABEL_WIDTH);
    (label + note_width(note) + 2.0 * PADDING + KNOB_RADIUS).ceil()
}

impl Writer<'_> {
    pub fn markup(&self, extent: Extent) -> String {
        let mut svg = String::new();
        // Writing to a string cannot fail.
        _ = self.write(&mut svg, extent);
        svg
    }

    fn write(&self, svg: &mut String, extent: Extent) -> fmt::Result {
        let (top, bottom) = match extent {
            Extent::Whole => (f64::MIN, f64::MAX),
            Extent::Window(top, bottom) => (top, bottom),
            Extent::Silhouette => return self.write_silhouette(svg),
        };
        let is_in_view = |area: Rectangle| area.y < bottom && area.bottom() > top;
        // A new node grows out of its nearest drawn ancestor, or else out of its first child.
        let origin = |node: usize| {
            let first_child = self.tree.nodes[node].children.first().copied();
            let mut relatives = self.tree.lineage(node).chain(first_child);
            relatives.find_map(|it| self.earlier?.place(it))
        };
        *svg += r#"<g aria-hidden="true" fill="none" stroke-width="1.25" stroke-opacity="0.55">"#;
        for (node, place) in self.drawing.shown() {
            let parent = self.tree.nodes[node].parent;
            let from = parent.and_then(|it| self.drawing.place(it));
            let Some(from) = from.filter(|it| is_in_view(it.union(place))) else {
                continue;
            };
            let hue = self.tree.nodes[node].subject.hue();
            let ((stroke, _), d) = (colours(hue), edge(from, place));
            write!(svg, r#"<path class="edge {hue}" stroke="{stroke}" d="{d}""#)?;
            if let Some((from, to)) = parent.and_then(origin).zip(origin(node)) {
                write!(svg, r#" style="--from:path('{}')""#, edge(from, to))?;
            }
            svg.push_str("/>");
        }
        write!(svg, r#"</g><g font-size="{FONT_SIZE}">"#)?;
        for (node, place) in self.drawing.shown().filter(|(_, place)| is_in_view(*place)) {
            self.write_item(svg, node, place)?;
            if let Some(from) = origin(node).filter(|it| (it.x, it.y) != (place.x, place.y)) {
                let opacity = u8::from(self.earlier.is_some_and(|it| it.place(node).is_some()));
                write!(
                    svg,
                    r#" style="--from:translate({}px,{}px);--opacity:{opacity}""#,
                    from.x, from.y
                )?;
            }
            svg.push('>');
            self.write_node(svg, node, place.width)?;
            svg.push_str("</g>");
        }
        svg.write_str("</g>")
    }

    /// Each open node's children as one block, with a wedge that leads to it.
    fn write_silhouette(&self, svg: &mut String) -> fmt::Result {
        svg.push_str(r#"<path class="silhouette" aria-hidden="true" d=""#);
        let Self { tree, drawing, .. } = self;
        for (node, place) in drawing.shown().filter(|it| drawing.expanded.is_open(it.0)) {
            let children = drawing.layout.around(&tree.nodes[node].children);
            let children = children.unwrap_or(place);
            let (x, top, bottom) = (children.x, children.y, children.bottom());
            let (start, middle, right) = (place.right(), place.middle(), children.right());
            write!(svg, "M{start} {middle}L{x} {top}H{right}V{bottom}H{x}Z")?;
        }
        svg.write_str(r#""/>"#)
    }

    /// A node's start tag, left open. Its label names it, and its note describes it.
    fn write_item(&self, svg: &mut String, index: usize, place: Rectangle) -> fmt::Result {
        let (node, note) = (&self.tree.nodes[index], self.drawing.overlay.note(index));
        let siblings = node
            .parent
            .map_or(&[0][..], |it| &self.tree.nodes[it].children);
        write!(
            svg,
            r#"<g id="node-{index}" class="node {}" role="treeitem" aria-level="{}" aria-posinset="{}" aria-setsize="{}" aria-selected="false" transform="translate({} {})""#,
            node.subject.hue(),
            node.depth + 1,
            siblings.partition_point(|it| *it <= index),
            siblings.len(),
            place.x,
            place.y,
        )?;
        if !node.children.is_empty() {
            let is_open = self.drawing.expanded.is_open(index);
            write!(svg, r#" aria-expanded="{is_open}""#)?;
        }
        if !note.text.is_empty() {
            write!(svg, r#" aria-description="{}""#, xml_text(&note.text))?;
        }
        match note.emphasis {
            Emphasis::Faint => svg.write_str(r#" fill-opacity="0.45" stroke-opacity="0.3""#),
            Emphasis::Strong => svg.write_str(r#" stroke-width="2.25""#),
            _ => Ok(()),
        }
    }

    fn write_node(&self, svg: &mut String, index: usize, width: f64) -> fmt::Result {
        let (node, note) = (&self.tree.nodes[index], self.drawing.overlay.note(index));
        let (stroke, fill) = colours(node.subject.hue());
        write!(
            svg,
            r#"<rect class="box" width="{width}" height="{NODE_HEIGHT}" rx="6" fill="{fill}" stroke="{stroke}"/>"#
        )?;
        if note.share > 0.0 {
            let (length, y) = ((width - 12.0) * note.share.min(1.0), NODE_HEIGHT - 4.0);
            write!(
                svg,
                r#"<rect class="share" x="6" y="{y}" width="{length:.1}" height="2.5" rx="1" fill="{stroke}"/>"#
            )?;
        }
        let end = width - PADDING - KNOB_RADIUS / 2.0;
        let label = fitted(&node.label, end - PADDING - note_width(&note.text));
        if label != node.label {
            write!(svg, "<title>{}</title>", xml_text(&node.label))?;
        }
        // The widths of unusual scripts are guesses, so an inner `svg` clips whatever overflows.
        let mut characters = label.chars().chain(note.text.chars());
        let needs_clip = characters.any(|it| it > '\u{52f}' && it != '…');
        if needs_clip {
            write!(svg, r#"<svg width="{width}" height="{NODE_HEIGHT}">"#)?;
        }
        let label = xml_text(&label);
        write!(
            svg,
            r#"<text x="{PADDING}" y="17" fill="{INK}">{label}</text>"#
        )?;
        if !note.text.is_empty() {
            let text = xml_text(&fitted(&note.text, MAX_NOTE_WIDTH));
            write!(
                svg,
                r#"<text class="note" aria-hidden="true" x="{end}" y="17" text-anchor="end" fill="{MUTED}">{text}</text>"#
            )?;
        }
        if needs_clip {
            svg.push_str("</svg>");
        }
        if !node.children.is_empty() {
            let (y, is_open) = (NODE_HEIGHT / 2.0, self.drawing.expanded.is_open(index));
            let upright = if is_open { "" } else { "m-3-3v6" };
            write!(
                svg,
                r##"<g class="knob" stroke="{stroke}" stroke-width="1.25"><circle cx="{width}" cy="{y}" r="{KNOB_RADIUS}" fill="#ffffff"/><path d="M{} {y}h6{upright}"/></g>"##,
                width - 3.0
            )?;
        }
        Ok(())
    }
}

pub fn edge(from: Rectangle, to: Rectangle) -> String {
    let (start, end) = (from.right() + KNOB_RADIUS, to.x);
    let (middle, from_y, to_y) = (f64::midpoint(start, end), from.middle(), to.middle());
    format!("M{start} {from_y}C{middle} {from_y} {middle} {to_y} {end} {to_y}")
}
