//! The names that fields complete to. The window makes them anew, off the drawing thread, when the project changes.

pub use crate::facade::register::{Completion, Names};
