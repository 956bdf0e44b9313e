//! The everyday English that the rules know.

use std::sync::LazyLock;

use crate::language::{Term, Vocabulary};

static LEXICON: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(include_str!("lexicon.txt")));

pub fn is_filler(text: &str) -> bool {
    LEXICON.is_filler(text)
}

pub fn terms(text: &str) -> Vec<Term> {
    LEXICON.terms(text)
}

pub fn meanings(text: &str) -> Vec<String> {
    LEXICON.meanings(text)
}

pub fn has_any(meanings: &[String], wanted: &[&str]) -> bool {
    meanings
        .iter()
        .any(|meaning| wanted.contains(&meaning.as_str()))
}
