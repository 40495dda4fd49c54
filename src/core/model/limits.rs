//! The sizes past which input is refused.

use crate::error::{Result, refuse};

pub const TESTS: usize = 20_000;
pub const DATA: usize = 20_000;
pub const ENTRIES_A_TEST: usize = 1_000;
pub const DEVICES_A_ROLE: u8 = 6;
pub const COUNT: u32 = 1_000_000;
pub const TIME_MS: i64 = 24 * 60 * 60 * 1000;
pub const TOTAL_MS: i64 = 1 << 62;
pub const FILE_BYTES: u64 = 200_000_000;
/// What a parser takes in at once, at many times the size: a row, a cell, a Gherkin file.
pub const PIECE_BYTES: u64 = 10_000_000;
pub const ROWS: usize = 1_000_000;
pub const COLUMNS: usize = 1_000;
pub const CELLS: usize = 5_000_000;
// An import is held in memory several times over while it is checked and stored. These keep that under 1 GB.
pub const FILLED_CELLS: usize = 700_000;
pub const IMPORTED_TEXT_BYTES: usize = 50_000_000;
pub const IMPORTED_ENTRIES: usize = 1_200_000;
pub const LINES_A_FILE: usize = 500_000;
pub const XML_NODES: usize = 5_000_000;
pub const NESTING: usize = 200;
/// A field with more HTML tags is kept as it is.
pub const TAGS_A_FIELD: usize = 5_000;
pub const MATRIX_ITEMS: usize = 5_000_000;
pub const MATRIX_CELLS: usize = 2_000_000_000;
/// With all that its recipe calls for, through any depth.
pub const JOBS_A_NEED: usize = 1_000;
pub const ROUNDS: usize = 1_000;
pub const TESTERS: usize = 100;
/// Entries of a selection once `within` and `reset` are written out.
pub const WRITTEN_OUT_ENTRIES: usize = 10_000_000;

pub fn at_most(found: usize, limit: usize, what: &str) -> Result<()> {
    if found > limit {
        refuse!(OverLimit: "too many {what}: the limit is {}", with_commas(limit));
    }
    Ok(())
}

/// "20,000".
pub fn with_commas(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}
