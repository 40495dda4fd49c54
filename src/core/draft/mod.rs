//! Drafts the data, and what tests need and leave, from the tests' text and from runs.
//!
//! Three readers make claims: [`assistant`], [`built_in`] and [`from_run`]. [`check`] flags what cannot be right,
//! [`impact`] ranks the data, a person's decisions go through [`review`], and only [`accept`] changes a test.
//! What a person says of [`phrases`] is the exception, and applies at once.

pub mod accept;
pub mod assistant;
pub mod built_in;
pub mod check;
mod editor;
pub mod from_run;
pub mod impact;
pub mod phrases;
pub mod review;
mod stakes;
#[cfg(test)]
mod tests;
pub mod text;
mod vocabulary;

pub use editor::{Editor, readings_by_test};
pub use vocabulary::{Vocabulary, is_bare_value};
