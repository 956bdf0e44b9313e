//! Finding a phrase in a text, from the exact match to the most tolerant one.

use std::ops::Range;

use super::words::word_spans;
use super::{is_ideograph, stem, words};

/// In lower case, with every byte offset kept.
pub fn lowercased(text: &str) -> String {
    let fold = |own: char| {
        let lower = own.to_lowercase().next();
        lower
            .filter(|it| it.len_utf8() == own.len_utf8())
            .unwrap_or(own)
    };
    text.chars().map(fold).collect()
}

/// Where the phrase stands as whole words, in this very case.
pub fn occurrences(text: &str, phrase: &str) -> Vec<Range<usize>> {
    let is_wordy = |it: char| it.is_alphanumeric() && !is_ideograph(it);
    let spans = text
        .match_indices(phrase)
        .map(|(at, _)| at..at + phrase.len());
    let is_whole = |span: &Range<usize>| {
        !(span.is_empty()
            || phrase.starts_with(is_wordy) && text[..span.start].ends_with(is_wordy)
            || phrase.ends_with(is_wordy) && text[span.end..].starts_with(is_wordy))
    };
    spans.filter(is_whole).collect()
}

/// As whole words, in any case.
pub fn mentions(text: &str, phrase: &str) -> bool {
    !occurrences(&lowercased(text), &lowercased(phrase)).is_empty()
}

/// Where `phrase` first occurs in `text` as whole words, whatever their case and punctuation.
pub fn find_phrase(text: &str, phrase: &str) -> Option<Range<usize>> {
    find_phrases(text, phrase).next()
}

pub fn find_phrases<'a>(
    text: &'a str,
    phrase: &str,
) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let folded = |text: &str, span: &Range<usize>| {
        let word = text[span.clone()].to_lowercase();
        // A plural still names the same thing.
        word.strip_suffix('s')
            .filter(|it| it.len() > 2)
            .unwrap_or(&word)
            .to_owned()
    };
    let wanted = Vec::from_iter(word_spans(phrase).iter().map(|it| folded(phrase, it)));
    // Most texts lack one of the words, and looking for it is far quicker than splitting them.
    let lacks_a_word = text.is_ascii() && {
        let lower = text.to_ascii_lowercase();
        wanted.iter().any(|word| !lower.contains(word.as_str()))
    };
    let spans = if lacks_a_word {
        Vec::new()
    } else {
        word_spans(text)
    };
    (0..spans.len()).filter_map(move |start| {
        let found = spans.get(start..start + wanted.len())?;
        let is_same = found
            .iter()
            .zip(&wanted)
            .all(|(it, word)| folded(text, it) == *word);
        is_same.then_some(found.first()?.start..found.last()?.end)
    })
}

/// In whole words, whatever their case and punctuation.
pub fn says(text: &str, phrase: &str) -> bool {
    let (wanted, words) = (words(phrase).concat(), words(text));
    let starts_at = |start: usize| {
        let mut rest = Some(wanted.as_str());
        words[start..]
            .iter()
            .map_while(|word| {
                rest = rest?.strip_prefix(word.as_str());
                rest
            })
            .any(str::is_empty)
    };
    // A language without spaces runs the value together with other words.
    let is_unspaced = phrase
        .chars()
        .any(|it| it.is_alphabetic() && !it.is_lowercase() && !it.is_uppercase());
    (0..words.len()).any(starts_at)
        || find_phrase(text, phrase).is_some()
        || is_unspaced && text.contains(phrase)
}

/// In another form of its English words, such as the plural.
pub fn says_inflected(text: &str, phrase: &str) -> bool {
    let stems = |text| Vec::from_iter(words(text).iter().map(|it| stem(it)));
    let wanted = stems(phrase);
    !wanted.is_empty() && stems(text).windows(wanted.len()).any(|it| it == wanted)
}
