//! Gathers what testers have recorded. A project comes in; its results and the names of its cycles go out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::core::model::cycle::Attempt;
use crate::core::model::{Key, Moment, Project, same};

/// Every result that `is_wanted`, but for those of removed cycles. The oldest is first.
pub fn matching(project: &Project, is_wanted: impl FnMut(&Attempt) -> bool) -> Vec<Arc<Attempt>> {
    let mut results = stored(project, is_wanted);
    for removed in removed_cycles(project) {
        results.retain(|result| !same(&result.cycle, removed));
    }
    results
}

/// The names of the cycles that were removed. One that has got a verdict since is back, so that none is hidden unseen.
pub fn removed_cycles(project: &Project) -> Vec<&str> {
    let mut names = Vec::new();
    for cycle in project.cycles.values() {
        if cycle.removed_with.is_some_and(|known| count_verdicts(project, &cycle.name) <= known) {
            names.push(cycle.name.as_str());
        }
    }
    names
}

pub fn count_verdicts(project: &Project, cycle: &str) -> usize {
    stored(project, |result| result.outcome.verdict.is_some() && same(&result.cycle, cycle)).len()
}

/// Recorded by themselves or as steps of runs.
fn stored(project: &Project, mut is_wanted: impl FnMut(&Attempt) -> bool) -> Vec<Arc<Attempt>> {
    let mut results: Vec<Arc<Attempt>> = project.results.values().filter(|it| is_wanted(it)).cloned().collect();
    for (id, step) in project.run_steps.iter() {
        if step.is_open() || project.results.get(Attempt::id_of_step(id)).is_some() {
            continue;
        }
        let Some(run) = project.runs.get(step.run) else { continue };
        let result = Attempt::of_step(run, step);
        if is_wanted(&result) {
            results.push(Arc::new(result));
        }
    }
    results.sort_by_key(|result| result.ended());
    results
}

/// The name of every cycle, removed or not, the oldest first.
pub fn cycle_names(project: &Project) -> Vec<String> {
    let mut first_heard_of: FxHashMap<&str, Moment> = FxHashMap::default();
    let of_runs = project.runs.values().map(|run| (run.cycle_name(), run.started));
    let of_results = project.results.values().map(|result| (result.cycle.as_str(), result.ended()));
    let of_cycles = project.cycles.values().map(|cycle| (cycle.name.as_str(), cycle.created));
    for (name, moment) in of_runs.chain(of_results).chain(of_cycles) {
        let first = first_heard_of.entry(name).or_insert(moment);
        *first = moment.min(*first);
    }
    let mut spellings: Vec<(Moment, &str)> = first_heard_of.into_iter().map(|(name, moment)| (moment, name)).collect();
    spellings.sort_unstable();
    let mut names = Names::default();
    for (_, name) in spellings {
        names.index_of(name);
    }
    names.list
}

/// Names in the order and the spelling in which they were first met.
#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    indices: FxHashMap<Key, usize>,
}

impl Names {
    /// Adds the name if it is new.
    pub fn index_of(&mut self, name: &str) -> usize {
        let index = *self.indices.entry(Key::of(name)).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(name.trim().to_owned());
        }
        index
    }
}
