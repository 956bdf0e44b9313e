//! A table for a README.

use itertools::Itertools;

use crate::evaluation::{Cell, Figure};
use crate::language::markdown_text;

pub fn markdown(figure: &Figure) -> String {
    let table = &figure.table;
    let header = table
        .header
        .iter()
        .map(|name| markdown_text(name))
        .join(" | ");
    let rule = (0..table.header.len())
        .map(|column| {
            if table.is_numeric(column) {
                "--:"
            } else {
                "---"
            }
        })
        .join(" | ");
    let rows = table
        .rows
        .iter()
        .map(|row| row.iter().map(cell).join(" | "));
    let lines: String = [header, rule]
        .into_iter()
        .chain(rows)
        .map(|line| format!("| {line} |\n"))
        .collect();
    format!("{lines}\n{}\n", markdown_text(&figure.full_caption()))
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Text(_) | Cell::Noted { .. } => markdown_text(&cell.to_string()),
        best if best.is_best() => format!("**{best}**"),
        number => number.to_string(),
    }
}
