//! Testing one build: cycles, the testers' shares of them, and the ledger of attempts.
//!
//! From the bottom up: `ledger` and `list` read the records, `run` guides one tester through a share, `summary` and
//! `history` add up, and the rest make cycles and put verdicts into them. `tests/layers.rs` allows no circle.

mod barred;
pub mod choose;
pub mod evidence;
pub mod from_plans;
pub mod history;
pub mod ledger;
pub mod left;
pub mod likelier;
pub mod list;
pub mod names;
pub mod record;
pub mod release;
pub mod ruling;
pub mod run;
pub mod share_out;
pub mod summary;
#[cfg(test)]
mod tests;

pub use summary::{Comparison, Summary};
