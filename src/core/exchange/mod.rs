//! Files in and out: the two sheets, other tools' formats, guides and results.

pub mod read;
pub mod write;

/// Whether a spreadsheet would run the cell, or take a `'` off its front.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}
