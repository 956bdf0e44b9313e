//! Small settings, which must be there before the first paint.

use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

use crate::store::{decode, encode};

#[derive(Clone, Copy)]
pub enum Settings {
    /// Shared by all tabs, and kept between visits.
    Lasting,
    /// Kept across a reload of this tab only.
    OfTab,
}

impl Settings {
    pub fn read<T: DeserializeOwned>(self, name: &str) -> Option<T> {
        decode(&self.storage()?.get_item(&key(name)).ok()??).ok()
    }

    /// Writes the value, or removes it. Returns whether the browser took it.
    pub fn write(self, name: &str, value: Option<&impl Serialize>) -> bool {
        self.storage()
            .is_some_and(|storage| match value.map(encode) {
                Some(Ok(text)) => storage.set_item(&key(name), &text).is_ok(),
                Some(Err(_)) => false,
                None => storage.remove_item(&key(name)).is_ok(),
            })
    }

    fn storage(self) -> Option<Storage> {
        let window = web_sys::window()?;
        match self {
            Self::Lasting => window.local_storage(),
            Self::OfTab => window.session_storage(),
        }
        .ok()?
    }
}

/// Other apps may share the origin, as on GitHub Pages.
fn key(name: &str) -> String {
    format!("ptool-studio/{name}")
}
