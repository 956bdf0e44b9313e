//! A table for a paper. It needs booktabs, and nothing else.

use super::{Cell, Table};

/// Longer text takes several lines, so that the table fits a page.
const HEADING_CHARACTERS: usize = 10;
const TEXT_CHARACTERS: usize = 22;
/// More get smaller type.
const ROOMY_COLUMNS: usize = 6;

pub fn latex(table: &Table) -> String {
    let side = |column: usize| if table.is_numeric(column) { 'r' } else { 'l' };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let header = table
        .header
        .iter()
        .enumerate()
        .map(|(column, it)| stacked(it, HEADING_CHARACTERS, side(column)));
    let tabular = format!(
        "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        String::from_iter((0..table.header.len()).map(side)),
        line(header.collect()),
        String::from_iter(
            table
                .rows
                .iter()
                .map(|it| line(it.iter().map(cell).collect()))
        ),
    );
    let size = if table.header.len() > ROOMY_COLUMNS {
        "scriptsize"
    } else {
        "footnotesize"
    };
    let body = match table.caption.as_str() {
        "" => tabular,
        caption => format!(
            "\\begin{{table}}\n\\centering\\{size}\\setlength{{\\tabcolsep}}{{3pt}}\\renewcommand{{\\arraystretch}}{{1.25}}\n\\caption{{{}}}\n\\smallskip\n{tabular}\\end{{table}}\n",
            latex_text(caption)
        ),
    };
    format!("% In the preamble: \\usepackage{{booktabs}}\n{body}")
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => stacked(text, TEXT_CHARACTERS, 'l'),
        Cell::Estimate(it) => {
            let number = self::cell(&Cell::percent(it.fraction));
            let number = if it.is_best {
                format!("\\textbf{{{number}}}")
            } else {
                number
            };
            it.rounded_bounds().map_or(number.clone(), |[low, high]| {
                format!("{number}$_{{{low}}}^{{{high}}}$")
            })
        }
        number => number.to_string().replace('-', "$-$").replace('<', "$<$"),
    }
}

/// In lines that end after a space or a name's punctuation.
fn stacked(text: &str, width: usize, side: char) -> String {
    let mut lines: Vec<String> = Vec::new();
    for piece in text.split_inclusive([' ', '-', '/', '_']) {
        match lines.last_mut() {
            Some(last) if last.chars().count() + piece.trim_end().chars().count() <= width => {
                last.push_str(piece)
            }
            _ => lines.push(piece.to_owned()),
        }
    }
    let lines = Vec::from_iter(lines.iter().map(|it| latex_text(it.trim_end())));
    match lines.len() {
        ..=1 => lines.concat(),
        _ => format!("\\shortstack[{side}]{{{}}}", lines.join("\\\\")),
    }
}

fn latex_text(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        // At the start of a row, these would be read as part of the line break before it.
        '[' | '*' => format!("{{{character}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '−' => "$-$".to_owned(),
        '→' => "$\\rightarrow$".to_owned(),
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
