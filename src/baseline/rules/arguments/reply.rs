//! The value in what a user typed when asked for one.

use super::slot::{Slot, SlotKind};
use crate::baseline::rules::mention;
use crate::language::{Token, tokens};

const SHRUGS: [&str; 14] = [
    "i dont know",
    "dont know",
    "i do not know",
    "idk",
    "dunno",
    "no idea",
    "i have no idea",
    "no clue",
    "not sure",
    "im not sure",
    "i forgot",
    "i cant remember",
    "whatever",
    "never mind",
];
const OPENINGS: [&str; 16] = [
    "um",
    "uh",
    "oh",
    "please",
    "maybe",
    "probably",
    "use",
    "its",
    "it is",
    "make it",
    "how about",
    "id like",
    "lets say",
    "lets go to",
    "send it to",
    "deliver it to",
];
const ENDINGS: &str = "please pls plz thanks thx";

/// `None` if the reply gives no answer.
pub fn value_in<'a>(reply: &'a str, slot: &Slot<'_>) -> Option<&'a str> {
    let tokens = tokens(reply);
    // Offsets, not tokens, keep the signs in "+44 20" and "$5".
    let (mut words, mut start, mut end) = (&tokens[..], 0, reply.len());
    while let Some(rest @ [_, ..]) = OPENINGS.iter().find_map(|it| after(words, it)) {
        start = words[words.len() - rest.len() - 1].span.end;
        words = rest;
    }
    while let [.., kept, last] = words
        && last.is_in(ENDINGS)
    {
        end = kept.span.end;
        words = &words[..words.len() - 1];
    }
    if words.is_empty() || SHRUGS.iter().any(|it| after(words, it) == Some(&[])) {
        return None;
    }
    let text = reply[start..end].trim_start_matches([',', ':']).trim();

    // "My number is 555-0142" has one thing that can be a phone number.
    let is_spotted = matches!(
        slot.kind,
        SlotKind::Email | SlotKind::Phone | SlotKind::Identifier
    );
    let is_sentence = words.iter().any(|it| it.is_in("is was my the"));
    let spotted = mention::find_all(text)
        .into_iter()
        .filter(|it| slot.takes(it.shape));
    Some(match spotted.max_by_key(|it| it.span.len()) {
        Some(found) if is_spotted && is_sentence && !slot.is_list() => &text[found.span],
        _ => text,
    })
}

fn after<'a>(words: &'a [Token], phrase: &str) -> Option<&'a [Token]> {
    phrase.split(' ').try_fold(words, |words, wanted| {
        let (first, rest) = words.split_first()?;
        (first.word == wanted).then_some(rest)
    })
}
