//! Testing one build as a team. A project comes in; what its cycles add up to goes out.
//!
//! A cycle is known by a permanent name, and to users by a title that `list` leads from. It has a [`Cycle`](crate::core::model::cycle::Cycle) record if someone chose its
//! tests. Without one it is just the runs of one build.

pub mod choose;
pub mod evidence;
pub mod history;
pub mod left;
pub mod list;
mod record;
pub mod release;
pub mod results;
pub mod run;
pub mod share_out;
pub mod summary;
#[cfg(test)]
mod tests;

pub use record::{RecordedVerdict, record};
pub use summary::{Comparison, Summary};
