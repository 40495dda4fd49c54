//! The times in a sheet. Whether `1.200` has decimals depends on its sheet.

use std::sync::LazyLock;

use regex::Regex;

use super::grid::{Grid, Row};
use super::headings::name_and_unit;
use super::text::pattern;
use crate::core::model::Millis;
use crate::error::{Result, refuse};

/// What marks decimals in a sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimals {
    Point,
    Comma,
    Unclear,
}

impl Decimals {
    pub fn of(grid: &Grid, rows: &[Row], time_columns: impl Iterator<Item = usize>) -> Self {
        // Three digits after the mark could be thousands, so they tell nothing.
        static DECIMAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\d+([.,])\d{1,2}|0([.,])\d+)(?:\D|$)"));
        let mut marks = String::new();
        for column in time_columns {
            for found in rows.iter().filter_map(|row| DECIMAL.captures(row.cell(column))) {
                marks.extend(found.iter().skip(1).flatten().map(|mark| mark.as_str()));
            }
        }
        match (marks.contains(','), marks.contains('.'), grid.delimiter) {
            // A workbook's true numbers come with a point, whatever was typed as text beside them.
            (true, false, Some(_)) => Self::Comma,
            // Spreadsheets part cells with `;` where the comma marks decimals.
            (true, _, _) | (false, false, Some(b';')) => Self::Unclear,
            (false, _, _) => Self::Point,
        }
    }

    /// A time under `heading` as the forms take it. What is no time stays, for the form to refuse.
    pub fn in_seconds(self, text: &str, heading: &str) -> Result<String> {
        static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[1-9]\d{0,2}\.\d{3}(?:\D|$)"));
        let text = match self {
            Self::Comma if THOUSANDS.is_match(text) => text.replacen('.', "", 1),
            Self::Unclear if THOUSANDS.is_match(text) => {
                refuse!("the point in \"{text}\" may mark decimals or thousands: leave it out, or write fewer decimals")
            }
            _ => text.to_owned(),
        };
        match Millis::parse_unlimited(&text, name_and_unit(heading).1) {
            Ok(time) if !text.contains(|c: char| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'e')) => Ok(time.cell()),
            _ => Ok(text),
        }
    }
}
