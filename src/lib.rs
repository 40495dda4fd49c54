//! Runorder orders manual tests so that each reuses what earlier ones left.
//!
//! Open or read a [`Workspace`], and ask it for a [`Plan`] with a [`Request`]. `docs/architecture.md` maps the rest.

#![warn(missing_docs)]
// The window uses more of the facade than the command line does.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod cli;
mod core;
mod error;
mod facade;
mod mcp;
#[cfg(test)]
mod testing;
#[cfg(feature = "window")]
mod ui;

pub use crate::cli::main;
pub use crate::core::model::Model;
pub use crate::core::plan::{Annealing, Genetic, Technique};
pub use crate::core::stop::Cancel;
pub use crate::error::{Error, ErrorKind, Result};
pub use crate::facade::{Plan, Prefer, Request, Workspace};
