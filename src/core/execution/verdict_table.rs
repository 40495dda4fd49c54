//! Reads verdicts that were given outside a run. A filled guide or any table with ids and verdicts comes in; its rows go out.

use std::path::Path;

use super::RecordedVerdict;
use crate::core::exchange::read::{Grid, Row, grids_of};
use crate::core::model::{StepResult, Verdict, cell, same};
use crate::error::{At, Result, refuse};

/// The headings that each column is known by, the likeliest first.
const ID: &[&str] = &["id", "test", "test id", "case id", "test case id", "key", "case"];
const VERDICT: &[&str] = &["verdict", "pass/fail", "outcome", "status", "result"];
const ENVIRONMENT: &[&str] = &["environment", "platform", "configuration"];
const DEFECTS: &[&str] = &["defects", "defect", "bugs", "bug"];
const NOTE: &[&str] = &["note", "notes", "comment", "comments"];
const ACTUAL: &[&str] = &["actual", "actual result"];
const TESTER: &[&str] = &["tester", "tested by"];

/// A title and totals may stand above the header.
const ROWS_ABOVE_HEADER: usize = 20;

/// Reads every sheet that has such a header. One verdict that cannot be read refuses the whole file.
pub fn read(path: &Path) -> Result<Vec<RecordedVerdict>> {
    let mut rows = Vec::new();
    let mut has_table = false;
    for grid in grids_of(path)? {
        let is_header = |row: &Row| column_of(row, ID).is_some() && column_of(row, VERDICT).is_some();
        if let Some(header) = grid.rows.iter().take(ROWS_ABOVE_HEADER).position(is_header) {
            has_table = true;
            read_table(&grid, header, &mut rows)?;
        }
    }
    if !has_table {
        refuse!("{}: no row is a header with the columns id and verdict", path.display());
    }
    Ok(rows)
}

fn column_of(header: &Row, headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|heading| header.cells.iter().position(|cell| same(cell, heading)))
}

fn read_table(grid: &Grid, header: usize, rows: &mut Vec<RecordedVerdict>) -> Result<()> {
    let body = &grid.rows[header + 1..];
    let header = &grid.rows[header];
    let columns = [ID, VERDICT, ENVIRONMENT, DEFECTS, NOTE, ACTUAL, TESTER].map(|headings| column_of(header, headings));
    for row in body.iter().filter(|row| row.cells != header.cells) {
        let [test, verdict, environment, defects, note, actual, tester] =
            columns.map(|column| column.map_or("", |column| row.cell(column)));
        let place = || format!("{}, row {}", grid.place, row.number);
        let verdict = read_verdict(verdict).at(place())?;
        if test.is_empty() {
            if verdict.is_some() {
                refuse!("{}: it has a verdict and no id", place());
            }
            continue;
        }
        let outcome = StepResult {
            verdict,
            defects: cell::read_ids(defects),
            note: note.to_owned(),
            actual: actual.to_owned(),
            ..StepResult::default()
        };
        rows.push(RecordedVerdict {
            test: test.into(),
            environment: environment.into(),
            tester: tester.into(),
            outcome,
        });
    }
    Ok(())
}

fn read_verdict(cell: &str) -> Result<Option<Verdict>> {
    match Verdict::read(cell) {
        None if !Verdict::is_missing_in(cell) => {
            refuse!("\"{cell}\" is no verdict; write pass, fail, blocked or skip, or leave it empty")
        }
        verdict => Ok(verdict),
    }
}
