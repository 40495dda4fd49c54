//! The project as it stood at one moment. Each screen's module adds the views that it makes from it.

use crate::core::model::Project;

/// Cheap to clone and safe to send to a thread. It hands out views, never records.
#[derive(Debug, Clone, Default)]
pub struct ProjectView(Project);

impl ProjectView {
    pub(super) fn of(project: &Project) -> Self {
        Self(project.clone())
    }

    #[cfg(test)]
    pub fn records_for_tests(&self) -> &Project {
        &self.0
    }

    pub(super) fn project(&self) -> &Project {
        &self.0
    }
}
