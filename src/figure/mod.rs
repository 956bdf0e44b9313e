//! Tables and charts as data, and as files for a paper or a slide. Text from outside stays text.

mod chart;
mod table;

pub use chart::{Chart, Matrix, Measure};
pub use table::{Cell, Table, TableFormat, csv_rows};
