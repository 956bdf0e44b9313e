//! A table for a web page.

use maud::{Markup, html};

use crate::evaluation::{Cell, Figure, Table};

pub fn html(figure: &Figure) -> Markup {
    html! {
        (html_table(&figure.table))
        p { (figure.full_caption()) }
    }
}

/// For a table that holds no results, such as a run's settings.
pub fn html_table(table: &Table) -> Markup {
    html! {
        table {
            tr {
                @for (column, name) in table.header.iter().enumerate() {
                    th class=[table.is_numeric(column).then_some("number")] { (name) }
                }
            }
            @for (index, row) in table.rows.iter().enumerate() {
                tr class=[table.sections.contains(&index).then_some("new-section")] {
                    @for (column, content) in row.iter().enumerate() {
                        td class=[table.is_numeric(column).then_some("number")] { (cell(content)) }
                    }
                }
            }
        }
    }
}

fn cell(cell: &Cell) -> Markup {
    let text = match cell {
        // An interval may wrap below its figure, but stays whole.
        Cell::Estimate(_) => cell.to_string().replace(", ", ",\u{a0}"),
        _ => cell.to_string(),
    };
    html! {
        @if cell.is_best() { b { (text) } } @else { (text) }
    }
}
