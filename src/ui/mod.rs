//! The window. It knows only the facade, and does nothing slow on the drawing thread.
//!
//! A screen draws from a [`Scene`](action::Scene) and leaves `Action`s in it, which [`Window`](window::Window) carries out afterwards.

mod action;
#[cfg(feature = "benchmarks")]
pub mod benchmark;
mod chrome;
mod command;
mod coverage;
mod cycle;
mod dialogs;
mod draft;
mod feedback;
mod guide;
mod icons;
mod job;
mod log;
mod missing_fonts;
mod names;
mod prioritize;
mod problems;
mod register;
mod run;
mod screens;
mod session;
mod settings;
mod start;
#[cfg(test)]
mod tests;
mod theme;
mod welcome;
mod widgets;
mod window;

pub use start::open;
