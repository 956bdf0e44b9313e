//! What the model makes and the user can edit.

use std::ops::Deref;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{Digest, from_json};
use crate::language::words;
use crate::variants::all_variants;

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
        from_json::<Self>(json)?.checked()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumCount,
    VariantArray,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    #[strum(serialize = "scenario")]
    Scenario,
    #[strum(serialize = "platform")]
    Platform,
    #[strum(serialize = "group")]
    Group,
    #[strum(serialize = "API")]
    Api,
    #[strum(serialize = "feature")]
    Feature,
    #[strum(serialize = "person")]
    Person,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Made<T> {
    /// From its list and its first name. A pin keeps it when the list is written anew.
    pub id: Digest,
    pub value: T,
    #[serde(skip)]
    pub origin: ItemOrigin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemOrigin {
    /// The slots of the units that made it. None if the user gave it.
    pub slots: Vec<Digest>,
    /// The list that a model wrote it into, and its position there.
    pub place: Option<(Digest, usize)>,
    pub is_stale: bool,
    pub is_edited: bool,
    /// Whether the user's work rests on it, so that no new reply replaces it.
    pub is_held: bool,
}

impl ItemKind {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn noun(self) -> &'static str {
        self.into()
    }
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
