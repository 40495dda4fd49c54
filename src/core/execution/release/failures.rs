//! The ledger's open and closed failures, test by test and with their defects.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::execution::history;
use crate::core::execution::ledger::{CycleVerdicts, Ledger, carried_over, open_failures};
use crate::core::execution::summary::case_of;
use crate::core::model::attempt::{Attempt, REMOVED};
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project, TestCase};

/// The failures of one test that are open, or those that were closed for one reason.
#[derive(Debug, Clone)]
pub struct FailedTest {
    pub id: Id,
    pub test: Arc<TestCase>,
    /// The project no longer has it, so `test` is only its id and its text as it was run.
    pub is_removed: bool,
    /// The title of the latest cycle that has one of them.
    pub cycle: String,
    /// Empty where they name none.
    pub environments: BTreeSet<String>,
    pub defects: BTreeSet<String>,
    pub closed_because: Option<String>,
}

/// The most important first. Removing a test mends nothing, so its failure stays until it is closed.
pub(super) fn by_test(project: &Project, cycles: &[CycleVerdicts]) -> Vec<FailedTest> {
    let failures = carried_over(project, cycles);
    let failing: FxHashSet<Option<Id>> = failures.iter().map(|failure| Some(failure.test)).collect();
    let ledgers = Ledger::by_cycle(project, |attempt| {
        failing.contains(&attempt.test.id()) || project.tests.linked(&attempt.test).is_none()
    });
    let ids = LazyCell::new(|| project.tests.by_name());
    let mut failed_tests: Vec<FailedTest> = Vec::new();
    let mut index_of: FxHashMap<(Id, Option<String>), usize> = FxHashMap::default();
    for failure in failures {
        let id = case_of(project, failure.test);
        let cycle = &cycles[failure.cycle].name;
        let execution = ledgers.get(&Key::of(cycle)).and_then(|it| it.get(failure.test, failure.environment.as_str()));
        let as_run = || {
            let attempt = execution?.counting()?;
            Some(Arc::new(removed_test(project, attempt, ids.contains_key(&Key::of(&attempt.test)))))
        };
        let Some(test) = project.tests.get(id).cloned().or_else(as_run) else { continue };
        let index = *index_of.entry((id, failure.closed_because.clone())).or_insert(failed_tests.len());
        if index == failed_tests.len() {
            failed_tests.push(FailedTest {
                id,
                test,
                is_removed: project.tests.get(id).is_none(),
                cycle: String::new(),
                environments: BTreeSet::new(),
                defects: BTreeSet::new(),
                closed_because: failure.closed_because,
            });
        }
        let failed = &mut failed_tests[index];
        failed.cycle = project.title_of_cycle(cycle).to_owned();
        let Some(execution) = execution else { continue };
        failed.defects.extend(execution.kept().flat_map(|(_, attempt)| attempt.outcome.defects.iter().cloned()));
        if !execution.environment.is_empty() {
            failed.environments.insert(execution.environment.clone());
        }
    }
    failed_tests.sort_by(|one, other| other.test.priority().total_cmp(&one.test.priority()));
    failed_tests
}

/// Named as its own cycle's report names it.
fn removed_test(project: &Project, attempt: &Attempt, is_id_taken: bool) -> TestCase {
    let id = format!("{}{}", attempt.test, if is_id_taken { REMOVED } else { "" });
    let test = TestCase { id, ..TestCase::default() };
    match attempt.text.and_then(|text| project.texts.get(text)) {
        Some(text) => text.in_place_of(&test),
        None => test,
    }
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
    tests.extend(open_failures(project, cycles).iter().map(|failure| failure.test));
    tests.retain(|&test| project.tests.get(test).is_some());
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
