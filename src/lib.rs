//! Runorder orders manual tests so that each reuses what earlier ones left.
//!
//! Open or read a [`Workspace`], and ask it for a [`Plan`] with a [`Request`]. `docs/architecture.md` maps the rest.

#![warn(missing_docs)]
// The window uses more of the facade than the command line does.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod cli;
mod coverage;
mod error;
mod exchange;
mod facade;
mod feedback;
#[cfg(test)]
mod fuzz;
mod input;
mod matrix;
mod model;
mod plan;
mod run;
mod store;
mod survey;
#[cfg(test)]
mod testing;
#[cfg(feature = "window")]
mod ui;

pub use cli::main;
pub use error::{Error, Result};
pub use facade::{Plan, Request, Workspace};
pub use model::Model;
pub use plan::{Annealing, Cancel, Genetic, Technique};
