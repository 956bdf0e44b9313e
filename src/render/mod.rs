//! Tables and charts as data, and as files for a paper or a slide. Text from outside stays text.

mod chart;
mod dots;
mod latex;
mod table;

pub use chart::{Chart, Matrix, Measure};
pub use dots::dot_plot;
pub use table::{Cell, Estimate, LEAST_P, Table, TableFormat, csv_rows};
