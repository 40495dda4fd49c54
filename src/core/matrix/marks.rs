//! A matrix as a spreadsheet keeps it: an `x` or a 1 where a test covers an item, and often a blank where it does not.

use super::{Growing, Matrix};
use crate::error::{At, Error, Result, refuse};

const SAMPLED_ROWS: usize = 40;
const MOST_ROWS_ABOVE: usize = 3;

/// Whether the cell says that its item is covered, if it is a mark at all.
fn mark(cell: &str) -> Option<bool> {
    match cell {
        "" | "-" => Some(false),
        "x" | "X" | "х" | "Х" | "×" | "✓" | "✔" | "✅" | "○" | "●" => Some(true),
        _ => match cell.parse() {
            Ok(0.0) => Some(false),
            Ok(1.0_f64) => Some(true),
            _ => None,
        },
    }
}

pub struct Layout {
    delimiter: u8,
    /// Titles and the header.
    rows_above: usize,
    has_names: bool,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    builder.from_reader(text.as_bytes()).into_records()
}

/// One that most lines have.
fn delimiter_of(text: &str) -> Option<u8> {
    let top: Vec<&str> = text.lines().take(SAMPLED_ROWS).collect();
    let lines_with = |delimiter: u8| top.iter().filter(|line| line.contains(char::from(delimiter))).count();
    b"\t;,".iter().copied().find(|&delimiter| 2 * lines_with(delimiter) > top.len())
}

/// `None` for a table with a 0 or a 1 in every cell, which has a faster reader, and for lists of ids.
pub fn find(text: &str) -> Option<Layout> {
    let delimiter = delimiter_of(text)?;
    let rows: Vec<_> = records(text, delimiter).take(SAMPLED_ROWS).collect::<csv::Result<_>>().ok()?;
    let count = |row: &csv::StringRecord, is_mark: bool| {
        row.iter().skip(1).filter(|cell| !cell.is_empty() && mark(cell).is_some() == is_mark).count()
    };
    // A short header may name an item "x".
    let is_header = |row: &csv::StringRecord| {
        let is_short_and_full = row.len() <= 3 && row.iter().skip(1).all(|cell| !cell.is_empty());
        count(row, false) > if is_short_and_full { 0 } else { count(row, true) }
    };
    let rows_above = rows.iter().take(MOST_ROWS_ABOVE + 1).position(is_header).map_or(0, |header| header + 1);
    let body = &rows[rows_above..];
    let sum = |is_mark| body.iter().map(|row| count(row, is_mark)).sum::<usize>();
    let has_names = body.iter().any(|row| mark(&row[0]).is_none());
    // `4,1,` may be a list of ids that a spreadsheet has padded, and `a:1,` is one.
    let is_name_and_id = |cell: &str| cell.rsplit_once(':').is_some_and(|(_, id)| id.trim().parse::<u64>().is_ok());
    let is_lettered = |cell: &str| cell.contains(char::is_alphabetic) && !is_name_and_id(cell);
    let has_words = rows.iter().any(|row| row.iter().any(is_lettered));
    if sum(true) <= 2 * sum(false) || (has_names && !has_words) {
        return None;
    }
    let has_letters =
        body.iter().flatten().any(|cell| mark(cell).is_some() && cell.starts_with(|c: char| !c.is_ascii_digit()));
    let separator = char::from(delimiter);
    let has_blank =
        |line: &str| line.contains(separator) && line.split(separator).any(|cell| matches!(cell.trim(), "" | "\"\""));
    let has_content = |line: &&str| line.contains(|c: char| c != separator && !c.is_whitespace());
    let has_blanks = text.lines().skip(rows_above).filter(has_content).any(has_blank);
    if has_letters || has_blanks { Some(Layout { delimiter, rows_above, has_names }) } else { None }
}

pub fn read(text: &str, layout: &Layout) -> Result<Matrix> {
    let mut growing = Growing::<usize>::default();
    for record in records(text, layout.delimiter).skip(layout.rows_above) {
        let record = record.map_err(Error::new)?;
        let line = record.position().map_or(0, csv::Position::line);
        read_row(&record, layout, &mut growing).at(format_args!("line {line}"))?;
    }
    Ok(growing.finish())
}

fn read_row(record: &csv::StringRecord, layout: &Layout, growing: &mut Growing<usize>) -> Result<()> {
    let mut cells = record.iter();
    let name = if layout.has_names { cells.next() } else { None };
    if name == Some("") && record.iter().all(str::is_empty) {
        return Ok(());
    } else if name == Some("") {
        refuse!("it has no name, as the other rows do");
    }
    let row = growing.add_test(name.map(String::from))?;
    for (column, cell) in cells.enumerate() {
        let Some(is_covered) = mark(cell) else { refuse!("\"{cell}\" is not 0, 1, x or a blank") };
        if column >= growing.width {
            growing.widen(column + 1)?;
        }
        if is_covered {
            growing.matrix.rows[row].grow_and_insert(column);
        }
    }
    Ok(())
}
