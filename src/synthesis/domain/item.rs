//! What the model makes and the user can edit.

use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::Digest;
use crate::wording::words;

/// Something that the user can rename, edit, prune or add.
pub trait Item: Clone + Serialize + DeserializeOwned {
    /// What tells it from its siblings.
    fn name(&self) -> String;

    /// What is wrong with it, worded to follow "because".
    fn check(&self) -> Result<(), String>;

    fn checked(self) -> Result<Self, String> {
        self.check().map(|()| self)
    }

    fn from_json(json: &Json) -> Result<Self, String> {
        Self::deserialize(json)
            .map_err(|it| it.to_string())?
            .checked()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Made<T> {
    /// From its list and its first name, so it outlasts any edit.
    pub id: Digest,
    pub value: T,
    pub origin: ItemOrigin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemOrigin {
    /// The slots of the units that made it. None if the user gave it.
    pub slots: Vec<Digest>,
    pub is_stale: bool,
    pub is_edited: bool,
}

impl<T> Deref for Made<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub fn made<T: Item>(list: Digest, values: Vec<T>, origin: &ItemOrigin) -> Vec<Made<T>> {
    let made = |value: T| Made {
        id: list.child(value.name()),
        value,
        origin: origin.clone(),
    };
    values.into_iter().map(made).collect()
}

pub fn names<T: Item>(items: &[Made<T>]) -> Vec<String> {
    items.iter().map(|it| it.name()).collect()
}

/// A name without its case and punctuation, by which duplicates are told.
pub fn plain(name: &str) -> String {
    words(name).concat()
}

/// Refuses text that is empty, a placeholder from the prompt, or too long for later prompts.
pub fn check_text(what: &str, text: &str, limit: usize) -> Result<(), String> {
    if !text.contains(char::is_alphanumeric) {
        return Err(format!("{what} is empty"));
    }
    if text.chars().count() > limit {
        return Err(format!("{what} is longer than {limit} characters"));
    }
    Ok(())
}
