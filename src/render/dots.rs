//! Accuracies with their intervals, for one column of a paper and for print in grey.

use super::Estimate;
use crate::language::{shortened, xml_text};

/// In points: 3.3 inches.
const WIDTH: usize = 238;
const ROW: usize = 17;
const AXIS: [f64; 2] = [92.0, 204.0];
const MAX_NAME_CHARACTERS: usize = 20;
const SMALL_NAME_CHARACTERS: usize = 24;
const CAPTION_CHARACTERS: usize = 72;

pub fn dot_plot(axis: &str, caption: &str, rows: &[(String, Estimate)]) -> String {
    let x = |fraction: f64| AXIS[0] + (AXIS[1] - AXIS[0]) * fraction.clamp(0.0, 1.0);
    let text = |content: &str, x: f64, y: usize, anchor: &str| {
        format!(
            r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{}</text>"#,
            xml_text(content)
        )
    };
    let (mut body, bottom) = (String::new(), 4 + rows.len() * ROW);
    for percent in [0, 25, 50, 75, 100] {
        let x = x(f64::from(percent) / 100.0);
        body += &format!(r##"<path d="M{x:.1} 4V{bottom}" stroke="#ccc" stroke-width="0.5"/>"##);
        body += &text(&percent.to_string(), x, bottom + 10, "middle");
    }
    for (place, (name, estimate)) in rows.iter().enumerate() {
        let y = 4 + place * ROW + ROW / 2;
        let label = |content: &str, y| text(content, AXIS[0] - 6.0, y, "end");
        body += &match small_lines(name).as_deref() {
            Some([only]) => format!(r#"<g font-size="6.5">{}</g>"#, label(only, y + 2)),
            Some([first, second]) => format!(
                r#"<g font-size="6.5">{}{}</g>"#,
                label(first, y - 1),
                label(second, y + 6)
            ),
            _ => label(&ends_of(name), y + 3),
        };
        if let Some([low, high]) = estimate.bounds.map(|it| it.map(x)) {
            body += &format!(
                r##"<path d="M{low:.1} {y}H{high:.1}m0 -2.5v5M{low:.1} {y}m0 -2.5v5" stroke="#000" stroke-width="0.8"/>"##
            );
        }
        let figure = estimate.fraction.map(|it| {
            body += &format!(r#"<circle cx="{:.1}" cy="{y}" r="2.4"/>"#, x(it));
            format!("{:.2}", it * 100.0)
        });
        body += &text(
            figure.as_deref().unwrap_or("n/a"),
            WIDTH as f64 - 2.0,
            y + 3,
            "end",
        );
    }
    body += &text(axis, f64::midpoint(AXIS[0], AXIS[1]), bottom + 22, "middle");
    let lines = wrapped(caption, CAPTION_CHARACTERS);
    let notes = lines
        .iter()
        .enumerate()
        .map(|(place, it)| text(it, 2.0, bottom + 35 + place * 8, "start"));
    let (height, notes) = (bottom + 31 + lines.len() * 8, String::from_iter(notes));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}pt" height="{height}pt" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="8" role="img" aria-label="{}"><rect width="{WIDTH}" height="{height}" fill="#fff"/>{body}<g font-size="6.5" fill="#444">{notes}</g></svg>"##,
        xml_text(axis)
    )
}

/// A long name in smaller type, unless one of its words is too long even so.
fn small_lines(name: &str) -> Option<Vec<String>> {
    let lines = wrapped(name, SMALL_NAME_CHARACTERS);
    let fit = lines
        .iter()
        .all(|it| it.chars().count() <= SMALL_NAME_CHARACTERS);
    (fit && name.chars().count() > MAX_NAME_CHARACTERS).then_some(lines)
}

/// Models' names differ at their ends as often as at their starts.
fn ends_of(name: &str) -> String {
    let (length, half) = (name.chars().count(), MAX_NAME_CHARACTERS / 2);
    match length > MAX_NAME_CHARACTERS {
        true => shortened(name, half - 1) + &String::from_iter(name.chars().skip(length - half)),
        false => name.to_owned(),
    }
}

pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(last) if last.chars().count() + word.chars().count() < width => {
                *last += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
