//! Tests that use the window by the names that a screen reader gives.

mod coverage;
mod cycle;
mod guide;
mod import;
mod prioritize;
mod register;
mod run;
mod survey;
mod user;
mod window;
