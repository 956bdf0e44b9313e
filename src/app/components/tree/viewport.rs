//! The window onto a tree's picture, and where its camera goes after a change.

use std::time::Duration;

use leptos::prelude::*;
use leptos::{ev, html};
use ptool_studio::tree::{Camera, Drawing};
use web_sys::HtmlDivElement;

use super::TreeState;
use super::state::Aim;

const READABLE_SCALE: f64 = 0.7;
const CLOSE_UP_SCALE: f64 = 0.9;
const LEGIBLE_SCALE: f64 = 0.45;
/// For a projector, labels are never smaller than the page's own small print.
const PROJECTED_SCALE: f64 = 1.1;
/// After this much stillness, the picture is drawn sharp again.
const SETTLE_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default)]
pub struct Viewport {
    pub element: NodeRef<html::Div>,
    pub camera: RwSignal<Option<Camera>>,
    pub is_moving: RwSignal<bool>,
    settling: StoredValue<Option<TimeoutHandle>>,
}

impl Viewport {
    pub fn size(self) -> (f64, f64) {
        let size = |it: HtmlDivElement| (it.client_width().into(), it.client_height().into());
        self.element.get_untracked().map(size).unwrap_or_default()
    }

    pub fn camera(self) -> Camera {
        self.camera.get_untracked().unwrap_or_default()
    }

    pub fn point(self, event: &ev::MouseEvent) -> (f64, f64) {
        let element = self.element.get_untracked();
        let corner = element.map(|it| it.get_bounding_client_rect());
        let (left, top) = corner.map(|it| (it.left(), it.top())).unwrap_or_default();
        let (x, y) = (f64::from(event.client_x()), f64::from(event.client_y()));
        (x - left, y - top)
    }

    /// Follows a hand at once, where other moves glide.
    pub fn follow(self, camera: Camera) {
        self.camera.set(Some(camera));
        self.is_moving.set(true);
        let timer = set_timeout_with_handle(move || _ = self.is_moving.try_set(false), SETTLE_TIME);
        if let Some(earlier) = std::mem::replace(&mut *self.settling.write_value(), timer.ok()) {
            earlier.clear();
        }
    }

    pub fn zoom(self, factor: f64) {
        let (width, height) = self.size();
        let camera = self.camera().zoomed(factor, (width / 2.0, height / 2.0));
        self.camera.set(Some(camera));
    }

    pub fn aim(self, state: TreeState, aim: Aim, earlier: Option<&Drawing>) {
        let (drawing, size) = (state.drawing.read_untracked(), self.size());
        let whole = Camera::fitting(drawing.layout.bounds, size);
        let is_presenting = document()
            .document_element()
            .is_some_and(|it| it.has_attribute("data-presenting"));
        let is_projected = is_presenting || state.is_in_lesson();
        let (readable, legible) = match is_projected {
            true => (PROJECTED_SCALE, PROJECTED_SCALE),
            false => (READABLE_SCALE, LEGIBLE_SCALE),
        };
        let target = match aim {
            Aim::Node(node) => Some(node),
            Aim::Readable(node) if whole.scale < legible => Some(node),
            Aim::Readable(_) | Aim::Fit => None,
        };
        let Some((node, place)) = target.and_then(|it| Some((it, drawing.layout.boxes[it]?)))
        else {
            return self.camera.set(Some(whole));
        };
        let was = earlier
            .and_then(|it| it.layout.boxes[node])
            .unwrap_or(place);
        let has_changed = earlier.is_none_or(|it| it.layout != drawing.layout);
        let mut camera = self.camera();
        if has_changed && whole.scale >= readable {
            camera = whole;
        } else if camera.scale < readable || earlier.is_none() || aim != Aim::Node(node) {
            camera = Camera::fitting(place, size);
            camera = camera.zoomed(
                CLOSE_UP_SCALE.max(readable) / camera.scale,
                (size.0 / 2.0, size.1 / 2.0),
            );
        } else {
            // The node stays under the pointer while the tree shifts around it.
            let (x, y) = (was.x - place.x, was.y - place.y);
            camera = camera.panned(x * camera.scale, y * camera.scale);
        }
        let tree = state.tree.read_value();
        let children = drawing.layout.around(&tree.nodes[node].children);
        camera = camera.showing(children.unwrap_or(place), size);
        self.camera.set(Some(camera.showing(place, size)));
    }
}
