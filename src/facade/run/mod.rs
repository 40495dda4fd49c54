//! Carrying out a saved plan.

use std::path::PathBuf;

use super::guide::TitledGuide;
use super::{Edit, ProjectView, Workspace};
use crate::core::model::{Id, Run, RunStep, cell, counted};
use crate::core::run::learn::{self, Estimate};
use crate::core::run::{self, Replanned, RunView};
use crate::error::refuse;

impl ProjectView {
    /// What the latest run left on its bench, as it is typed. `None` where there is no run.
    pub fn last_run_bench(&self) -> Option<String> {
        Some(cell::write(RunView::all(self.project()).last()?.believed_bench()))
    }
}

impl Edit {
    /// Of the saved plan that it names.
    pub fn start_run(run: Run) -> Self {
        Self::new("start run", |transaction| {
            let Some((_, plan)) = transaction.plans.named(&run.plan) else {
                refuse!("there is no saved plan {}", run.plan)
            };
            let guide = TitledGuide::of_saved(transaction, plan)?.guide;
            let start = plan.start.clone();
            Ok(Some(run::start(transaction, run, &guide, &start)))
        })
    }

    pub fn save_run_steps(steps: Vec<(Id, RunStep)>) -> Self {
        let label = steps.first().map(|(_, step)| format!("record test {}", step.test.id)).unwrap_or_default();
        Self::new(label, |transaction| {
            for (id, step) in steps {
                if transaction.run_steps.get(id).is_some_and(|old| old.of.id() == step.of.id()) {
                    transaction.put(Some(id), step);
                }
            }
            Ok(None)
        })
    }

    pub fn replan(replanned: Box<Replanned>) -> Self {
        Self::new("replan", |transaction| replanned.apply(transaction).map(|()| None))
    }

    pub fn merge_runs(path: PathBuf) -> Self {
        Self::new("merge runs", move |transaction| {
            if run::merge(transaction, Workspace::read(&[&path])?.project()) == 0 {
                refuse!("{}: it holds no runs", path.display());
            }
            Ok(None)
        })
    }

    pub fn accept_times(estimates: Vec<Estimate>) -> Self {
        Self::new(format!("accept {}", counted(estimates.len(), "time")), move |transaction| {
            learn::accept(transaction, &estimates);
            Ok(None)
        })
    }
}
