//! Syntax as chat models write it, into Python's. Values keep their own punctuation.

use unicode_normalization::UnicodeNormalization;

use crate::call::Value;

const TYPOGRAPHIC_QUOTES: [(&str, &str); 3] =
    [("“”„＂«", "”“\"＂»"), ("‘’＇", "’‘'＇"), ("「『", "」』")];
/// A longer value has no closing quote looked for, which keeps repairing linear.
const MAX_TYPOGRAPHIC_BYTES: usize = 2_000;

/// Without fences, list markers and Markdown's escapes, and with ASCII punctuation.
pub fn repaired(text: &str) -> String {
    let (mut repaired, mut rest, mut depth) = (String::new(), text, 0_usize);
    // A model that escapes underscores in names does so in values too.
    let mut escapes_underscores = false;
    while let Some(character) = rest.chars().next() {
        let after = &rest[character.len_utf8()..];
        let starts_line = repaired.is_empty() || repaired.ends_with('\n');
        if let Some(past) =
            past_fence(rest).or_else(|| past_list_marker(rest).filter(|_| starts_line))
        {
            repaired.push(' ');
            rest = past;
        } else if let Some(length) = quoted_length(rest, &repaired).filter(|_| depth > 0) {
            match escapes_underscores {
                true => repaired += &rest[..length].replace("\\_", "_"),
                false => repaired += &rest[..length],
            }
            rest = &rest[length..];
        } else if let Some((value, past)) = typographic(character, after, depth) {
            repaired += &Value::from(value).to_string();
            rest = past;
        } else {
            let is_escape = character == '\\'
                && after.starts_with(['_', '[', ']', '(', ')', '*', '=', '-', '.']);
            match plain(character) {
                _ if is_escape => escapes_underscores |= after.starts_with('_'),
                ';' if depth > 0 => repaired.push(','),
                plain => {
                    depth = (depth + usize::from("([{".contains(plain)))
                        .saturating_sub(usize::from(")]}".contains(plain)));
                    repaired.push(plain);
                }
            }
            rest = after;
        }
    }
    repaired
}

fn plain(character: char) -> char {
    match character {
        '【' | '〔' => '[',
        '】' | '〕' => ']',
        '、' => ',',
        '−' | '–' => '-',
        '\u{200b}' | '\u{feff}' => ' ',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' | '\u{ff01}'..='\u{ff5e}' => {
            character.nfkc().next().unwrap_or(character)
        }
        other => other,
    }
}

/// With its language, such as `python` or `tool_code`.
fn past_fence(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("```").or(text.strip_prefix("~~~"))?;
    let past_language = rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    Some(if past_language.starts_with(char::is_whitespace) {
        past_language
    } else {
        rest
    })
}

fn past_list_marker(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(' ');
    let past_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let numbered = past_number
        .strip_prefix(". ")
        .filter(|_| past_number.len() < line.len());
    numbered.or_else(|| line.strip_prefix(['-', '*', '•'])?.strip_prefix(' '))
}

/// Of the string in plain quotes that starts the text. One that is never closed takes its line.
fn quoted_length(text: &str, before: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|it| text.starts_with(it))?;
    let mut last = before
        .chars()
        .rev()
        .take(2)
        .take_while(|it| it.is_alphanumeric());
    let is_apostrophe = quote == "'"
        && last
            .next()
            .is_some_and(|it| !"ru".contains(it) || last.next().is_some());
    let mut characters = text.char_indices().skip(quote.len());
    if is_apostrophe {
        return None;
    }
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' if quote.len() == 1 => return Some(at),
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    Some(text.len())
}

/// The value that such a quote opens, and what follows it. Outside brackets only a platform's name
/// is a value.
fn typographic(opening: char, after: &str, depth: usize) -> Option<(&str, &str)> {
    let (_, closing) = TYPOGRAPHIC_QUOTES
        .into_iter()
        .find(|(it, _)| it.contains(opening))?;
    let followers = if depth > 0 { ",;:)]}" } else { ":" };
    let window = &after[..after.floor_char_boundary(MAX_TYPOGRAPHIC_BYTES)];
    let line = window.split('\n').next()?;
    line.match_indices(|it| closing.contains(it))
        .find_map(|(at, quote)| {
            let past = &after[at + quote.len()..];
            followers
                .contains(plain(past.trim_start().chars().next()?))
                .then(|| (&after[..at], past))
        })
}
