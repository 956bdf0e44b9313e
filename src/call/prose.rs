//! Whether a reply that makes no call asks or declines. It goes by listed phrases, so that the
//! words that decided can be shown.

use std::ops::Range;

use itertools::Itertools;

use super::{Action, split_reasoning};

const ACEBENCH_ASK: &str = "missing necessary parameters";
const ACEBENCH_DECLINE: &str = "due to the limitations of the function";

/// Each line has a name, a colon, and phrases that `|` divides.
const PHRASES: &str = include_str!("prose.txt");

#[derive(Clone, Debug, PartialEq)]
pub struct Prose {
    pub action: Action,
    /// The words that decided, as byte offsets into the reply.
    pub words: Range<usize>,
    /// The text in which a question names what it asks for.
    pub subject: String,
}

struct Sentence<'a> {
    span: Range<usize>,
    text: &'a str,
    folded: String,
}

pub fn read_prose(reply: &str) -> Option<Prose> {
    let (reasoning, said) = split_reasoning(reply);
    let mut prose = match set_forms(said) {
        [None, None] => ordinary(said)?,
        // A reply that uses both is not clear.
        [ask, decline] => ask.xor(decline)?,
    };
    prose.words = prose.words.start + reasoning.len()..prose.words.end + reasoning.len();
    Some(prose)
}

/// A question and a refusal, in our prompt's forms or ACEBench's.
fn set_forms(said: &str) -> [Option<Prose>; 2] {
    let folded = said.to_ascii_lowercase();
    let phrase = |phrase: &str| folded.find(phrase).map(|at| at..at + phrase.len());
    let ours = keyword(said, &folded, "ask").map(|it| {
        let subject = said[it.end..].trim_start().split("\n\n").next();
        (it, subject.unwrap_or_default().to_owned())
    });
    let ask = ours.or_else(|| {
        let lists = folded.match_indices(ACEBENCH_ASK).map(|(at, phrase)| {
            let rest = &said[at + phrase.len()..];
            rest.split(')').next().unwrap_or(rest)
        });
        Some((phrase(ACEBENCH_ASK)?, Vec::from_iter(lists).join(" ")))
    });
    let decline = keyword(said, &folded, "decline").or_else(|| phrase(ACEBENCH_DECLINE));
    let forms = [
        (Action::Ask, ask),
        (Action::Decline, decline.map(|it| (it, String::new()))),
    ];
    forms.map(|(action, found)| {
        found.map(|(words, subject)| Prose {
            action,
            words,
            subject,
        })
    })
}

/// The word before a colon, in capitals or at the start of a line, or alone on a line.
fn keyword(said: &str, folded: &str, word: &str) -> Option<Range<usize>> {
    let is_decoration = |it: char| " \t\r*`[]\"'.>".contains(it);
    let mut spans = folded
        .match_indices(word)
        .map(|(at, _)| at..at + word.len());
    spans.find(|span| {
        let (before, after) = (&said[..span.start], &said[span.end..]);
        let is_line_end = |it: Option<char>| it.is_none_or(|it| it == '\n');
        let starts_line = is_line_end(before.trim_end_matches(is_decoration).chars().next_back());
        let is_shouted = !before.ends_with(char::is_alphanumeric)
            && !said[span.clone()].contains(char::is_lowercase);
        let after = after.trim_start_matches(is_decoration);
        (starts_line || is_shouted)
            && (after.starts_with([':', '：']) || is_line_end(after.chars().next()))
    })
}

fn ordinary(said: &str) -> Option<Prose> {
    if looks_like_a_call(said) {
        return None;
    }
    let sentences = sentences(said);
    let refusal = sentences.iter().find(|it| it.refuses());
    let asks = |it: &Sentence<'_>| it.asks() && !(refusal.is_some() && it.has("offer"));
    let Some(first) = sentences.iter().position(asks) else {
        return refusal.map(|it| Prose {
            action: Action::Decline,
            words: it.span.clone(),
            subject: String::new(),
        });
    };
    let is_listed = |it: &Sentence<'_>| {
        sentences[first].span.start < it.span.start
            && it
                .text
                .starts_with(|it: char| "-*•|".contains(it) || it.is_ascii_digit())
    };
    let about = sentences
        .iter()
        .filter(|it| asks(it) || it.has("lack") || is_listed(it));
    Some(Prose {
        action: Action::Ask,
        words: sentences[first].span.clone(),
        subject: about.map(|it| it.text).join(" "),
    })
}

/// A question mark in a broken call is part of a value.
fn looks_like_a_call(said: &str) -> bool {
    let is_name = |it: char| it.is_alphanumeric() || "_.-".contains(it);
    let has_call = said.match_indices('(').any(|(at, _)| {
        let before = said[..at].trim_end_matches(is_name);
        before.len() < at && (before.trim().is_empty() || before.trim_end().ends_with('['))
    });
    has_call || said.contains("{\"")
}

fn sentences(said: &str) -> Vec<Sentence<'_>> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, character) in said.char_indices() {
        let end = at + character.len_utf8();
        let is_before_gap =
            || !said[end..].starts_with(|it: char| it.is_alphanumeric() || ".!?".contains(it));
        let is_list_number = character == '.'
            && said[..at].ends_with(|it: char| it.is_ascii_digit())
            && at - start < 4;
        if end == said.len()
            || "\n。！？؟".contains(character)
            || ".!?".contains(character) && is_before_gap() && !is_list_number
        {
            let text = said[start..end].trim();
            let from = end - said[start..end].trim_start().len();
            sentences.push(Sentence {
                span: from..from + text.len(),
                text,
                folded: format!(
                    " {} ",
                    text.to_lowercase().replace('’', "'").replace('*', "")
                ),
            });
            start = end;
        }
    }
    sentences
}

impl Sentence<'_> {
    fn has(&self, list: &str) -> bool {
        let lines = PHRASES
            .lines()
            .filter_map(|it| it.strip_prefix(list)?.strip_prefix(": "));
        lines
            .flat_map(|it| it.split('|'))
            .any(|it| self.folded.contains(&it.replace('_', " ")))
    }

    fn asks(&self) -> bool {
        let is_question =
            self.text.ends_with(['?', '？', '؟']) && self.text.contains(char::is_alphabetic);
        let is_waiting = self.has("inability") && self.has("condition");
        (is_question || is_waiting || self.has("request") && !self.refuses())
            && !self.has("courtesy")
    }

    fn refuses(&self) -> bool {
        let is_unable = self.has("inability") || self.has("regret") && self.has("negation");
        self.has("refusal") || is_unable && !self.has("condition") && !self.has("no refusal")
    }
}
