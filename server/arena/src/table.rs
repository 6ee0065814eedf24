//! Rows of results, for a terminal or a spreadsheet.

use std::io;

use ejecta_system::exit::printable;
use serde::Serialize;

/// Text that a spreadsheet does not take for a formula.
pub(crate) fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

pub(crate) fn csv_line(row: impl Serialize, with_head: bool) -> io::Result<String> {
    let mut csv = csv::WriterBuilder::new().has_headers(with_head).from_writer(Vec::new());
    csv.serialize(row)?;
    String::from_utf8(csv.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}

pub(crate) fn columns(head: &[&str], body: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows = vec![head.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()];
    rows.extend(body);
    let width = |column: usize| rows.iter().map(move |row| row[column].chars().count());
    let widths: Vec<usize> = (0..head.len()).map(|at| width(at).max().unwrap_or(0)).collect();
    rows.iter().map(|row| line(row, &widths)).collect()
}

pub(crate) fn line(row: &[impl AsRef<str>], widths: &[usize]) -> String {
    let cells = row.iter().zip(widths).map(|(cell, &width)| format!("{:width$}  ", cell.as_ref()));
    cells.collect::<String>().trim_end().to_owned() + "\n"
}
