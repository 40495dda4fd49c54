//! What the verdicts so far say of each test. A project comes in; results by the tests' permanent ids go out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::run::RunView;
use crate::core::execution::results;
use crate::core::model::cycle::{Attempt, Status};
use crate::core::model::{Id, Key, Project, RunStep, Verdict};

/// The verdicts that count in one cycle.
#[derive(Debug, Clone, Default)]
pub struct CycleVerdicts {
    /// The cycle's permanent name.
    pub name: String,
    /// By test and environment. What was not run has no entry.
    pub verdicts: FxHashMap<(Id, Key), Status>,
}

/// Every cycle that is not removed, the oldest first.
pub fn verdicts_by_cycle(project: &Project) -> Vec<CycleVerdicts> {
    let mut by_cycle: FxHashMap<Key, FxHashMap<(Id, Key), Status>> = FxHashMap::default();
    for result in results::matching(project, |result| result.outcome.verdict.is_some()) {
        let Some(test) = result.test.id() else { continue };
        let verdicts = by_cycle.entry(Key::of(&result.cycle)).or_default();
        verdicts.insert((test, Key::of(&result.environment)), result.status());
    }
    let mut cycles = Vec::new();
    for cycle in super::list::all(project).into_iter().rev() {
        let verdicts = by_cycle.remove(&Key::of(&cycle.name)).unwrap_or_default();
        cycles.push(CycleVerdicts { name: cycle.name, verdicts });
    }
    cycles
}

/// For each test, the worst verdict of its environments in the last cycle that gave it any.
pub fn last_verdicts(project: &Project) -> FxHashMap<Id, Verdict> {
    let mut last_cycles: FxHashMap<Id, (Key, FxHashMap<Key, Arc<Attempt>>)> = FxHashMap::default();
    for result in results::matching(project, |result| result.outcome.verdict.is_some()) {
        let Some(test) = result.test.id() else { continue };
        let (cycle, by_environment) = last_cycles.entry(test).or_default();
        if *cycle != Key::of(&result.cycle) {
            *cycle = Key::of(&result.cycle);
            by_environment.clear();
        }
        by_environment.insert(Key::of(&result.environment), result);
    }
    let mut verdicts = FxHashMap::default();
    for (test, (_, by_environment)) in last_cycles {
        let worst = by_environment.values().min_by_key(|result| result.status());
        if let Some(verdict) = worst.and_then(|result| result.outcome.verdict) {
            verdicts.insert(test, verdict);
        }
    }
    verdicts
}

/// From 0 to 1 for each test that has ever failed. Failing in the latest cycle with verdicts counts half, in the one
/// before a quarter, and so on. A failure counts half as much if the test then passed in that cycle and environment.
pub fn failure_weights(project: &Project) -> FxHashMap<Id, f64> {
    let results = results::matching(project, |result| result.outcome.verdict.is_some_and(Verdict::was_run));
    let mut cycles_with_verdicts: FxHashMap<Key, FxHashMap<(Id, Key), f64>> = FxHashMap::default();
    for result in &results {
        let failures = cycles_with_verdicts.entry(Key::of(&result.cycle)).or_default();
        let Some(test) = result.test.id() else { continue };
        let cell = (test, Key::of(&result.environment));
        if result.outcome.verdict == Some(Verdict::Fail) {
            failures.insert(cell, 1.0);
        } else if let Some(failure) = failures.get_mut(&cell) {
            *failure /= 2.0;
        }
    }

    let mut weights: FxHashMap<Id, f64> = FxHashMap::default();
    let mut weight_of_cycle = 1.0;
    for cycle in results::cycle_names(project).iter().rev() {
        let Some(failures) = cycles_with_verdicts.get(&Key::of(cycle)) else { continue };
        weight_of_cycle /= 2.0;
        let mut worst: FxHashMap<Id, f64> = FxHashMap::default();
        for (&(test, _), &failure) in failures {
            let known = worst.entry(test).or_default();
            *known = failure.max(*known);
        }
        for (test, failure) in worst {
            *weights.entry(test).or_default() += weight_of_cycle * failure;
        }
    }
    weights
}

/// The steps that testers went through, or were surprised at, in the order in which they did so.
///
/// Each list is one setup group of one run, so it is on one bench. The oldest run is first. A step's `of` leads to its
/// test, its `test` is the test as it was planned, and its outcome has the surprises.
pub fn stretches_on_one_bench(project: &Project) -> Vec<Vec<Arc<RunStep>>> {
    let mut stretches = Vec::new();
    for run in RunView::all(project) {
        let mut steps: Vec<Arc<RunStep>> = run.rows.into_iter().map(|(_, step)| step).collect();
        steps.retain(|step| step.outcome.verdict.is_some_and(Verdict::was_run) || !step.outcome.surprises.is_empty());
        steps.sort_by_key(|step| (step.setup_group, step.outcome.ended.unwrap_or(i64::MAX)));
        stretches.extend(steps.chunk_by(|one, next| one.setup_group == next.setup_group).map(<[_]>::to_vec));
    }
    stretches
}
