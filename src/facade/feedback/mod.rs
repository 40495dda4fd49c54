//! Selection by feedback: rounds simulated on known faults, or run for real on a project.

mod live;
mod past;
mod simulated;

pub use live::{FirstRound, GroupView, LiveView, TIME_FOR_A_ROUND};
pub use past::PastDefects;
pub use simulated::{Faults, Played, Selected};

pub use crate::core::feedback::{Averaged, Simulation, Strategy};

use super::{Edit, ProjectView};
use crate::core::model::NamedSelection;

impl Edit {
    /// Replaces the one of the same name.
    pub fn save_selection(name: &str, tests: &[String]) -> Self {
        let selection =
            NamedSelection { name: name.trim().to_owned(), tests: tests.iter().map(|id| id.as_str().into()).collect() };
        Self::new("save selection", |transaction| {
            let same_name = transaction.selections.named(&selection.name).map(|(id, _)| id);
            Ok(Some(transaction.put(same_name, selection)))
        })
    }
}

impl ProjectView {
    pub fn has_selection(&self, name: &str, tests: &[String]) -> bool {
        let saved = self.project().selections.named(name);
        saved.is_some_and(|(_, saved)| saved.tests.iter().map(|test| test.as_str()).eq(tests))
    }
}
