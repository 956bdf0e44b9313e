//! The way back from a change. It holds only what differed, so every change can have one.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Edits, Rename};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undo {
    /// Such as `Prune the API “rent_car”`.
    pub title: String,
    pub rename: Option<Rename>,
    /// Whether the change let every reply stand, as undoing it then does.
    pub was_free: bool,
    earlier: Vec<Entry>,
}

/// A field of the edits, or one entry of a field that is a map, with its earlier value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    path: Vec<String>,
    /// A list of one, or none if there was no such entry.
    value: Vec<Json>,
}

impl Undo {
    pub fn new(title: String, before: &Edits, after: &Edits) -> Self {
        let mut earlier = Vec::new();
        if let (Json::Object(before), Json::Object(after)) = (json!(before), json!(after)) {
            for (field, was) in &before {
                // Pins are maps of maps. Below that, the order of keys is the user's.
                let depth = if field.ends_with("pins") { 2 } else { 1 };
                differences(
                    vec![field.clone()],
                    Some(was),
                    after.get(field),
                    depth,
                    &mut earlier,
                );
            }
        }
        Self {
            title,
            rename: None,
            was_free: false,
            earlier,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.earlier.is_empty()
    }

    /// `None` if it does not belong to these edits, as in a file that was changed by hand.
    pub fn applied_to(&self, edits: &Edits) -> Option<Edits> {
        let mut json = json!(edits);
        for Entry { path, value } in &self.earlier {
            let (key, above) = path.split_last()?;
            let parent = above
                .iter()
                .try_fold(&mut json, |json, key| json.get_mut(key))?;
            match value.first() {
                Some(value) => parent.as_object_mut()?.insert(key.clone(), value.clone()),
                None => parent.as_object_mut()?.remove(key),
            };
        }
        serde_json::from_value(json).ok()
    }
}

fn differences(
    path: Vec<String>,
    before: Option<&Json>,
    after: Option<&Json>,
    depth: usize,
    found: &mut Vec<Entry>,
) {
    match (before, after) {
        _ if before == after => {}
        (Some(Json::Object(before)), Some(Json::Object(after))) if depth > 0 => {
            let new = after.keys().filter(|it| !before.contains_key(*it));
            for key in before
                .keys()
                .chain(new)
                .filter(|it| before.get(*it) != after.get(*it))
            {
                let path = [path.as_slice(), std::slice::from_ref(key)].concat();
                differences(path, before.get(key), after.get(key), depth - 1, found);
            }
        }
        _ => found.push(Entry {
            path,
            value: Vec::from_iter(before.cloned()),
        }),
    }
}
