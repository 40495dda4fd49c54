//! A copy of the team's own workbook, with a cycle's results in the place of the old ones and all else as it was.
//!
//! A test is found by the cells that it was imported from, less the result columns. So rows may have moved, and the
//! workbook may hold the results of another cycle.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::team_sheet;
use crate::core::exchange::read::results::words;
use crate::core::exchange::read::{Grid, Row};
use crate::core::exchange::write::Cell;
use crate::core::exchange::write::imported_table::ImportedTable;
use crate::core::exchange::write::workbook_copy::{self, NewTexts};
use crate::core::execution::Summary;
use crate::core::execution::summary::Case;
use crate::core::model::{Id, Project, TestCase, same, some_of};
use crate::error::{Result, refuse};

/// The tests that were imported under one header.
type TestsOfHeader<'a> = Vec<(Id, &'a TestCase)>;

/// The tests that stand under one header row.
#[derive(Default)]
struct Table<'a> {
    /// `None` for one that is not in the cycle, or has been edited since it was imported.
    cases: Vec<Option<&'a Case>>,
    /// Of each case.
    rows: Vec<&'a [Row]>,
}

/// The bytes of the copy, and notices on what it lacks.
pub fn of(project: &Project, summary: &Summary, original: &[u8]) -> Result<(Vec<u8>, Vec<String>)> {
    let grids = Grid::from_workbook("", original)?;
    let cases: FxHashMap<Id, &Case> = summary.cases.iter().map(|case| (case.id, case)).collect();
    let mut found: FxHashSet<Id> = FxHashSet::default();
    let mut by_sheet: BTreeMap<String, NewTexts> = BTreeMap::new();
    for grid in grids.iter().filter(|grid| !grid.is_hidden) {
        let mut tables = Vec::new();
        for (header, tests) in tests_by_header(project, grid, &grids) {
            let under_each = tables_in(grid, header, &tests, &cases, summary).into_iter();
            tables.extend(under_each.map(|(header_row, table)| (header, header_row, table)));
        }
        let known: FxHashSet<usize> =
            tables.iter().flat_map(|(.., table)| table.rows.iter().copied().flatten()).map(|row| row.number).collect();
        for (header, header_row, mut table) in tables {
            found.extend(table.cases.iter().flatten().map(|case| case.id));
            add_edited_rows(&mut table, &grid.rows[header_row.map_or(0, |index| index + 1)..], header, &known);
            let texts = by_sheet.entry(grid.sheet.clone()).or_default();
            fill(texts, grid, header, header_row.map(|index| &grid.rows[index]), &table, summary);
        }
    }
    if found.is_empty() {
        refuse!("it has none of the cycle's tests as they were imported; import it again first");
    }

    let copy = workbook_copy::with_texts(original, by_sheet)?;
    let mut notices = Vec::new();
    let missing: Vec<&str> =
        summary.cases.iter().filter(|case| !found.contains(&case.id)).map(|case| case.test.id.as_str()).collect();
    if !missing.is_empty() {
        notices.push(format!("Left out, because the workbook lacks them as they were imported: {}", some_of(missing)));
    }
    if !copy.formulas.is_empty() {
        notices.push(format!("Not filled in, because they hold formulas: {}", some_of(&copy.formulas)));
    }
    Ok((copy.bytes, notices))
}

/// The tests that came from this sheet, or from one whose name the workbook does not have.
fn tests_by_header<'a>(project: &'a Project, grid: &Grid, all: &[Grid]) -> BTreeMap<&'a [String], TestsOfHeader<'a>> {
    let came_from = |test: &TestCase, grid: &Grid| {
        test.origin.part.rsplit_once('/').is_some_and(|(_, sheet)| sheet == grid.sheet.replace('/', " "))
    };
    let mut by_header: BTreeMap<&[String], TestsOfHeader> = BTreeMap::new();
    for (id, test) in project.tests.iter() {
        let has_own_rows = !test.origin.rows.is_empty() && test.continues.is_empty();
        if has_own_rows && (came_from(test, grid) || !all.iter().any(|other| came_from(test, other))) {
            by_header.entry(&test.origin.header).or_default().push((id, test));
        }
    }
    by_header
}

/// By the index of the header row above them, since a sheet may repeat its header for each section.
fn tables_in<'a>(
    grid: &'a Grid,
    header: &[String],
    tests: &TestsOfHeader,
    cases: &FxHashMap<Id, &'a Case>,
    summary: &Summary,
) -> BTreeMap<Option<usize>, Table<'a>> {
    let own_columns: Vec<usize> =
        (0..header.len()).filter(|&at| !team_sheet::may_hold_results(&header[at], summary)).collect();
    let key_of = |cells: &[String]| -> Vec<String> {
        own_columns.iter().map(|&column| cells.get(column).cloned().unwrap_or_default()).collect()
    };
    let mut rows_by_key: FxHashMap<Vec<String>, Vec<usize>> = FxHashMap::default();
    for (index, row) in grid.rows.iter().enumerate() {
        rows_by_key.entry(key_of(&row.cells)).or_default().push(index);
    }
    let mut tests_by_key: BTreeMap<Vec<String>, TestsOfHeader> = BTreeMap::new();
    for &(id, test) in tests {
        tests_by_key.entry(key_of(&test.origin.rows[0])).or_default().push((id, test));
    }

    let header_rows: Vec<usize> = (0..grid.rows.len()).filter(|&index| is_header(&grid.rows[index], header)).collect();
    let mut tables: BTreeMap<Option<usize>, Table> = BTreeMap::new();
    for (key, alike) in tests_by_key {
        // Tests that look alike go by their order, which says nothing once their number has changed.
        let Some(first_rows) = rows_by_key.get(&key).filter(|rows| rows.len() == alike.len()) else { continue };
        for ((id, test), &first) in alike.into_iter().zip(first_rows) {
            let pairs = grid.rows[first..].iter().zip(&test.origin.rows);
            let length = pairs.take_while(|(row, imported)| key_of(&row.cells) == key_of(imported)).count();
            let table = tables.entry(header_rows.iter().copied().rfind(|&row| row < first)).or_default();
            table.cases.push(cases.get(&id).copied());
            table.rows.push(&grid.rows[first..first + length]);
        }
    }
    tables
}

/// A row that is no known test's may still hold an old Pass. A legend or a line of totals has fewer cells.
fn add_edited_rows<'a>(table: &mut Table<'a>, below: &'a [Row], header: &[String], known: &FxHashSet<usize>) {
    const LEAST_CELLS: usize = 3;
    let last_known = table.rows.iter().copied().flatten().map(|row| row.number).max().unwrap_or(0);
    for row in below.iter().take_while(|row| !is_header(row, header)).filter(|row| !known.contains(&row.number)) {
        let is_a_test = row.number < last_known || row.filled().count() >= LEAST_CELLS;
        if is_a_test && row.filled().any(|cell| words::status(cell).is_some()) {
            table.cases.push(None);
            table.rows.push(std::slice::from_ref(row));
        }
    }
}

fn is_header(row: &Row, header: &[String]) -> bool {
    let pairs = row.cells.iter().zip(header).filter(|(cell, _)| !cell.is_empty());
    let matching = pairs.clone().filter(|(cell, heading)| same(cell, heading)).count();
    2 * matching > pairs.count()
}

/// Adds the cells of `table` that the results change.
fn fill(
    texts: &mut NewTexts,
    grid: &Grid,
    header: &[String],
    header_row: Option<&Row>,
    table: &Table,
    summary: &Summary,
) {
    // Columns are added beyond all that the sheet holds. It may have some from an earlier cycle.
    let width = grid.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut headings = header.to_vec();
    for column in header.len()..width {
        headings.push(header_row.map_or("", |row| row.cell(column)).to_owned());
    }
    let mut as_it_is = ImportedTable::default();
    for rows in &table.rows {
        let cells: Vec<Vec<String>> = rows.iter().map(|row| row.cells.clone()).collect();
        as_it_is.add_test(&headings, &cells);
    }
    let filled = team_sheet::filled_in(as_it_is, summary, &table.cases).rows;

    let mut set = |row: &Row, column: usize, cell: &Cell| {
        if let Cell::Text(text) = cell
            && (text != row.cell(column) || column >= headings.len())
        {
            texts.entry(row.number).or_default().insert(column, text.clone());
        }
    };
    if let Some(row) = header_row {
        for (column, heading) in filled[0].iter().enumerate().skip(headings.len()) {
            set(row, column, heading);
        }
    }
    for (row, cells) in table.rows.iter().copied().flatten().zip(&filled[1..]) {
        for (column, cell) in cells.iter().enumerate() {
            set(row, column, cell);
        }
    }
}
