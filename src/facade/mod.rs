//! The one way in for the window, the command line and other programs.
//!
//! Changes go in as an [`Edit`] to a [`Workspace`]. What comes out is a [`ProjectView`], which makes plain views for
//! each screen. A module here serves one screen and its command. Searches take a [`Cancel`].

pub(crate) mod coverage;
pub(crate) mod cycle;
pub(crate) mod draft;
mod edit;
pub(crate) mod examples;
pub(crate) mod feedback;
pub(crate) mod guide;
pub(crate) mod import;
pub(crate) mod planning;
pub(crate) mod prioritize;
pub(crate) mod problems;
mod project_view;
pub(crate) mod register;
pub(crate) mod run;
#[cfg(test)]
mod tests;
mod widths;
mod workspace;

pub(crate) use edit::{Edit, FieldError};
pub use planning::{Plan, Prefer, Request};
pub(crate) use project_view::ProjectView;
pub use workspace::Workspace;

// Plain values, with no way from them to a record or a search. `tests/layers.rs` holds this list.
pub(crate) use crate::core::exchange::read::Source;
pub(crate) use crate::core::model::{Id, Millis, Model, counted, limits, some_of};
pub(crate) use crate::core::plan::Technique;
pub(crate) use crate::core::stop::Cancel;
pub(crate) use crate::error::{At, Error, ErrorKind, Result};

/// Writes a whole file or none of it, and never over a project. Someone's work is kept beside it.
pub(crate) fn save_file(path: &std::path::Path, bytes: &[u8]) -> Result<()> {
    crate::core::exchange::write::save(path, bytes)
}

/// Like [`save_file`], for a file that nobody edits.
pub(crate) fn replace_file(path: &std::path::Path, bytes: &[u8]) -> Result<()> {
    crate::core::exchange::write::replace(path, bytes)
}

/// A user's file, in whatever encoding it was saved.
pub(crate) fn read_text(path: &std::path::Path) -> Result<String> {
    let bytes = crate::core::input::bytes_of(path).at(path.display())?;
    crate::core::input::check_piece(bytes.len(), "a text").at(path.display())?;
    Ok(crate::core::input::decode(&bytes).into_owned())
}

/// A damaged project is known by its name.
pub(crate) fn is_project(path: &std::path::Path) -> bool {
    crate::core::store::is_project_file(path) || path.extension().is_some_and(|ending| ending == "runorder")
}

/// Turns a panic, which is a fault of Runorder's own, into an error.
pub(crate) fn guarded<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    let panic = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(task)) {
        Ok(result) => return result,
        Err(panic) => panic,
    };
    let cause = match panic.downcast_ref::<String>() {
        Some(formatted) => formatted.as_str(),
        None => panic.downcast_ref::<&str>().copied().unwrap_or("no cause given"),
    };
    let message = format!("Runorder ran into a fault of its own, and changed nothing: {cause}");
    Err(Error::of_kind(ErrorKind::Internal, message))
}
