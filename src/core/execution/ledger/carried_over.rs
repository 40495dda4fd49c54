//! The one rule for which failures are open. The test list, the Cycle screen, the reports and `--retest` all ask here.

use rustc_hash::FxHashMap;

use super::Ledger;
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::Outlines;
use crate::core::model::{Id, Key, Project};

type TestInEnvironment = (Id, Key);

/// The verdicts that count in one cycle.
#[derive(Debug, Clone, Default)]
pub struct CycleVerdicts {
    /// The cycle's permanent name.
    pub name: String,
    /// What was not run has no entry.
    pub verdicts: FxHashMap<TestInEnvironment, Status>,
}

/// A test failed in an environment, and has not passed there in any later cycle.
#[derive(Debug, Clone)]
pub struct Failure {
    pub test: Id,
    pub environment: Key,
    /// The index of the latest cycle in which it failed.
    pub cycle: usize,
    /// The lead's reason. With none, the failure is open.
    pub closed_because: Option<String>,
}

impl Ledger {
    /// `name` is the permanent name of this ledger's cycle.
    pub fn verdicts(&self, name: String) -> CycleVerdicts {
        let mut verdicts = FxHashMap::with_capacity_and_hasher(self.executions().len(), Default::default());
        for execution in self.executions() {
            let status = execution.status();
            if status != Status::NotRun {
                verdicts.insert((execution.test, Key::of(&execution.environment)), status);
            }
        }
        CycleVerdicts { name, verdicts }
    }
}

/// The open and the closed failures after `cycles`, which has the oldest first. They are in listed order.
pub fn carried_over(project: &Project, cycles: &[CycleVerdicts]) -> Vec<Failure> {
    let mut failed_in: FxHashMap<&TestInEnvironment, usize> = FxHashMap::default();
    let mut reasons: FxHashMap<(TestInEnvironment, Key), &String> = FxHashMap::default();
    let mut outlines = Outlines::of(project);
    for (index, cycle) in cycles.iter().enumerate() {
        for (execution, status) in &cycle.verdicts {
            if *status == Status::Fail {
                failed_in.insert(execution, index);
            } else if *status == Status::Pass {
                failed_in.remove(execution);
            }
        }
        let Some(record) = project.cycles.get(Cycle::id_of(&cycle.name)) else { continue };
        for closed in &record.sign_off.closed_failures {
            if let Some(test) = closed.test.id() {
                let environment = outlines.name_to_show(test, &closed.environment);
                reasons.insert(((test, Key::of(&environment)), Key::of(&closed.failed_in)), &closed.reason);
            }
        }
    }
    let mut failures = Vec::new();
    for (execution, cycle) in failed_in {
        let closed_because = reasons.get(&(execution.clone(), Key::of(&cycles[cycle].name))).map(|it| (*it).clone());
        failures.push(Failure { test: execution.0, environment: execution.1.clone(), cycle, closed_because });
    }
    failures.sort_by_cached_key(|it| (project.tests.place_of(it.test), it.test, it.cycle, it.environment.clone()));
    failures
}

pub fn open_failures(project: &Project, cycles: &[CycleVerdicts]) -> Vec<Failure> {
    let mut failures = carried_over(project, cycles);
    failures.retain(|failure| failure.closed_because.is_none());
    failures
}
