//! Text from outside stays text in every table and chart.

use ptool_studio::evaluation::{Cell, Chart, Figure, Matrix, Measure, Plot, Table};
use ptool_studio::render::{TableFormat, svg};

use crate::support::assert_contains;

fn written(text: &str, format: TableFormat) -> String {
    let table = Table::new(
        ["Run", "Change"],
        [vec![Cell::text(text), Cell::percent(Some(-0.032))]],
    );
    format.render(&Figure {
        table,
        caption: "Made up.".to_owned(),
        ..Figure::default()
    })
}

#[test]
fn a_spreadsheet_finds_no_formula_but_keeps_negative_numbers() {
    assert_eq!(
        written("=SUM(A1,\"x\")", TableFormat::Csv),
        "Run,Change,Basis\r\n\"'=SUM(A1,\"\"x\"\")\",-3.20,Made up.\r\n"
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
        r"\shortstack[l]{{[}1] \textbackslash{}input\{x\} 5\% \&\\\$y\_1\textasciicircum{}2\$ \#} & $-$3.20 \\",
    );
}

#[test]
fn markdown_finds_no_markup() {
    assert_eq!(
        written("a|<b>\n[c](d)", TableFormat::Markdown),
        "| Run | Change |\n| --- | --: |\n| a\\|\\<b\\> \\[c\\](d) | -3.20 |\n\nMade up.\n"
    );
}

#[test]
fn a_picture_holds_no_foreign_element() {
    let evil = "<script>&";
    let matrix = Matrix {
        columns: vec![evil.to_owned()],
        rows: vec![(evil.to_owned(), vec![vec![0]])],
    };
    for plot in [
        Plot::Bars(Chart(vec![Measure::count(evil, 2)])),
        Plot::Matrix(matrix),
    ] {
        let figure = Figure {
            title: evil.to_owned(),
            caption: evil.to_owned(),
            ..Figure::default()
        };
        let svg = svg(&figure.with_plot(plot)).unwrap().0;
        assert!(!svg.contains("<script") && svg.matches("&lt;script&gt;&amp;").count() >= 3);
    }
}
