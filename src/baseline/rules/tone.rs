//! Whether a history item complains, by its words.

use std::sync::LazyLock;

use crate::dataset::{HistoryItem, Tone};
use crate::language::{Token, tokens};

const WORDS: &str = include_str!("tone.txt");
/// How many words after a negation it still turns round.
const NEGATION_REACH: usize = 6;

/// Sorted, since a long history is read again at every edit.
static LISTS: LazyLock<[Vec<&str>; 4]> = LazyLock::new(|| {
    ["- ", "+ ", "= ", "* "].map(|sign| {
        let line = WORDS.lines().find_map(|it| it.strip_prefix(sign));
        let mut words = Vec::from_iter(line.unwrap_or_default().split_ascii_whitespace());
        words.sort_unstable();
        words
    })
});

/// The user's own verdict on the item, or else that of its words.
pub fn tone_of(item: &HistoryItem) -> Tone {
    item.tone.unwrap_or_else(|| match praise(&item.action) {
        ..0 => Tone::Against,
        _ => Tone::For,
    })
}

/// Below zero for a complaint.
pub fn praise(text: &str) -> i32 {
    let [bad, good, expected, intensifiers] = &*LISTS;
    let is_in = |token: &Token, list: &[&str]| list.binary_search(&token.word.as_str()).is_ok();
    let tokens = tokens(text);
    let (mut total, mut negation) = (0, None::<usize>);
    for (index, token) in tokens.iter().enumerate() {
        // What follows a "but" is the upshot.
        if token.is_in("but however") {
            total = 0;
        }
        let is_cut_off = token.starts_clause || token.is_in("and but");
        negation = negation.filter(|at| !is_cut_off && index - at <= NEGATION_REACH);
        let is_superlative = |at: usize| {
            let rest = tokens[at..].iter().take(NEGATION_REACH + 1);
            rest.clone().any(|it| is_in(it, intensifiers))
                || (tokens[at].is_in("cant couldnt")
                    && rest.clone().any(|it| it.is_in("better more")))
        };
        let is_name = |it: &Token| !it.starts_clause && is_capitalised(&text[it.span.clone()]);
        total += match negation {
            _ if is_name(token) => 0,
            _ if token.is_negation() => {
                negation = Some(index).filter(|it| !is_superlative(*it));
                i32::from(negation.is_none())
            }
            Some(_) if is_in(token, bad) => 2,
            Some(_) if is_in(token, good) || is_in(token, expected) => -1,
            None if is_in(token, bad) => -2,
            None => i32::from(is_in(token, good)),
            Some(_) => 0,
        };
    }
    total
}

/// As in the title "Breaking Bad", and unlike a shouted "BAD".
fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}
