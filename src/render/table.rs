//! A table as CSV, Markdown, LaTeX and HTML.

use std::fmt::{self, Display, Formatter};
use std::iter::once;

use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use super::latex::latex;
use crate::language::{markdown_text, xml_text};
use crate::variants::all_variants;

/// A smaller p is written as less than this, never as zero.
pub const LEAST_P: f64 = 0.0001;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// What the figures rest on. It may be empty.
    pub caption: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// With this many decimals. `None` where it does not apply.
    Number(Option<f64>, usize),
    Estimate(Estimate),
    P(Option<f64>),
}

/// A fraction with its interval, shown in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub fraction: Option<f64>,
    pub bounds: Option<[f64; 2]>,
    pub is_best: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, EnumMessage, IntoStaticStr,
)]
pub enum TableFormat {
    #[strum(serialize = "CSV", message = "csv")]
    Csv,
    #[strum(serialize = "Markdown", message = "md")]
    Markdown,
    #[strum(serialize = "LaTeX", message = "tex")]
    Latex,
}

impl TableFormat {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn extension(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }
}

impl Cell {
    fn is_best(&self) -> bool {
        matches!(self, Self::Estimate(it) if it.is_best)
    }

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
            Self::Estimate(it) => {
                write!(out, "{}", Self::percent(it.fraction))?;
                it.rounded_bounds()
                    .map_or(Ok(()), |[low, high]| write!(out, " [{low}, {high}]"))
            }
            Self::P(Some(..LEAST_P)) => write!(out, "< {LEAST_P}"),
            Self::P(p) => Self::Number(*p, 4).fmt(out),
        }
    }
}

impl Estimate {
    /// In percent, with one decimal.
    pub(super) fn rounded_bounds(self) -> Option<[String; 2]> {
        self.bounds
            .map(|it| it.map(|it| format!("{:.1}", it * 100.0)))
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
            caption: String::new(),
        }
    }

    pub fn write(&self, format: TableFormat) -> String {
        match format {
            TableFormat::Csv => self.csv(),
            TableFormat::Markdown => self.markdown(),
            TableFormat::Latex => latex(self),
        }
    }

    pub fn html(&self) -> String {
        let class = |column| {
            if self.is_numeric(column) {
                " class=\"number\""
            } else {
                ""
            }
        };
        let header = self
            .header
            .iter()
            .enumerate()
            .map(|(at, it)| format!("<th{}>{}</th>", class(at), xml_text(it)));
        let cell = |(at, cell): (usize, &Cell)| {
            let text = match cell {
                // An interval may go below its figure, but stays whole.
                Cell::Estimate(_) => cell.to_string().replace(", ", ",\u{a0}"),
                _ => xml_text(&cell.to_string()),
            };
            format!(
                "<td{}>{}</td>",
                class(at),
                if cell.is_best() {
                    format!("<b>{text}</b>")
                } else {
                    text
                }
            )
        };
        let rows = self.rows.iter().map(|it| {
            format!(
                "<tr>{}</tr>\n",
                String::from_iter(it.iter().enumerate().map(cell))
            )
        });
        let caption =
            (!self.caption.is_empty()).then(|| format!("<p>{}</p>\n", xml_text(&self.caption)));
        format!(
            "<table>\n<tr>{}</tr>\n{}</table>\n{}",
            String::from_iter(header),
            String::from_iter(rows),
            caption.unwrap_or_default()
        )
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        !matches!(self.first_in(column), None | Some(Cell::Text(_)))
    }

    fn first_in(&self, column: usize) -> Option<&Cell> {
        self.rows.first()?.get(column)
    }

    /// An estimate takes three columns, and the caption one.
    fn csv(&self) -> String {
        let names = self.header.iter().enumerate().flat_map(|(column, name)| {
            let endings = if matches!(self.first_in(column), Some(Cell::Estimate(_))) {
                &["", " low", " high"][..]
            } else {
                &[""]
            };
            endings
                .iter()
                .map(move |it| csv_text(&format!("{name}{it}")))
        });
        let cells = |cell: &Cell| match cell {
            Cell::Text(text) => vec![csv_text(text)],
            Cell::Estimate(it) => [
                it.fraction,
                it.bounds.map(|it| it[0]),
                it.bounds.map(|it| it[1]),
            ]
            .map(|it| Cell::percent(it).to_string())
            .into(),
            number => vec![number.to_string()],
        };
        let last = |text: &str| (!self.caption.is_empty()).then(|| csv_text(text));
        let rows = self.rows.iter().map(|it| {
            it.iter()
                .flat_map(cells)
                .chain(last(&self.caption))
                .collect()
        });
        csv_rows(once(Vec::from_iter(names.chain(last("Basis")))).chain(rows))
    }

    fn markdown(&self) -> String {
        let cell = |cell: &Cell| match cell {
            Cell::Text(text) => markdown_text(text),
            best if best.is_best() => format!("**{best}**"),
            number => number.to_string(),
        };
        let header = Vec::from_iter(self.header.iter().map(|it| markdown_text(it)));
        let rule = (0..header.len())
            .map(|it| if self.is_numeric(it) { "--:" } else { "---" }.to_owned())
            .collect();
        let rows = self.rows.iter().map(|it| it.iter().map(cell).collect());
        let lines = [header, rule]
            .into_iter()
            .chain(rows)
            .map(|it: Vec<String>| format!("| {} |\n", it.join(" | ")));
        lines
            .chain(
                (!self.caption.is_empty()).then(|| format!("\n{}\n", markdown_text(&self.caption))),
            )
            .collect()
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_semicolon_cannot_start_another_cell() {
        assert_eq!(super::csv_rows([vec!["a;=1", "b"]]), "\"a;=1\",b\r\n");
    }
}
