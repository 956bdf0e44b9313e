//! Text as terms that can be matched: stemmed, without filler, and grouped by meaning.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use indexmap::IndexSet;
use rust_stemmers::{Algorithm, Stemmer};

use crate::wording::{is_ideograph, words};

const FILLER: &str = "a about after all also am an and any are as at be because been before but by \
    can could d did do does during e eg for from g get give go going got had has have he hello help her hi his \
    how i if in into is it its just kindly let like ll m may me might more most much must my need no \
    not of on one only or other our out over please put re s see she should so some something such t take than \
    thank thanks that the their them then there these they this those through to too under until up \
    us use using ve very want was we were what when whether which while who will with without \
    would you your";

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub stem: String,
    /// The name of its group in the lexicon, or else the stem.
    pub meaning: String,
    /// Whether it names a quality on which platforms compete, such as "cheap".
    pub is_quality: bool,
    /// Whether "no", "not" or the like comes just before it.
    pub is_negated: bool,
    /// The word that it came from, as byte offsets.
    pub span: Range<usize>,
}

struct Vocabulary {
    filler: HashSet<&'static str>,
    /// From a stem to its group's name, and whether the group is a quality.
    groups: HashMap<String, (&'static str, bool)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut groups = HashMap::new();
    let lexicon = include_str!("lexicon.txt");
    for line in lexicon.lines().filter(|it| !it.starts_with('#')) {
        let mut members = line.trim_start_matches('+').split_whitespace().peekable();
        if let Some(&name) = members.peek() {
            groups.extend(members.map(|word| (stem(word), (name, line.starts_with('+')))));
        }
    }
    Vocabulary {
        filler: FILLER.split_whitespace().collect(),
        groups,
    }
});

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

pub fn is_filler(word: &str) -> bool {
    words(word)
        .iter()
        .all(|it| VOCABULARY.filler.contains(it.as_str()))
}

pub fn terms(text: &str) -> Vec<Term> {
    const NEGATED_WORDS: usize = 2;
    let mut terms = Vec::new();
    let (mut negation_left, mut previous_end) = (0_usize, 0);
    for span in word_spans(text) {
        if text[previous_end..span.start].contains([',', '.', ';', ':']) {
            negation_left = 0;
        }
        previous_end = span.end;
        for word in words(&text[span.clone()]) {
            let is_negated = negation_left > 0;
            negation_left = match word.as_str() {
                "no" | "not" | "never" | "without" | "rarely" | "t" => NEGATED_WORDS,
                _ => negation_left.saturating_sub(1),
            };
            if !VOCABULARY.filler.contains(word.as_str()) {
                let stem = stem(&word);
                let group = VOCABULARY.groups.get(&stem);
                terms.push(Term {
                    meaning: group.map_or_else(|| stem.clone(), |(name, _)| (*name).to_owned()),
                    is_quality: group.is_some_and(|(_, is_quality)| *is_quality),
                    is_negated,
                    span: span.clone(),
                    stem,
                });
            }
        }
    }
    terms
}

/// The distinct meanings of a text, in order.
pub fn meanings(text: &str) -> Vec<String> {
    let distinct: IndexSet<_> = terms(text).into_iter().map(|it| it.meaning).collect();
    Vec::from_iter(distinct)
}

pub fn has_any(meanings: &[String], wanted: &[&str]) -> bool {
    meanings.iter().any(|it| wanted.contains(&it.as_str()))
}

/// Runs of letters and digits. Each ideograph stands alone, since no spaces divide them.
fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut joins_last = false;
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        match spans.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(last) if joins_last && !is_ideograph(character) => last.end = end,
            _ => spans.push(at..end),
        }
        joins_last = character.is_alphanumeric() && !is_ideograph(character);
    }
    spans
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
    let spans = word_spans(text);
    (0..spans.len()).filter_map(move |start| {
        let found = spans.get(start..start + wanted.len())?;
        let is_same = found
            .iter()
            .zip(&wanted)
            .all(|(it, word)| folded(text, it) == *word);
        is_same.then_some(found.first()?.start..found.last()?.end)
    })
}
