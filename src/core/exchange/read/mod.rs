//! Reads the tests of any source.
//!
//! `files` gives `blocks` or a `grid` for each file. A `layout` says what they mean, `document` and `table` apply it, and
//! `doubts` looks over the result. `gherkin` and `xml` need no layout. `source` does all that for the files of one source,
//! and `merge` then puts what was `found` into a project.

mod blocks;
mod case;
mod columns;
mod document;
mod doubts;
mod files;
mod filler;
mod found;
#[cfg(test)]
mod fuzz;
mod gherkin;
mod grid;
mod header;
mod headings;
mod layout;
mod merge;
mod own_tables;
mod pass_over;
pub mod results;
mod source;
mod step_cells;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod times;
mod tool_steps;
mod unpacked;
mod xml;
mod xml_tree;

pub use columns::Column;
pub use files::{Source, grids_of};
pub use found::{Doubt, Found, Piece, SameIds};
pub use grid::{Grid, Row};
pub use headings::{field_heading, field_name, field_under};
pub use layout::{Layout, Layouts, List, Start, Subject, label_key};
pub use merge::{Report, clash, merge};
pub use own_tables::{CLUSTER_COLUMNS, SURVEY_COLUMNS};
pub use source::read;
