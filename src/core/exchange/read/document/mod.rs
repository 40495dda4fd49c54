//! Applies a layout to the blocks of a document or a sheet.
//!
//! `tables` sorts the tables, and `labels` finds the labels. `outline` finds the cases that a layout begins, `parts` cuts
//! each into its parts, and `reader` makes tests of them. Where no layout says what begins a case, `guess` tries several.

mod guess;
pub mod labels;
mod outline;
pub mod parts;
pub mod reader;
pub mod tables;
