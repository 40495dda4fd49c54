//! Applies a layout to the blocks of a document or a sheet.
//!
//! `tables` and `forms` sort out the tables, and `outline` the lines with their `labels` and `asides`. `spans` finds the cases
//! that a layout begins, `parts` cuts each into its parts, and `fill` makes a test of those. `suites` reads what stands between
//! cases, `reader` goes through it all, and `pieces` notes what became of each line. Where no layout says what begins a case,
//! `guess` tries several, and ranks them by their `worth`.

mod asides;
pub mod cells;
mod fill;
mod forms;
pub mod guess;
pub mod labels;
pub mod outline;
mod parts;
mod pieces;
pub mod reader;
mod spans;
mod step_table;
mod suites;
pub mod tables;
pub mod worth;
