//! Pan and zoom.

use super::Rectangle;

const SCALES: (f64, f64) = (0.004, 3.0);
/// A small tree is not blown up beyond this to fill the screen.
const LARGEST_FIT: f64 = 1.3;
const MARGIN: f64 = 24.0;

/// A point of the drawing appears at `point * scale + (x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            x: 0.0,
            y: 0.0,
            scale: 1.0,
        }
    }
}

impl Camera {
    pub fn fitting(area: Rectangle, (width, height): (f64, f64)) -> Self {
        let scale = f64::min(
            (width - 2.0 * MARGIN) / area.width,
            (height - 2.0 * MARGIN) / area.height,
        );
        let scale = scale.clamp(SCALES.0, LARGEST_FIT);
        Self {
            x: width / 2.0 - (area.x + area.width / 2.0) * scale,
            y: height / 2.0 - area.middle() * scale,
            scale,
        }
    }

    /// Like `fitting`, with no margin.
    pub fn filling(area: Rectangle, (width, height): (f64, f64)) -> Self {
        Self::fitting(area, (width + 2.0 * MARGIN, height + 2.0 * MARGIN)).panned(-MARGIN, -MARGIN)
    }

    pub fn panned(self, x: f64, y: f64) -> Self {
        Self {
            x: self.x + x,
            y: self.y + y,
            ..self
        }
    }

    /// What lies at the screen point `(x, y)` stays there.
    pub fn zoomed(self, factor: f64, (x, y): (f64, f64)) -> Self {
        let scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        let factor = scale / self.scale;
        Self {
            x: x - (x - self.x) * factor,
            y: y - (y - self.y) * factor,
            scale,
        }
    }

    /// Moves as little as it takes to show the area, or its top left corner if it is too large.
    pub fn showing(self, area: Rectangle, (width, height): (f64, f64)) -> Self {
        let within = |offset: f64, start: f64, end: f64, size: f64| {
            offset
                .min(size - MARGIN - end * self.scale)
                .max(MARGIN - start * self.scale)
        };
        Self {
            x: within(self.x, area.x, area.right(), width),
            y: within(self.y, area.y, area.bottom(), height),
            ..self
        }
    }
}
