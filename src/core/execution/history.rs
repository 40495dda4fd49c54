//! What the cycles so far say of each test, by its permanent id.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ledger::{CycleVerdicts, Ledger, open_failures};
use super::list::{self, ListedCycle};
use super::run::RunView;
use super::summary::case_of;
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project, RunStep, Verdict};

/// Every cycle that is not removed, the oldest first.
pub fn ledgers(project: &Project) -> Vec<(ListedCycle, Ledger)> {
    let mut by_cycle = Ledger::by_cycle(project, |_| true);
    let mut ledgers = Vec::new();
    for cycle in list::all(project).into_iter().rev() {
        let ledger = by_cycle.remove(&Key::of(&cycle.name)).unwrap_or_default();
        ledgers.push((cycle, ledger));
    }
    ledgers
}

/// Every cycle that is not removed, the oldest first.
pub fn verdicts_by_cycle(project: &Project) -> Vec<CycleVerdicts> {
    ledgers(project).into_par_iter().map(|(cycle, ledger)| ledger.verdicts(cycle.name)).collect()
}

/// Each test's verdict in the last cycle that gave it any, as that cycle's report has it. An open failure overrides that.
pub fn last_verdicts(project: &Project) -> FxHashMap<Id, Status> {
    let cycles = verdicts_by_cycle(project);
    let mut last = FxHashMap::default();
    for CycleVerdicts { name, verdicts } in &cycles {
        let mut worst: FxHashMap<Id, Status> = FxHashMap::default();
        for (&(test, _), &status) in verdicts {
            let known = worst.entry(test).or_insert(status);
            *known = status.min(*known);
        }
        if let Some(cycle) = project.chosen_cycle(name) {
            for wanted in &cycle.tests {
                let Some(test) = wanted.test.id() else { continue };
                let has_no_verdict = |environment: &String| !verdicts.contains_key(&(test, Key::of(environment)));
                if let Some(known) = worst.get_mut(&test)
                    && cycle.environments_of(project, wanted).iter().any(has_no_verdict)
                {
                    *known = Status::NotRun.min(*known);
                }
            }
        }
        last.extend(worst);
    }
    for failure in open_failures(project, &cycles) {
        last.insert(failure.test, Status::Fail);
        // Reports name a split test by its first part.
        last.insert(case_of(project, failure.test), Status::Fail);
    }
    last
}

/// An attempt in a test's history.
pub struct PastAttempt {
    /// The cycle's title.
    pub cycle: String,
    pub environment: String,
    pub attempt: Arc<Attempt>,
    pub counts: bool,
}

/// The newest cycle first, and in each the attempts that count. Those that were taken back are left out.
pub fn attempts_of_test(project: &Project, test: Id) -> Vec<PastAttempt> {
    let may_be_its =
        |attempt: &Attempt| attempt.test.id() == Some(test) || project.tests.linked(&attempt.test).is_none();
    let ledgers = Ledger::by_cycle(project, may_be_its);
    let mut history = Vec::new();
    for cycle in list::all(project) {
        let Some(ledger) = ledgers.get(&Key::of(&cycle.name)) else { continue };
        let mut own = Vec::new();
        for execution in ledger.executions().iter().filter(|execution| execution.test == test) {
            let counting = execution.counting();
            for (_, attempt) in execution.kept().rev() {
                let counts = counting.is_some_and(|counting| Arc::ptr_eq(counting, attempt));
                if counts || attempt.outcome.verdict.is_some() {
                    own.push(PastAttempt {
                        cycle: cycle.title.clone(),
                        environment: execution.environment.clone(),
                        attempt: attempt.clone(),
                        counts,
                    });
                }
            }
        }
        own.sort_by_key(|past| if past.counts { (0, Some(past.attempt.status())) } else { (1, None) });
        history.extend(own);
    }
    history
}

/// From 0 to 1 for each test that has ever failed. Failing in the latest cycle with verdicts counts half, in the one
/// before a quarter, and so on. A failure counts half as much if the test then passed in that cycle and environment.
pub fn failure_weights(project: &Project) -> FxHashMap<Id, f64> {
    let mut weights: FxHashMap<Id, f64> = FxHashMap::default();
    let mut weight_of_cycle = 1.0;
    for (_, ledger) in ledgers(project).iter().rev() {
        let mut has_verdicts = false;
        let mut worst: FxHashMap<Id, f64> = FxHashMap::default();
        for execution in ledger.executions() {
            let status = execution.status();
            has_verdicts |= status.verdict().is_some_and(Verdict::was_run);
            if status == Status::Fail {
                worst.insert(execution.test, 1.0);
            } else if execution.is_flaky() {
                worst.entry(execution.test).or_insert(0.5);
            }
        }
        if has_verdicts {
            weight_of_cycle /= 2.0;
        }
        for (test, failure) in worst {
            *weights.entry(test).or_default() += weight_of_cycle * failure;
        }
    }
    weights
}

/// The steps that testers have concluded, or were surprised at, in the order in which they did so.
///
/// Each list is one setup group of one run, so it is on one bench. The oldest run is first. A step's `of` leads to its
/// test, its `test` is the test as it was planned, and its outcome has the surprises.
pub fn stretches_on_one_bench(project: &Project) -> Vec<Vec<Arc<RunStep>>> {
    let mut stretches = Vec::new();
    for run in RunView::all(project) {
        let mut steps: Vec<Arc<RunStep>> = run.rows.into_iter().map(|(_, step)| step).collect();
        steps.retain(|step| !step.is_open() || !step.outcome.surprises.is_empty());
        steps.sort_by_key(|step| (step.setup_group, step.outcome.ended.unwrap_or(i64::MAX)));
        stretches.extend(steps.chunk_by(|one, next| one.setup_group == next.setup_group).map(<[_]>::to_vec));
    }
    stretches
}
