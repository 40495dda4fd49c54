//! The project as it stood at one moment. Each screen's module adds the views that it makes from it.

use std::path::Path;

use crate::core::exchange::write::{Inputs, sheets};
use crate::core::model::Project;
use crate::error::Result;

/// Cheap to clone and safe to send to a thread. It hands out views, never records.
#[derive(Debug, Clone, Default)]
pub struct ProjectView(Project);

impl ProjectView {
    pub(super) fn of(project: &Project) -> Self {
        Self(project.clone())
    }

    /// Writes the sheets: to a workbook if the name ends in `.xlsx`, and otherwise to a folder of CSV files.
    pub fn export(&self, path: &Path) -> Result<()> {
        sheets::export(&self.0, path)
    }

    /// Refuses a file that tests or results were read from.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        Inputs::of(&self.0).check(path)
    }

    #[cfg(test)]
    pub fn for_tests(project: &Project) -> Self {
        Self::of(project)
    }

    #[cfg(test)]
    pub fn records_for_tests(&self) -> &Project {
        &self.0
    }

    pub(super) fn project(&self) -> &Project {
        &self.0
    }
}
