//! Finds the tables of results in a sheet. A header may take two rows, come again, or give way to another.

use super::columns::Environments;
use super::words::{self, Role};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::grid::{Grid, MOST_ROWS_ABOVE, Row};
use crate::core::exchange::read::headings::meaning_of;
use crate::core::exchange::read::layout::Layouts;
use crate::core::exchange::read::table::head::Head;

/// The rows that stand under one header.
pub struct Table<'a> {
    /// With the environment that stands over or under a heading joined to it.
    pub header: Row,
    pub rows: Vec<&'a Row>,
}

/// The tables of a sheet, and the rows above the first.
pub fn tables_in<'a>(grid: &'a Grid, layouts: &Layouts, environments: &Environments) -> (Vec<Table<'a>>, &'a [Row]) {
    let Some(first) = first_header(grid, layouts, environments) else { return (Vec::new(), &grid.rows) };
    let mut tables: Vec<Table> = Vec::new();
    let mut current = 0;
    let mut at = first;
    while let Some(row) = grid.rows.get(at) {
        if at != first && row.cells != grid.rows[first].cells && !heads_verdicts(row, environments) {
            tables[current].rows.push(row);
            at += 1;
            continue;
        }
        let mut header = row.clone();
        let above = at.checked_sub(1).map(|above| &grid.rows[above]);
        if let Some(above) = above.filter(|above| above.filled().all(|cell| environments.has(cell))) {
            join_environments_above(&mut header, above);
            if let Some(table) = tables.get_mut(current) {
                table.rows.pop_if(|last| last.number == above.number);
            }
        }
        if let Some(below) = grid.rows.get(at + 1).filter(|below| is_lower_half(row, below, environments)) {
            join_lower_half(&mut header, below, environments);
            at += 1;
        }
        current = tables.iter().position(|table| table.header.cells == header.cells).unwrap_or(tables.len());
        if current == tables.len() {
            tables.push(Table { header, rows: Vec::new() });
        }
        at += 1;
    }
    (tables, &grid.rows[..first])
}

fn first_header(grid: &Grid, layouts: &Layouts, environments: &Environments) -> Option<usize> {
    let top = &grid.rows[..grid.rows.len().min(MOST_ROWS_ABOVE)];
    let of_verdicts = top.iter().position(|row| heads_verdicts(row, environments));
    let of_tests = Head::find(grid, layouts).filter(|head| head.header.is_of_tests()).map(|head| {
        // The importer gives the last row of a header that takes two.
        let is_whole = head.at == 0 || *grid.rows[head.at].cells == *head.header.headings;
        if is_whole { head.at } else { head.at - 1 }
    });
    let names_tests = |row: &Row| row.filled().count() > 1 && row.filled().any(is_heading_of_tests);
    let has_verdicts =
        |row: &Row| row.filled().count() > 1 && row.filled().any(|cell| is_of_verdicts(cell, environments));
    let likeliest = [of_verdicts, of_tests].into_iter().flatten().min();
    likeliest.or_else(|| top.iter().position(names_tests)).or_else(|| top.iter().position(has_verdicts))
}

fn is_heading_of_tests(cell: &str) -> bool {
    meaning_of(cell).is_some_and(|meaning| matches!(meaning.column, Column::ID | Column::TITLE))
        || words::heading(cell).is_some_and(|heading| heading.role == Role::Test)
}

/// A browser's name alone does not count: a row of results may have one too.
fn is_of_verdicts(cell: &str, environments: &Environments) -> bool {
    let heading = environments.read_heading(cell).filter(|(_, environment)| *environment != cell);
    heading.is_some_and(|(heading, _)| matches!(heading.role, Role::Verdict | Role::Status))
}

fn heads_verdicts(row: &Row, environments: &Environments) -> bool {
    // A test may be called "Status", and a step "Check".
    let is_value = |cell: &str| words::bare_status(cell).is_some() || cell.starts_with(|c: char| c.is_ascii_digit());
    let is_known = |cell: &&str| meaning_of(cell).is_some() || environments.read_heading(cell).is_some();
    let has_value = row.filled().take(1).any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    !has_value
        && row.filled().any(is_heading_of_tests)
        && row.filled().any(|cell| is_of_verdicts(cell, environments))
        && !row.filled().filter(|cell| !is_known(cell)).any(|cell| words::bare_status(cell).is_some())
        && 2 * row.filled().filter(|cell| is_value(cell)).count() < row.filled().count()
}

fn is_lower_half(upper: &Row, lower: &Row, environments: &Environments) -> bool {
    let names_a_test =
        (0..upper.cells.len()).any(|at| !lower.cell(at).is_empty() && is_heading_of_tests(upper.cell(at)));
    let is_heading = |cell: &str| meaning_of(cell).is_some() || environments.read_heading(cell).is_some();
    !names_a_test && lower.filled().count() > 1 && lower.filled().all(is_heading)
}

/// What stands in a row at this column, or in a cell further left that may be merged over it.
fn spanning(row: &Row, column: usize) -> &str {
    (0..=column).rev().map(|at| row.cell(at)).find(|cell| !cell.is_empty()).unwrap_or_default()
}

fn join_environments_above(header: &mut Row, above: &Row) {
    for (at, cell) in header.cells.iter_mut().enumerate() {
        let is_of_results = words::heading(cell).is_some_and(|it| !matches!(it.role, Role::Test | Role::Environment));
        if is_of_results && !spanning(above, at).is_empty() {
            *cell = format!("{}: {cell}", spanning(above, at));
        }
    }
}

fn join_lower_half(header: &mut Row, lower: &Row, environments: &Environments) {
    let upper = header.clone();
    header.cells.resize(upper.cells.len().max(lower.cells.len()), String::new());
    for (at, cell) in lower.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let over = spanning(&upper, at);
        let is_evidence = words::heading(over).is_some_and(|heading| heading.role != Role::Environment);
        let are_both_needed = environments.has(over) || (environments.has(cell) && is_evidence);
        header.cells[at] = if are_both_needed { format!("{over} {cell}") } else { cell.clone() };
    }
}

pub fn opens_with_header(grid: &Grid, environments: &Environments) -> bool {
    let Some(row) = grid.rows.first() else { return false };
    let is_known = |cell: &str| meaning_of(cell).is_some() || environments.read_heading(cell).is_some();
    heads_verdicts(row, environments) || (row.filled().count() > 1 && row.filled().all(is_known))
}

pub fn is_own_report(header: &Row) -> bool {
    header.filled().any(|heading| heading == "measured steps (s)")
}
