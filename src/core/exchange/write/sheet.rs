//! A table as CSV, or as a sheet of a workbook.

use std::path::Path;

use rust_xlsxwriter::{Format, FormatAlign, Workbook};

use crate::core::exchange::needs_guard;
use crate::core::model::Millis;
use crate::error::{At, Error, Result, refuse};

/// Excel's limit, in UTF-16 units.
pub(super) const LONGEST_CELL: usize = 32_767;

#[derive(Debug, Clone)]
pub enum Cell {
    Text(String),
    Number(f64),
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl From<Millis> for Cell {
    fn from(time: Millis) -> Self {
        Self::Number(time.seconds())
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(cell: Option<T>) -> Self {
        cell.map_or(Self::Text(String::new()), T::into)
    }
}

pub struct Sheet {
    pub name: &'static str,
    /// The first is the header.
    pub rows: Vec<Vec<Cell>>,
}

impl Sheet {
    pub fn new<H: Into<Cell>>(
        name: &'static str,
        header: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { name, rows: std::iter::once(header.into_iter().map(H::into).collect()).chain(rows).collect() }
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let text = |cell: &Cell| match cell {
            Cell::Text(text) if needs_guard(text) => format!("'{text}"),
            Cell::Text(text) => text.clone(),
            Cell::Number(number) => number.to_string(),
        };
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row.iter().map(text)).map_err(Error::new)?;
        }
        let bytes = writer.into_inner().map_err(Error::new)?;
        // Without the mark Excel takes UTF-8 for the local code page.
        Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
    }

    /// A workbook of all the sheets, or the first as CSV, by the file's ending.
    pub fn save(sheets: &[Self], path: &Path) -> Result<()> {
        let bytes = if super::ending(path, &["xlsx", "csv"])? == "csv" { sheets[0].csv() } else { workbook(sheets) };
        super::save(path, &bytes.at(path.display())?)
    }
}

fn workbook(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let body = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    // Text format keeps "+1 Email" from becoming a formula when someone edits the cell.
    let (text_body, head) = (body.clone().set_num_format("@"), body.clone().set_bold().set_background_color(0xE8EBF2));
    let mut workbook = Workbook::new();
    for sheet in sheets {
        let page = workbook.add_worksheet().set_name(sheet.name).map_err(Error::new)?;
        let mut widths = vec![6; sheet.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (cells, row) in sheet.rows.iter().zip(0..) {
            for ((cell, column), width) in cells.iter().zip(0..).zip(&mut widths) {
                match cell {
                    Cell::Number(number) => page.write_number_with_format(row, column, *number, &body),
                    Cell::Text(text) if text.encode_utf16().count() > LONGEST_CELL => {
                        refuse!(
                            "row {} of {} has a cell over Excel's limit of 32,767 characters: write CSV instead",
                            row + 1,
                            sheet.name
                        )
                    }
                    Cell::Text(text) => {
                        *width = text.lines().map(|line| line.chars().count()).fold(*width, usize::max).min(50);
                        let guard = if text.starts_with('\'') && needs_guard(text) { "'" } else { "" };
                        page.write_string_with_format(
                            row,
                            column,
                            format!("{guard}{text}"),
                            if row == 0 { &head } else { &text_body },
                        )
                    }
                }
                .map_err(Error::new)?;
            }
        }
        for (width, column) in widths.into_iter().zip(0..) {
            page.set_column_width(column, width as f64 + 2.0).map_err(Error::new)?;
        }
        page.set_freeze_panes(1, 0)
            .and_then(|page| page.set_repeat_rows(0, 0))
            .map_err(Error::new)?
            .set_landscape()
            .set_print_fit_to_pages(1, 0);
    }
    workbook.save_to_buffer().map_err(Error::new)
}
