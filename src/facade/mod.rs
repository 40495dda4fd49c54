//! The one way in for the window, the command line and other programs.
//!
//! Changes go in as an [`Edit`] to a [`Workspace`]. What comes out is read-only: a `Project`, which is cheap to clone,
//! and views made from one. Searches take a [`Cancel`], and can be read while they run.

pub(crate) mod coverage;
mod edit;
pub(crate) mod feedback;
mod import;
mod json;
mod plan;
mod planning;
mod request;
mod saved;
mod workspace;

pub(crate) use edit::{Edit, ManyTests};
pub(crate) use import::EXAMPLES;
pub(crate) use import::Preview;
pub(crate) use json::{list_json, shares_json};
pub use plan::Plan;
pub(crate) use plan::{Shared, Sheaf, in_short, numbered, setups_in_words, ties_in_words};
pub(crate) use planning::{Planning, cost_of_order, share};
pub use request::Request;
pub(crate) use saved::{is_outdated, save_as_project};
pub use workspace::Workspace;

pub(crate) use crate::error::{At, Error, Result};
pub(crate) use crate::exchange::read::{Column, Corrections, Report, Source, header_key};
pub(crate) use crate::exchange::write::results::save as save_results;
pub(crate) use crate::exchange::write::save as save_file;
pub(crate) use crate::exchange::write::sheets::export as export_sheets;
pub(crate) use crate::model::form::{Faults, Field, Form};
pub(crate) use crate::model::phrase::Answers;
pub(crate) use crate::model::{
    Amount, Answer, Cluster, Data, DataField, Device, Entry, Id, Key, Kind, Meaning, Millis, Model, NamedSelection,
    Project, Run, RunStep, SavedPlan, Setup, Side, TestCase, TestField, Verdict, Work, cell, counted, limits, same,
    some_of,
};
pub(crate) use crate::plan::{Cancel, Technique};
pub(crate) use crate::plan::{ClosureGroup, Guide, Mark, Suite};
pub(crate) use crate::run::{Replan, RunView, last_verdicts, learn};
pub(crate) use crate::survey::{Phrase, Reply, Survey, checks, leaves};

/// A damaged project is known by its name.
pub(crate) fn is_project(path: &std::path::Path) -> bool {
    crate::store::is_project_file(path) || path.extension().is_some_and(|ending| ending == "runorder")
}

/// Turns a panic, which is a fault of Runorder's own, into an error.
pub(crate) fn guarded<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(task)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(format!(
            "Runorder ran into a fault of its own, and changed nothing: {}",
            cause.unwrap_or("no cause given")
        )))
    })
}
