//! Warnings that stay above the page until they are dismissed.

use leptos::prelude::*;
use ptool_studio::host::browser::{Settings, save_file};
use ptool_studio::store::StoreError;

#[derive(Clone, Copy, Default)]
pub struct Notices {
    texts: RwSignal<Vec<String>>,
    is_denial_said: StoredValue<bool>,
    /// They stay as they are until the user discards them.
    pub unreadable_settings: RwSignal<Vec<(Settings, String)>>,
}

impl Notices {
    pub fn all(self) -> Vec<String> {
        self.texts.get()
    }

    pub fn warn(self, text: impl Into<String>) {
        let text = text.into();
        if self.texts.read_untracked().last() != Some(&text) {
            self.dismiss(&text);
            self.texts.write().push(text);
        }
    }

    pub(super) fn storage_denied(self) {
        if !std::mem::replace(&mut *self.is_denial_said.write_value(), true) {
            self.warn("This browser denies storage, so datasets, runs and settings last only until the page closes. Export what you want to keep.");
        }
    }

    pub(super) fn setting_failed(self, place: Settings, name: &str, error: &StoreError) {
        // The cause of damage can quote the setting, which may be a key.
        let state = match error {
            StoreError::Denied => return self.storage_denied(),
            StoreError::Damaged(_) => "is damaged",
            StoreError::Newer(_) => "was saved by a newer PTool Studio",
            error => {
                return self.warn(format!(
                    "A change to “{name}” lasts only until the page closes, because {error}."
                ));
            }
        };
        let setting = (place, name.to_owned());
        if !self.unreadable_settings.read_untracked().contains(&setting) {
            self.unreadable_settings.write().push(setting);
        }
        self.warn(format!("The stored setting “{name}” {state}. It is left untouched, so changes to it last only until the page closes. The dataset menu can back it up or discard it."));
    }

    /// Offers a download, or says why there is none.
    pub fn save(self, name: &str, bytes: Result<Vec<u8>, String>) {
        if let Err(error) = bytes.and_then(|it| save_file(name, &it)) {
            self.warn(format!("The export failed: {error}."));
        }
    }

    pub fn dismiss(self, text: &str) {
        self.texts.write().retain(|notice| notice != text);
    }
}
