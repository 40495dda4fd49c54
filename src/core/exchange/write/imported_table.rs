//! The table that tests were imported from, put together again so that cells can be filled in.

use std::ops::Range;

use super::{Cell, Sheet};
use crate::core::exchange::read::{Row, field_name, field_under};
use crate::core::model::form::Field;
use crate::core::model::{Millis, TestCase, TestField, same};

#[derive(Default)]
pub struct ImportedTable {
    headings: Vec<String>,
    rows: Vec<Vec<Cell>>,
    /// Of each test, in the order in which they came. A test may have a row for each step.
    first_rows: Vec<usize>,
}

impl ImportedTable {
    /// A test that came from no table stands under the team's header, or with none as in Runorder's own sheet.
    pub fn of<'a>(tests: impl IntoIterator<Item = &'a TestCase>) -> Self {
        let tests: Vec<&TestCase> = tests.into_iter().collect();
        let own_header: Vec<String> = TestField::COLUMNS.iter().map(|&(_, heading)| heading.to_owned()).collect();
        let names_tests = |header: &&[String]| {
            let mut fields = header.iter().filter_map(|heading| field_under(heading));
            fields.any(|(field, _)| matches!(field, TestField::Id | TestField::Description))
        };
        let mut headers: Vec<&[String]> = tests.iter().map(|test| test.origin.header.as_ref()).collect();
        headers.dedup();
        let usual_header = headers.into_iter().find(names_tests).unwrap_or(&own_header);
        let mut table = Self::default();
        for test in tests {
            let origin = &test.origin;
            if origin.rows.is_empty() {
                let header = if origin.header.is_empty() { usual_header } else { &origin.header };
                table.add_test(header, &[cells_under(header, test)]);
            } else {
                table.add_test(&origin.header, &origin.rows);
            }
        }
        table
    }

    pub fn add_test(&mut self, header: &[String], rows: &[Vec<String>]) {
        let mut columns: Vec<usize> = Vec::new();
        for heading in header {
            // A heading may stand twice in one table.
            let is_free = |column: &usize| self.headings[*column] == *heading && !columns.contains(column);
            let known = (0..self.headings.len()).find(is_free);
            columns.push(known.unwrap_or_else(|| self.add_column(heading)));
        }
        self.first_rows.push(self.rows.len());
        for row in rows {
            let mut cells = vec![Cell::from(""); self.headings.len()];
            for (&column, text) in columns.iter().zip(row) {
                cells[column] = text.as_str().into();
            }
            self.rows.push(cells);
        }
    }

    pub fn add_column(&mut self, heading: &str) -> usize {
        self.headings.push(heading.to_owned());
        for row in &mut self.rows {
            row.push("".into());
        }
        self.headings.len() - 1
    }

    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// The last column with this heading.
    pub fn find_column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().rposition(|known| same(known, heading))
    }

    /// Each has its index for its number.
    pub fn rows_as_text(&self) -> Vec<Row> {
        let texts = |cells: &[Cell]| cells.iter().map(|cell| text_of(cell).to_owned()).collect();
        self.rows.iter().enumerate().map(|(number, cells)| Row { number, cells: texts(cells) }).collect()
    }

    /// The rows of the test with this index. It has at least one.
    pub fn rows_of(&self, test: usize) -> Range<usize> {
        self.first_rows[test]..self.first_rows.get(test + 1).copied().unwrap_or(self.rows.len())
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        text_of(&self.rows[row][column])
    }

    pub fn set(&mut self, row: usize, column: usize, cell: impl Into<Cell>) {
        self.rows[row][column] = cell.into();
    }

    pub fn into_sheet(self, name: &'static str) -> Sheet {
        Sheet::new(name, self.headings, self.rows)
    }
}

fn text_of(cell: &Cell) -> &str {
    if let Cell::Text(text) = cell { text } else { "" }
}

/// A sheet with needs is edited in the project, so its rows are not kept, and are written from the test as it is.
fn cells_under(header: &[String], test: &TestCase) -> Vec<String> {
    let form = test.to_form();
    let in_units = |time: Option<Millis>, unit: Millis| time.map(|time| (time.seconds() / unit.seconds()).to_string());
    let mut cells = Vec::new();
    for heading in header {
        let kept = test.fields.iter().find(|(name, _)| same(name, field_name(heading)));
        let text = match (kept, field_under(heading)) {
            (Some((_, text)), _) => Some(text.clone()),
            (None, Some((field, Millis::SECOND))) => Some(form[field].clone()),
            (None, Some((TestField::Duration, unit))) => in_units(test.duration, unit),
            (None, Some((TestField::Wait, unit))) => in_units(test.wait, unit),
            (None, Some((field, _))) => Some(form[field].clone()),
            (None, None) => None,
        };
        cells.push(text.unwrap_or_default());
    }
    cells
}
