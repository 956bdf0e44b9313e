//! Warnings that stay above the page until they are dismissed.

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Notices(RwSignal<Vec<String>>);

impl Notices {
    pub fn all(self) -> Vec<String> {
        self.0.get()
    }

    pub fn warn(self, text: impl Into<String>) {
        let text = text.into();
        self.dismiss(&text);
        self.0.write().push(text);
    }

    pub fn dismiss(self, text: &str) {
        self.0.write().retain(|notice| notice != text);
    }
}
