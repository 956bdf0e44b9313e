//! Profiles kept by name in this browser: the user's own people, or edits to a dataset's.

use indexmap::IndexMap;
use ptool_studio::dataset::{DEMO_ID, Profile};
use ptool_studio::host::browser::Settings;
use ptool_studio::playground::{profile_from_text, profile_to_text};

#[derive(Clone)]
pub struct SavedProfiles(String);

impl SavedProfiles {
    pub fn own_people() -> Self {
        Self("own-people".to_owned())
    }

    pub fn edits_to(dataset_id: &str) -> Self {
        // Edits to demo people carry over to the next version of the demo.
        let id = if dataset_id.starts_with(DEMO_ID) {
            DEMO_ID
        } else {
            dataset_id
        };
        Self(format!("profile-edits/{id}"))
    }

    pub fn all(&self) -> IndexMap<String, Profile> {
        let texts = self.texts().into_iter();
        texts
            .filter_map(|(name, text)| Some((name, profile_from_text(&text).ok()?)))
            .collect()
    }

    /// Keeps or removes one profile, leaving the others as another tab may have written them.
    /// Returns whether the browser took it.
    pub fn put(&self, name: &str, profile: Option<&Profile>) -> bool {
        let mut texts = self.texts();
        match profile {
            Some(profile) => texts.insert(name.to_owned(), profile_to_text(profile)),
            None => texts.shift_remove(name),
        };
        Settings::Lasting.write(&self.0, Some(&texts))
    }

    pub fn clear(&self) {
        Settings::Lasting.write(&self.0, None::<&()>);
    }

    fn texts(&self) -> IndexMap<String, String> {
        Settings::Lasting.read(&self.0).unwrap_or_default()
    }
}
