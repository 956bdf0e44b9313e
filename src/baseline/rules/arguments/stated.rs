//! Words that are known to be about one parameter: those marked in a query, or an answer.

use super::from_profile::Facts;
use super::slot::{Slot, SlotKind};
use super::{Bid, strength};
use crate::baseline::rules::ValueSource;
use crate::baseline::rules::lexicon::{has_any, meanings};
use crate::call::Value;
use crate::language::{is_at, tokens};

/// Words that only say "you know which".
const POINTERS: [&str; 16] = [
    "own", "usual", "normal", "regular", "same", "here", "near", "nearbi", "around", "local",
    "area", "now", "right", "card", "fast", "current",
];

pub enum Stated {
    Value(Value),
    /// "My office" is no address, but says which of the profile's is meant: one whose name has
    /// these meanings.
    Reference(Vec<String>),
    Unreadable,
}

impl Stated {
    pub fn read(text: &str, slot: &Slot<'_>, facts: &Facts<'_>, request: &str) -> Self {
        let (tokens, mut wanted) = (tokens(text), meanings(text));
        let is_own = is_at(&tokens, 0, "my our");
        let is_pointer = |word: &String| POINTERS.contains(&word.as_str());
        let points = is_own || wanted.iter().any(is_pointer) || is_at(&tokens, 0, "me myself");
        if is_own && wanted.len() == 1 && has_any(&wanted, &["place", "flat", "apart"]) {
            wanted = vec!["home".to_owned()];
        }
        wanted.retain(|it| {
            !is_pointer(it)
                && !slot.name.contains(it)
                && !["address", "city"].contains(&it.as_str())
        });
        let is_contact =
            slot.is_whereabouts() || matches!(slot.kind, SlotKind::Email | SlotKind::Phone);
        let names_a_role = wanted.len() == 1 && has_any(&wanted, &["home", "work", "manager"]);
        let is_reference = match () {
            () if text.contains(|it: char| it.is_ascii_digit() || it == '@') => false,
            () if wanted.is_empty() => points && (is_contact || !facts.bids(slot).is_empty()),
            () => {
                is_contact && (is_own || names_a_role || !facts.bids_from(slot, &wanted).is_empty())
            }
        };
        if is_reference {
            return Self::Reference(wanted);
        }
        slot.convert(&text.trim().into(), request)
            .filter(|_| could_be(text, slot))
            .map_or(Self::Unreadable, Self::Value)
    }

    /// `said` begins the reason for a value that the words give themselves.
    pub fn bid(
        self,
        slot: &Slot<'_>,
        facts: &Facts<'_>,
        source: ValueSource,
        said: String,
    ) -> Option<Bid> {
        let bid = match self {
            Self::Value(value) => Bid {
                strength: 0.0,
                value,
                source,
                reason: said,
            },
            Self::Reference(wanted) => {
                let bids = facts.bids_from(slot, &wanted).into_iter();
                bids.rev()
                    .max_by(|a, b| a.strength.total_cmp(&b.strength))?
            }
            Self::Unreadable => return None,
        };
        Some(Bid {
            strength: strength::STATED,
            ..bid
        })
    }
}

/// A tagger or a user may offer "Vienna" as a booking's id, or "Sam" as an email address.
fn could_be(text: &str, slot: &Slot<'_>) -> bool {
    let has_digit = text.contains(char::is_numeric);
    match slot.kind {
        _ if slot.is_list() => true,
        SlotKind::Email => text.contains('@'),
        SlotKind::Phone => has_digit,
        SlotKind::Identifier => has_digit || !text.contains(char::is_lowercase),
        _ => true,
    }
}
