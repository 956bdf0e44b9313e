//! Letting the page follow quick changes at a pace that costs little.

use std::time::Duration;

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Redraw {
    is_due: StoredValue<bool>,
}

impl Redraw {
    /// Calls `notify` after the wait, unless an earlier call is already waiting to.
    pub fn after(self, wait: Duration, notify: impl FnOnce() + 'static) {
        if !std::mem::replace(&mut *self.is_due.write_value(), true) {
            let notify = move || {
                self.is_due.set_value(false);
                notify();
            };
            set_timeout(notify, wait);
        }
    }
}
