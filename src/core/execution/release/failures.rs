//! The failures that are carried over from cycle to cycle until their tests pass.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::execution::history::{self, CycleVerdicts};
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project};

/// A test's latest verdict in one environment, of those that are a pass or a failure, is a failure.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    pub test: Id,
    pub environment: Key,
    /// The permanent name of the cycle that has that verdict.
    pub cycle: String,
}

/// As they stand after `cycles`, in listed order. A test that has been removed can never pass, and is not among them.
pub fn open(project: &Project, cycles: &[CycleVerdicts]) -> Vec<Failure> {
    let mut failed_in: FxHashMap<&(Id, Key), &str> = FxHashMap::default();
    for cycle in cycles {
        for (execution, status) in &cycle.verdicts {
            match status {
                Status::Fail => failed_in.insert(execution, &cycle.name),
                Status::Pass => failed_in.remove(execution),
                _ => None,
            };
        }
    }
    let mut failures = Vec::new();
    for ((test, environment), cycle) in failed_in {
        if project.tests.get(*test).is_some() {
            failures.push(Failure { test: *test, environment: environment.clone(), cycle: cycle.to_owned() });
        }
    }
    failures.sort_by_cached_key(|failure| (project.tests.place_of(failure.test), failure.environment.clone()));
    failures
}

/// Every open failure, and every test that was blocked in the last cycle that gave it a verdict.
pub fn to_retest(project: &Project, cycles: &[CycleVerdicts]) -> FxHashSet<Id> {
    let mut tests = FxHashSet::default();
    for cycle in cycles {
        for (test, _) in cycle.verdicts.keys() {
            tests.remove(test);
        }
        let blocked = cycle.verdicts.iter().filter(|(_, status)| **status == Status::Blocked);
        tests.extend(blocked.map(|((test, _), _)| *test));
    }
    tests.extend(open(project, cycles).iter().map(|failure| failure.test));
    tests
}

/// The defects that each test has ever failed for. A test that failed and never named one counts as having one of its own.
pub fn defects_by_test(project: &Project) -> FxHashMap<Id, BTreeSet<Key>> {
    let mut defects: FxHashMap<Id, BTreeSet<Key>> = FxHashMap::default();
    for (_, ledger) in history::ledgers(project) {
        for execution in ledger.executions() {
            for (_, attempt) in execution.kept().filter(|(_, attempt)| attempt.status() == Status::Fail) {
                defects.entry(execution.test).or_default().extend(attempt.outcome.defects.iter().map(|id| Key::of(id)));
            }
        }
    }
    for (test, own) in defects.iter_mut().filter(|(_, own)| own.is_empty()) {
        own.insert(Key::of(&format!("of test {}", test.0)));
    }
    defects
}
