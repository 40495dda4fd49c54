//! Tests that use the window by the names that a screen reader gives.

mod coverage;
mod cycle;
mod draft;
mod guide;
mod import;
mod prioritize;
mod register;
mod run;
mod user;
mod window;
