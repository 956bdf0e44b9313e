//! A table as CSV, Markdown and LaTeX.

use std::fmt::{self, Display, Formatter};
use std::iter::once;

use crate::wording::markdown_text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// With this many decimals. `None` where it does not apply.
    Number(Option<f64>, usize),
}

table! {
    TableFormat: (&'static str, &'static str) {
        Csv => ("CSV", "csv"),
        Markdown => ("Markdown", "md"),
        Latex => ("LaTeX", "tex"),
    }
}

impl TableFormat {
    pub fn label(self) -> &'static str {
        self.row().0
    }

    pub fn extension(self) -> &'static str {
        self.row().1
    }

    fn escape(self, text: &str) -> String {
        match self {
            Self::Csv => csv_text(text),
            Self::Markdown => markdown_text(text),
            Self::Latex => latex_text(text),
        }
    }
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn count(count: usize) -> Self {
        Self::Number(Some(count as f64), 0)
    }

    pub fn percent(fraction: Option<f64>) -> Self {
        Self::Number(fraction.map(|it| it * 100.0), 2)
    }
}

impl Display for Cell {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Number(Some(number), decimals) => write!(out, "{number:.decimals$}"),
            Self::Number(None, _) => out.write_str("n/a"),
        }
    }
}

impl Table {
    pub fn new<T: Into<String>>(
        header: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    pub fn write(&self, format: TableFormat) -> String {
        let cell = |cell: &Cell| match cell {
            Cell::Text(text) => format.escape(text),
            number => number.to_string(),
        };

        let header = Vec::from_iter(self.header.iter().map(|it| format.escape(it)));
        let rows = self
            .rows
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(cell)));
        let aligned = |left: &str, right: &str| {
            let alignment = |column| match self.rows.first().and_then(|row| row.get(column)) {
                Some(Cell::Number(..)) => right.to_owned(),
                _ => left.to_owned(),
            };
            Vec::from_iter((0..header.len()).map(alignment))
        };
        match format {
            TableFormat::Csv => csv_rows(once(header).chain(rows)),
            TableFormat::Markdown => {
                let rule = aligned("---", "--:");
                [header, rule]
                    .into_iter()
                    .chain(rows)
                    .map(|it| format!("| {} |\n", it.join(" | ")))
                    .collect()
            }
            TableFormat::Latex => {
                let line = |cells: &[String]| format!("{} \\\\\n", cells.join(" & "));
                let columns = aligned("l", "r").concat();
                let body = String::from_iter(rows.map(|it| line(&it)));
                format!(
                    "\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{body}\\hline\n\\end{{tabular}}\n",
                    line(&header)
                )
            }
        }
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not.
fn csv_text(text: &str) -> String {
    let is_formula = text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r']);
    if is_formula {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub fn csv_rows<T: AsRef<[u8]>>(rows: impl IntoIterator<Item = Vec<T>>) -> String {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        // This quotes a cell with a semicolon, at which many spreadsheets would divide it.
        .comment(Some(b';'))
        .from_writer(&mut bytes);
    // Writing to memory cannot fail.
    _ = rows
        .into_iter()
        .try_for_each(|row| writer.write_record(row));
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn latex_text(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        // At the start of a row, these would be read as part of the line break before it.
        '[' | '*' => format!("{{{character}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    });
    escaped.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_semicolon_cannot_start_another_cell() {
        assert_eq!(super::csv_rows([vec!["a;=1", "b"]]), "\"a;=1\",b\r\n");
    }
}
