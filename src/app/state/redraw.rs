//! Letting the page follow quick changes at a pace that costs little.

use std::time::Duration;

use leptos::prelude::*;

const DELAY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default)]
pub struct Redraw {
    is_due: StoredValue<bool>,
}

impl Redraw {
    /// Calls `notify` in a moment, unless an earlier call is already waiting to.
    pub fn soon(self, notify: impl FnOnce() + 'static) {
        if !std::mem::replace(&mut *self.is_due.write_value(), true) {
            set_timeout(move || self.now(notify), DELAY);
        }
    }

    /// Calls `notify` if anything has changed since the last time.
    pub fn now(self, notify: impl FnOnce()) {
        if std::mem::take(&mut *self.is_due.write_value()) {
            notify();
        }
    }
}
