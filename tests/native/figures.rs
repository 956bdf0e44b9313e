//! Text from outside stays text in every table and chart.

use ptool_studio::render::{Cell, Chart, Matrix, Measure, Table, TableFormat};

use crate::support::assert_contains;

fn written(text: &str, format: TableFormat) -> String {
    Table::new(
        ["Run", "Change"],
        [vec![Cell::text(text), Cell::percent(Some(-0.032))]],
    )
    .write(format)
}

#[test]
fn a_spreadsheet_finds_no_formula_but_keeps_negative_numbers() {
    assert_eq!(
        written("=SUM(A1,\"x\")", TableFormat::Csv),
        "Run,Change\r\n\"'=SUM(A1,\"\"x\"\")\",-3.20\r\n"
    );
    for start in ["+", "-", "@", " =", "\t"] {
        assert_contains(
            written(&format!("{start}1"), TableFormat::Csv),
            &format!("'{start}1"),
        );
    }
}

#[test]
fn latex_finds_no_command() {
    let latex = written("[1] \\input{x} 5% & $y_1^2$\n#", TableFormat::Latex);
    assert_contains(&latex, "\\begin{tabular}{lr}");
    assert_contains(
        &latex,
        r"\shortstack[l]{{[}1] \textbackslash{}input\{x\} 5\% \& \$y\_\\1\textasciicircum{}2\$ \#} & $-$3.20 \\",
    );
}

#[test]
fn markdown_finds_no_markup() {
    assert_eq!(
        written("a|<b>\n[c](d)", TableFormat::Markdown),
        "| Run | Change |\n| --- | --: |\n| a\\|\\<b\\> \\[c\\](d) | -3.20 |\n"
    );
}

#[test]
fn a_picture_holds_no_foreign_element() {
    let evil = "<script>&";
    let matrix = Matrix {
        columns: vec![evil.to_owned()],
        rows: vec![(evil.to_owned(), vec![vec![0]])],
    };
    for svg in [
        Chart(vec![Measure::count(evil, 2)]).svg(evil, evil),
        matrix.svg(evil, evil),
    ] {
        assert!(!svg.contains("<script") && svg.matches("&lt;script&gt;&amp;").count() >= 3);
    }
}
