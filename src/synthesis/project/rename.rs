//! A new name, for the replies and edits that were written with the old one.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::synthesis::domain::{Digest, ItemKind, plain};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub kind: ItemKind,
    /// Of a platform or an API.
    pub scenario: Option<Digest>,
    /// Of an API that only one platform has.
    pub platform: Option<String>,
    pub from: String,
    pub to: String,
    /// How many requests had been made. Later replies know the new name.
    pub after: usize,
}

impl Rename {
    pub fn reversed(self, after: usize) -> Self {
        Self {
            from: self.to,
            to: self.from,
            after,
            ..self
        }
    }

    /// Rewrites a reply, a sample, a function or a person.
    pub fn apply(&self, json: &mut Json) {
        match self.kind {
            ItemKind::Platform => self.rename_platform(json),
            ItemKind::Api
                if self
                    .platform
                    .as_ref()
                    .is_none_or(|it| json["platform"] == **it) =>
            {
                for call in items(json, "calls") {
                    self.swap(call.get_mut("function"));
                }
            }
            ItemKind::Feature => self.rename_feature(json),
            _ => {}
        }
    }

    fn rename_platform(&self, json: &mut Json) {
        self.swap(json.get_mut("platform"));
        self.swap(json.get_mut("best_platform"));
        for key in ["history", "requests"] {
            items(json, key).for_each(|it| self.rename_platform(it));
        }
        if let Some(Json::String(action)) = json.get_mut("action") {
            *action = self.in_prose(action);
        }
    }

    fn rename_feature(&self, json: &mut Json) {
        let arguments = items(json, "calls").flat_map(|it| items(it, "arguments"));
        for field in arguments.flat_map(|it| items(it, "fields")) {
            self.swap(Some(field));
        }
        items(json, "people").for_each(|it| self.rename_key(it));
        for side in ["basic_features", "implicit_features"] {
            if let Some(values) = json.get_mut(side) {
                self.rename_key(values);
            }
        }
    }

    fn rename_key(&self, values: &mut Json) {
        if let Json::Object(values) = values {
            let renamed = std::mem::take(values).into_iter().map(|(key, value)| {
                (
                    if plain(&key) == plain(&self.from) {
                        self.to.clone()
                    } else {
                        key
                    },
                    value,
                )
            });
            *values = renamed.collect();
        }
    }

    fn swap(&self, name: Option<&mut Json>) {
        if let Some(Json::String(name)) = name
            && name.trim().to_lowercase() == self.from.to_lowercase()
        {
            name.clone_from(&self.to);
        }
    }

    /// Only where the name is no part of a longer word.
    fn in_prose(&self, text: &str) -> String {
        let (mut renamed, mut end) = (String::new(), 0);
        let is_letter = |it: char| it.is_ascii_alphanumeric();
        for (start, name) in text.match_indices(&self.from) {
            if !text[..start].ends_with(is_letter)
                && !text[start + name.len()..].starts_with(is_letter)
            {
                renamed.extend([&text[end..start], &self.to]);
                end = start + name.len();
            }
        }
        renamed + &text[end..]
    }
}

fn items<'a>(json: &'a mut Json, key: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    json.get_mut(key)
        .and_then(Json::as_array_mut)
        .into_iter()
        .flatten()
}
