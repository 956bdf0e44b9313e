//! The user's work that the project does not use at present. All of it is kept.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use crate::synthesis::domain::Digest;
use crate::synthesis::pipeline::Pipeline;
use crate::synthesis::project::Review;
use crate::synthesis::stages::CandidateStatus;

#[derive(Clone, Debug, PartialEq)]
pub struct SetAside {
    /// The item's or the sample's.
    pub id: Digest,
    pub title: String,
    pub reason: String,
    /// What the user wrote, to copy from.
    pub content: String,
    pub is_pruned: bool,
}

impl Pipeline {
    pub fn set_aside(&self) -> Vec<SetAside> {
        let edits = &self.project().edits;
        // The page asks after every review, and listing the items writes each one out as JSON.
        let present =
            LazyCell::new(|| HashSet::<Digest>::from_iter(self.items().iter().map(|it| it.id)));
        let title = |id: &Digest, json: Option<&Json>| match edits.labels.get(id) {
            Some((kind, name)) => format!("The {} “{name}”", kind.noun()),
            // Format 1 kept no labels.
            None => json
                .and_then(|it| it["name"].as_str())
                .map_or("An item".to_owned(), |it| format!("“{it}”")),
        };
        let item = |id: Digest, json: Option<&Json>, is_pruned| SetAside {
            id,
            title: title(&id, json),
            reason: if is_pruned {
                "You pruned it."
            } else {
                "What it belonged to has been pruned or written anew."
            }
            .to_owned(),
            content: json.map(|it| format!("{it:#}")).unwrap_or_default(),
            is_pruned,
        };
        let pruned = edits
            .pruned
            .iter()
            .map(|id| item(*id, edits.replaced.get(id), true));
        let added = edits
            .added
            .iter()
            .flat_map(|(list, all)| (0..).map(|it| list.numbered(it)).zip(all));
        let written = added
            .filter(|(id, _)| !edits.replaced.contains_key(id))
            .chain(edits.replaced.iter().map(|(id, it)| (*id, it)));
        let orphans = written.filter(|(id, _)| !present.contains(id) && !edits.pruned.contains(id));
        let orphans = orphans.map(|(id, json)| item(id, Some(json), false));
        pruned
            .chain(orphans)
            .chain(self.reviews_set_aside())
            .collect()
    }

    fn reviews_set_aside(&self) -> Vec<SetAside> {
        let edits = &self.project().edits;
        let statuses =
            HashMap::<_, _>::from_iter(self.candidates().map(|(_, it)| (it.id, &it.status)));
        let aside = edits.reviews.iter().filter_map(|(id, review)| {
            let reason = match statuses.get(id) {
                None => "Its person or its scenario has been pruned or written anew.".to_owned(),
                Some(CandidateStatus::BreaksRule(violation)) => {
                    format!("It now breaks a rule. {violation}")
                }
                Some(_) => return None,
            };
            let (title, content) = match review {
                Review::Accepted(draft) => (
                    format!("Accepted: “{}”", draft.query),
                    draft.invocation().to_string(),
                ),
                Review::Rejected(why) => {
                    let pin = edits.query_pins.values().find_map(|it| it.get(id));
                    (
                        format!(
                            "Rejected: “{}”",
                            pin.map_or("a query", |it| &it.query.query)
                        ),
                        why.clone(),
                    )
                }
            };
            Some(SetAside {
                id: *id,
                title,
                reason,
                content,
                is_pruned: false,
            })
        });
        aside.collect()
    }
}
