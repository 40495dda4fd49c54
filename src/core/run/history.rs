//! What the verdicts so far say of each test. A project comes in; maps by the tests' permanent ids go out.

use rustc_hash::FxHashMap;

use super::RunView;
use crate::core::model::{Id, Project, Verdict};

/// The verdict that each test got last.
pub fn last_verdicts(project: &Project) -> FxHashMap<Id, Verdict> {
    verdicts(project).into_iter().collect()
}

/// From 0 to 1 for each test that has ever failed. The latest time that it was run counts half, the one before a quarter.
pub fn failure_weights(project: &Project) -> FxHashMap<Id, f64> {
    let mut weights: FxHashMap<Id, f64> = FxHashMap::default();
    for (test, verdict) in verdicts(project) {
        if verdict.was_run() {
            let weight = weights.entry(test).or_default();
            *weight = (*weight + f64::from(verdict == Verdict::Fail)) / 2.0;
        }
    }
    weights.retain(|_, weight| *weight > 0.0);
    weights
}

/// The oldest first.
fn verdicts(project: &Project) -> Vec<(Id, Verdict)> {
    let runs = RunView::all(project);
    runs.iter().flat_map(RunView::steps).filter_map(|step| Some((step.of.id()?, step.outcome.verdict?))).collect()
}
