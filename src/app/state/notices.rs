//! Warnings that stay above the page until they are dismissed.

use leptos::prelude::*;
use ptool_studio::host::browser::save_file;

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

    /// Offers a download, or says why there is none.
    pub fn save(self, name: &str, bytes: Result<Vec<u8>, String>) {
        if let Err(error) = bytes.and_then(|it| save_file(name, &it)) {
            self.warn(format!("The export failed: {error}."));
        }
    }

    pub fn dismiss(self, text: &str) {
        self.0.write().retain(|notice| notice != text);
    }
}
