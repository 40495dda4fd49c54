//! A table with a header: Runorder's own sheet, another tool's export, or one made by hand.

pub mod content;
pub mod head;
mod rows;
pub mod to_test;
mod tools;
