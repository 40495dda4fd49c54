//! The table that tests were imported from, put together again. Tests come in; their rows go out, with cells filled in.

use super::{Cell, Sheet};
use crate::core::model::form::Field;
use crate::core::model::{TestCase, TestField, same};

#[derive(Default)]
pub struct ImportedTable {
    headings: Vec<String>,
    rows: Vec<Vec<Cell>>,
    /// Of each test, in the order in which they came. A test may have a row for each step.
    first_rows: Vec<usize>,
}

impl ImportedTable {
    /// A test that came from no table stands as in Runorder's own sheet.
    pub fn of<'a>(tests: impl IntoIterator<Item = &'a TestCase>) -> Self {
        let own_header: Vec<String> = TestField::COLUMNS.iter().map(|&(_, heading)| heading.to_owned()).collect();
        let mut table = Self::default();
        for test in tests {
            if test.origin.rows.is_empty() {
                table.add_test(&own_header, &[test.to_form().cells().to_vec()]);
            } else {
                table.add_test(&test.origin.header, &test.origin.rows);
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

    /// The last column with the likeliest of these headings whose every cell `fits`.
    pub fn find_column(&self, headings: &[&str], fits: impl Fn(&str) -> bool) -> Option<usize> {
        for heading in headings {
            for column in (0..self.headings.len()).rev() {
                if same(&self.headings[column], heading) && self.rows.iter().all(|row| fits(text_of(&row[column]))) {
                    return Some(column);
                }
            }
        }
        None
    }

    /// Adds a column with the first heading if the table has none of them.
    pub fn column(&mut self, headings: &[&str]) -> usize {
        self.find_column(headings, |_| true).unwrap_or_else(|| self.add_column(headings[0]))
    }

    pub fn texts_in(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| text_of(&row[column]))
    }

    pub fn clear(&mut self, column: usize) {
        for row in &mut self.rows {
            row[column] = "".into();
        }
    }

    /// In the first row of the test with this index.
    pub fn text(&self, test: usize, column: usize) -> &str {
        text_of(&self.rows[self.first_rows[test]][column])
    }

    pub fn set(&mut self, test: usize, column: usize, cell: impl Into<Cell>) {
        self.rows[self.first_rows[test]][column] = cell.into();
    }

    pub fn into_sheet(self, name: &'static str) -> Sheet {
        Sheet::new(name, self.headings, self.rows)
    }
}

fn text_of(cell: &Cell) -> &str {
    if let Cell::Text(text) = cell { text } else { "" }
}
