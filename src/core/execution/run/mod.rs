//! One tester's share of a cycle as it is carried out: its steps, the bench, replanning and learned times.

mod attempts;
pub mod bench;
pub mod equipment;
pub mod job;
pub mod learn;
pub mod planner;
pub mod predecessors;
pub mod progress;
pub mod replan;
mod rework;
#[cfg(test)]
mod simulation_tests;
mod steps;
pub mod surprises;
#[cfg(test)]
mod tests;
mod time_left;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use crate::core::model::cycle::Status;
use crate::core::model::example::Outlines;
use crate::core::model::{Device, Id, Key, Project, Run, RunStep, Transaction, Verdict};

/// One run with its steps in order.
#[derive(Debug, Clone)]
pub struct RunView {
    pub id: Id,
    pub run: Arc<Run>,
    pub rows: Vec<(Id, Arc<RunStep>)>,
}

#[cfg(test)]
pub fn start(
    transaction: &mut Transaction,
    run: Run,
    guide: &crate::core::plan::Guide,
    bench: &[crate::core::model::Entry],
) -> Id {
    let run = transaction.put(None, run);
    append(transaction, run, steps::of_guide(guide, Some(bench)));
    run
}

/// Puts new steps behind all that the run has.
pub fn append(transaction: &mut Transaction, run: Id, steps: Vec<RunStep>) {
    let own_steps = transaction.run_steps.values().filter(|step| step.run == run);
    let first = own_steps.map(|step| step.position + 1).max().unwrap_or(0);
    for (step, position) in steps.into_iter().zip(first..) {
        transaction.put(None, RunStep { run, position, ..step });
    }
}

/// An outline's rows may have moved since the step was planned.
fn as_shown(step: &Arc<RunStep>, outlines: &mut Outlines) -> Arc<RunStep> {
    let environment = outlines.name_of_step(step);
    if environment == step.environment {
        step.clone()
    } else {
        Arc::new(RunStep { environment, ..RunStep::clone(step) })
    }
}

impl RunView {
    pub fn of(project: &Project, id: Id) -> Option<Self> {
        let own_steps = project.run_steps.iter().filter(|(_, step)| step.run == id);
        let mut outlines = Outlines::of(project);
        let mut rows: Vec<_> = own_steps.map(|(id, step)| (id, as_shown(step, &mut outlines))).collect();
        rows.sort_by_key(|(_, step)| step.position);
        Some(Self { id, run: project.runs.get(id)?.clone(), rows })
    }

    /// The oldest first.
    pub fn all(project: &Project) -> Vec<Self> {
        let mut rows_by_run: FxHashMap<Id, Vec<(Id, Arc<RunStep>)>> = FxHashMap::default();
        let mut outlines = Outlines::of(project);
        for (id, step) in project.run_steps.iter() {
            rows_by_run.entry(step.run).or_default().push((id, as_shown(step, &mut outlines)));
        }
        let mut views = Vec::new();
        for (id, run) in project.runs.iter() {
            let mut rows = rows_by_run.remove(&id).unwrap_or_default();
            rows.sort_by_key(|(_, step)| step.position);
            views.push(Self { id, run: run.clone(), rows });
        }
        views.sort_by_key(|view| view.run.started);
        views
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &RunStep> + ExactSizeIterator {
        self.rows.iter().map(|(_, step)| step.as_ref())
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.steps().filter(|step| step.outcome.verdict == Some(verdict)).count()
    }

    #[cfg(test)]
    pub fn done(&self) -> usize {
        self.steps().filter(|step| !step.is_open()).count()
    }

    /// The index of the first step with no verdict.
    pub fn current(&self) -> Option<usize> {
        self.steps().position(RunStep::is_open)
    }

    /// Whether sentences need to say which device they mean.
    pub fn has_second_device(&self) -> bool {
        let usual = Device::default();
        self.steps().any(|step| {
            let entries = step.prepared.iter().chain(&step.left).filter(|entry| !planner::is_environment(entry));
            entries.map(|entry| &entry.device).chain(&step.test.devices).any(|device| *device != usual)
                || step.devices.iter().any(|(_, number)| *number != usual.number)
        })
    }

    /// The ids of the failed and blocked tests that the project still has, with all that they must run after.
    pub fn to_retest(&self, project: &Project) -> Vec<String> {
        let tests = project.tests.by_name();
        let ledger = Ledger::of(project, &self.run.cycle);
        let status_of = |step: &RunStep| ledger.status(step.of.id().unwrap_or_default(), &step.environment);
        let failed = self.steps().filter(|step| status_of(step) <= Status::Blocked);
        let mut wanted: Vec<_> = failed.filter_map(|step| project.tests.linked(&step.of)).collect();
        let mut chosen = BTreeMap::new();
        while let Some((id, test)) = wanted.pop() {
            if chosen.insert(project.tests.place_of(id), test.id.clone()).is_none() {
                wanted.extend(test.after.iter().filter_map(|earlier| tests.get(&Key::of(earlier))));
            }
        }
        chosen.into_values().collect()
    }
}
