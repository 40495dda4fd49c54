//! A grid comes in: Runorder's own sheet, another tool's export, or a table made by hand. Its tests go out.

mod content;
mod rows;
mod to_test;
mod tools;

use std::sync::LazyLock;

use regex::Regex;

use content::Cells;
pub use content::{is_code, is_number};

use super::columns::{Basis, Column, Corrections, Header};
use super::grid::{Grid, Row};
use super::headings::own_field;
use super::text::pattern;
use super::{Found, FoundTable, own_tables};
use crate::core::model::TestField;
use crate::error::{Result, refuse};

/// How far down a header is looked for.
pub const MOST_ROWS_ABOVE: usize = 60;

/// A header, and the index of the last row that it takes.
#[derive(Debug, Clone)]
pub struct Head {
    pub at: usize,
    pub header: Header,
}

impl Head {
    /// The row `at` as a header, by its headings and by the cells under it.
    fn of(grid: &Grid, at: usize, corrections: &Corrections) -> Self {
        let upper = Header::by_headings(&grid.rows[at], &grid.rows[at + 1..], corrections);
        match joined_with_next_row(&upper, grid.rows.get(at + 1)) {
            Some(joined) => Self { at: at + 1, header: Self::header_over(&joined, &grid.rows[at + 2..], corrections) },
            None => Self { at, header: Self::header_over(&grid.rows[at], &grid.rows[at + 1..], corrections) },
        }
    }

    pub fn header_over(row: &Row, below: &[Row], corrections: &Corrections) -> Header {
        let mut header = Header::by_headings(row, below, corrections);
        tools::mend(&mut header, below);
        content::guess(&mut header, below);
        header
    }

    /// The row that most likely heads the grid. It may turn out to be no header of tests.
    pub fn find(grid: &Grid, corrections: &Corrections) -> Option<Self> {
        let top = 0..grid.rows.len().min(MOST_ROWS_ABOVE);
        let mut known = Vec::new();
        for at in top.clone() {
            let header = Header::by_headings(&grid.rows[at], &grid.rows[at + 1..], corrections);
            if header.is_of_tests() {
                known.push((at, header));
            }
        }
        // A legend or a cover block above the table can look like a small header.
        let most = known.iter().map(|(_, header)| header.meanings()).max().unwrap_or(0);
        let is_full = |header: &Header| {
            header.meanings() + 1 >= most && (header.meanings() > 2 || most <= 2 || header.is_model())
        };
        let at = match known.iter().find(|(_, header)| is_full(header)) {
            Some((at, _)) => *at,
            None => {
                let widest = top.clone().map(|at| grid.rows[at].filled().count()).max()?;
                let is_wide = |row: &Row| row.filled().count() > 1 && 3 * row.filled().count() > 2 * widest;
                let first_wide = top.into_iter().find(|&at| is_wide(&grid.rows[at]))?;
                if !could_be_headings(&grid.rows[first_wide]) {
                    return None;
                }
                first_wide
            }
        };
        Some(Self::of(grid, at, corrections))
    }

    /// Whether its rows are whole tests, and not the numbered steps of one.
    pub fn names_tests(&self, grid: &Grid) -> bool {
        let header = &self.header;
        let has_codes = |at| Cells::of(header, &grid.rows[self.at + 1..], at).most(is_code);
        let has_title = header.position(Column::TITLE).is_some_and(|at| header.bases[at] != Basis::Content);
        let is_named = has_title || header.position(Column::ID).is_some_and(has_codes);
        header.is_of_tests() && (is_named || header.is_model() || header.is_corrected())
    }

    pub fn preview(&self, grid: &Grid) -> FoundTable {
        let first_row = grid.rows[self.at + 1..].iter().find(|row| row.filled().count() > 1);
        FoundTable {
            place: grid.place.clone(),
            header: self.header.clone(),
            first_row: first_row.map(|row| row.cells.clone()).unwrap_or_default(),
        }
    }
}

fn could_be_headings(row: &Row) -> bool {
    const LONGEST: usize = 80;
    row.filled().all(|cell| cell.len() < LONGEST && cell.parse::<f64>().is_err()) && !row.filled().take(1).any(is_code)
}

/// A header may take two rows: "Steps" above, and "Action" and "Expected result" below it.
fn joined_with_next_row(header: &Header, next: Option<&Row>) -> Option<Row> {
    let next = next?;
    let lower = Header::by_headings(next, &[], &Corrections::default());
    let is_unnamed = header.cell(next, Column::ID).is_empty() && header.cell(next, Column::TITLE).is_empty();
    let known = (0..next.cells.len()).filter(|&at| !lower.is_open(at)).count();
    let adds_a_meaning = lower.columns.iter().any(|column| column.has_meaning() && !header.columns.contains(column));
    if !is_unnamed || known < 2 || known < next.filled().count() || !adds_a_meaning {
        return None;
    }
    let mut cells = header.headings.to_vec();
    cells.resize(cells.len().max(next.cells.len()), String::new());
    for (cell, lower) in cells.iter_mut().zip(&next.cells) {
        if !lower.is_empty() {
            cell.clone_from(lower);
        }
    }
    Some(Row { number: next.number, cells })
}

pub fn read(grid: &Grid, head: &Head, corrections: &Corrections, found: &mut Found) -> Result<()> {
    found.tables.push(head.preview(grid));
    check_headings(grid, head, found)?;
    let cases = rows::into_cases(grid, head, corrections, found)?;
    note_rewritten_ids(grid, &cases.tests, found);
    to_test::add_all(grid, head, &cases, found)
}

/// In Runorder's own sheet a heading that it does not know may be a slip of the pen.
fn check_headings(grid: &Grid, Head { at, header }: &Head, found: &mut Found) -> Result<()> {
    if !header.is_model() && header.named("id").is_none() {
        return Ok(());
    }
    for (column, heading) in header.headings.iter().enumerate() {
        let is_second = header.columns[column] == Column::Keep
            && own_field(heading)
                .is_some_and(|field| header.headings[..column].iter().any(|it| own_field(it) == Some(field)));
        if is_second && header.is_model() && !header.is_corrected() {
            refuse!("{}: the column {heading} stands twice", grid.place_of(&grid.rows[*at]));
        }
        if header.is_open(column)
            && let Some(nearest) = own_tables::nearest_column::<TestField>(heading)
            && (header.is_model() || ["needs", "leaves", "after"].contains(&nearest))
        {
            found
                .notices
                .push(format!("{}: the column {heading} is kept as a field. Is it \"{nearest}\"?", grid.place));
        }
    }
    Ok(())
}

/// An id is text and stays as the cell shows it, so a later import of 1 would not find 1.0.
fn note_rewritten_ids(grid: &Grid, cases: &[rows::CaseRows], found: &mut Found) {
    static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+[.,]0$"));
    static EXPONENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d([.,]\d+)?E\+\d+$"));
    let ids: Vec<&str> = cases.iter().map(|case| case.cell(Column::ID)).collect();
    let are_all_whole = ids.iter().all(|id| WHOLE.is_match(id));
    if let Some(id) = ids.iter().find(|id| are_all_whole || EXPONENT.is_match(id)) {
        found.notices.push(format!(
            "{}: the id {id} is kept as it stands; if a spreadsheet rewrote it, save the ids as text",
            grid.place
        ));
    }
}
