//! Bar charts and matrices, and each as an SVG file that stands alone.

use std::iter::once;

use super::dots::wrapped;
use super::{Cell, Table};
use crate::language::{percentage, shortened, with_commas, xml_text};

const WIDTH: usize = 720;
const ROW: usize = 26;
const HEADING: usize = 44;
const LABEL_WIDTH: usize = 236;
const BAR_WIDTH: f64 = 320.0;
const CELL_WIDTH: usize = 112;

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub label: String,
    pub count: usize,
    /// With it, the bar is a share. Without, it is a count.
    pub out_of: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart(pub Vec<Measure>);

/// Samples by what was expected (a row) and what was given (a column).
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Vec<usize>>)>,
}

impl Measure {
    pub fn count(label: impl Into<String>, count: usize) -> Self {
        Self {
            label: label.into(),
            count,
            out_of: None,
        }
    }

    pub fn share(label: &str, hits: usize, total: usize) -> Self {
        Self {
            out_of: Some(total),
            ..Self::count(label, hits)
        }
    }

    pub fn text(&self) -> String {
        match self.out_of {
            Some(total) => format!("{} of {}", percentage(self.length(0)), with_commas(total)),
            None => with_commas(self.count),
        }
    }

    /// From 0 to 1, in a chart whose largest count is `largest`.
    pub fn length(&self, largest: usize) -> f64 {
        self.count as f64 / self.out_of.unwrap_or(largest).max(1) as f64
    }
}

impl Chart {
    pub fn largest(&self) -> usize {
        self.0.iter().map(|it| it.count).max().unwrap_or(0)
    }

    pub fn table(&self, title: &str) -> Table {
        let has_shares = self.0.iter().any(|it| it.out_of.is_some());
        let header = if has_shares {
            vec![title, "Right", "Of", "Percent"]
        } else {
            vec![title, "Count"]
        };
        let row = |it: &Measure| {
            let mut cells = vec![Cell::text(&it.label), Cell::count(it.count)];
            if let Some(total) = it.out_of {
                cells.extend([Cell::count(total), Cell::percent(Some(it.length(0)))]);
            }
            cells
        };
        Table::new(header, self.0.iter().map(row))
    }

    pub fn svg(&self, title: &str, caption: &str) -> String {
        let largest = self.largest();
        let mut body = String::new();
        for (row, measure) in self.0.iter().enumerate() {
            let top = HEADING + row * ROW;
            let (y, length) = (top + 4, BAR_WIDTH * measure.length(largest).min(1.0));
            let end = LABEL_WIDTH + length as usize;
            body += &label(&measure.label, top);
            body += &format!(
                r##"<rect x="{LABEL_WIDTH}" y="{y}" width="{length:.1}" height="18" rx="3" fill="#586174"/>"##
            );
            body += &text(&measure.text(), end + 8, top, "start");
        }
        document(title, caption, WIDTH, self.0.len(), &body)
    }
}

impl Matrix {
    pub fn table(&self, title: &str) -> Table {
        let row = |(name, cells): &(String, Vec<Vec<usize>>)| {
            once(Cell::text(name))
                .chain(cells.iter().map(|it| Cell::count(it.len())))
                .collect()
        };
        Table::new(
            once(title).chain(self.columns.iter().map(String::as_str)),
            self.rows.iter().map(row),
        )
    }

    /// A cell's share of its row.
    pub fn share(cells: &[Vec<usize>], column: usize) -> f64 {
        cells[column].len() as f64 / cells.iter().map(Vec::len).sum::<usize>().max(1) as f64
    }

    pub fn svg(&self, title: &str, caption: &str) -> String {
        let left = |column: usize| LABEL_WIDTH + column * CELL_WIDTH;
        let centred = |content: &str, column, top| {
            text(content, left(column) + CELL_WIDTH / 2, top, "middle")
        };
        let mut body = String::new();
        for (column, name) in self.columns.iter().enumerate() {
            body += &centred(&shortened(name, 14), column, HEADING);
        }
        for ((name, cells), row) in self.rows.iter().zip(1..) {
            let top = HEADING + row * ROW;
            body += &label(name, top);
            for (column, samples) in cells.iter().enumerate() {
                let (x, opacity) = (left(column), 0.04 + 0.4 * Self::share(cells, column));
                body += &format!(
                    r##"<rect x="{x}" y="{top}" width="110" height="24" rx="3" fill="#006873" fill-opacity="{opacity:.2}"/>"##
                );
                body += &centred(&with_commas(samples.len()), column, top);
            }
        }
        let width = WIDTH.max(left(self.columns.len()) + 16);
        document(title, caption, width, self.rows.len() + 1, &body)
    }
}

fn label(name: &str, top: usize) -> String {
    text(&shortened(name, 30), LABEL_WIDTH - 8, top, "end")
}

fn text(content: &str, x: usize, top: usize, anchor: &str) -> String {
    let (y, content) = (top + 17, xml_text(content));
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{content}</text>"#)
}

fn document(title: &str, caption: &str, width: usize, rows: usize, body: &str) -> String {
    let (title, bottom) = (xml_text(title), HEADING + rows * ROW);
    let lines = wrapped(caption, 105);
    let caption = lines
        .iter()
        .enumerate()
        .map(|(place, it)| text(it, 16, bottom + 8 + place * 18, "start"));
    let (height, caption) = (bottom + 24 + lines.len() * 18, String::from_iter(caption));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1c2230"><rect width="{width}" height="{height}" fill="#ffffff"/><text x="16" y="28" font-size="18" font-weight="600">{title}</text>{body}<g fill="#586174">{caption}</g></svg>"##
    )
}
