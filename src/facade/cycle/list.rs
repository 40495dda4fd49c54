//! The cycles that a project has, and the edits that rename, remove and restore one.

use crate::core::execution::list;
use crate::core::model::counted;
use crate::facade::{Edit, ProjectView};

pub struct RemovedCycle {
    /// "Week 1, with 12 verdicts".
    pub label: String,
    name: String,
}

impl ProjectView {
    /// The newest first.
    pub fn cycle_names(&self) -> Vec<String> {
        list::all(self.project()).into_iter().map(|cycle| cycle.title).collect()
    }

    /// The newest first.
    pub fn removed_cycles(&self) -> Vec<RemovedCycle> {
        let project = self.project();
        let mut removed = Vec::new();
        for name in list::removed_cycles(project).into_iter().rev() {
            let verdicts = counted(list::count_verdicts(project, name), "verdict");
            let label = format!("{}, with {verdicts}", project.title_of_cycle(name));
            removed.push(RemovedCycle { label, name: name.to_owned() });
        }
        removed
    }
}

impl Edit {
    pub fn rename_cycle(cycle: String, new_name: String) -> Self {
        Self::new(format!("rename cycle {cycle}"), move |transaction| {
            list::rename(transaction, &cycle, &new_name)?;
            Ok(None)
        })
    }

    /// Hides the cycle, its shares and its verdicts. Nothing is deleted.
    pub fn remove_cycle(cycle: String) -> Self {
        Self::new(format!("remove cycle {cycle}"), move |transaction| {
            list::remove(transaction, &cycle)?;
            Ok(None)
        })
    }

    pub fn restore_cycle(cycle: &RemovedCycle) -> Self {
        let name = cycle.name.clone();
        Self::new("restore a cycle", move |transaction| {
            list::restore(transaction, &name);
            Ok(None)
        })
    }
}
