//! Small settings, which must be there before the first paint.

use std::collections::BTreeMap;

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
                Some(Ok(text)) => self.write_text(name, &text),
                Some(Err(_)) => false,
                None => storage.remove_item(&key(name)).is_ok(),
            })
    }

    /// Every setting as it is stored, by name.
    pub fn texts(self) -> BTreeMap<String, String> {
        let Some(storage) = self.storage() else {
            return BTreeMap::new();
        };
        let entry = |index| {
            let full = storage.key(index).ok()??;
            Some((
                full.strip_prefix(&key(""))?.to_owned(),
                storage.get_item(&full).ok()??,
            ))
        };
        (0..storage.length().unwrap_or(0))
            .filter_map(entry)
            .collect()
    }

    /// Returns whether the browser took it.
    pub fn write_text(self, name: &str, text: &str) -> bool {
        self.storage()
            .is_some_and(|it| it.set_item(&key(name), text).is_ok())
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
