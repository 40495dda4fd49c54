//! Reads the suite for the tester. Tests' text and runs come in; a draft of data, needs and leaves goes out.
//!
//! Three readers make claims: [`assistant`], [`built_in`] and [`from_run`]. [`check`] flags what cannot be right,
//! [`impact`] ranks the data, a person's decisions go through [`review`], and only [`accept`] changes a test.

pub mod accept;
pub mod assistant;
pub mod built_in;
pub mod check;
mod editor;
pub mod from_run;
pub mod impact;
pub mod phrases;
pub mod review;
#[cfg(test)]
mod tests;
pub mod text;
mod vocabulary;

pub use editor::{Editor, readings_by_test};
pub use vocabulary::{Vocabulary, is_bare_value};
