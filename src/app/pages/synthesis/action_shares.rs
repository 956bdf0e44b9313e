//! The shares of samples that are to be asked about or declined.

use leptos::prelude::*;
use ptool_studio::probe::ActionShares;

use crate::components::text_input;

/// As typed.
#[derive(Clone, Copy)]
pub struct ShareFields([RwSignal<String>; 2]);

impl ShareFields {
    pub fn new(shares: ActionShares) -> Self {
        Self([shares.ask, shares.decline].map(|it| RwSignal::new(it.to_string())))
    }

    pub fn read(self) -> Result<ActionShares, String> {
        ActionShares::read(&self.0[0].read(), &self.0[1].read())
    }

    pub fn view(self) -> impl IntoView {
        view! {
            <div class="field-row">
                {text_input("Samples to ask about (%)", "0", self.0[0])}
                {text_input("Samples to decline (%)", "0", self.0[1])}
            </div>
            <p class="muted">
                "Up to these shares of the accepted samples lose a required fact, or the tools that they need. That is done by rule, and costs no request."
            </p>
        }
    }
}
