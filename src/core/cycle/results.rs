//! Gathers what testers have recorded. A project comes in; its results and the names of its cycles go out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::core::model::cycle::TestResult;
use crate::core::model::{Key, Moment, Project, nearest, same, some_of};
use crate::error::{Result, refuse};

/// Every result that `is_wanted`, recorded by itself or as a step of a run. The oldest is first.
pub fn matching(project: &Project, mut is_wanted: impl FnMut(&TestResult) -> bool) -> Vec<Arc<TestResult>> {
    let mut results: Vec<Arc<TestResult>> = project.results.values().filter(|it| is_wanted(it)).cloned().collect();
    for (id, step) in project.run_steps.iter() {
        if step.is_open() || project.results.get(TestResult::id_of_step(id)).is_some() {
            continue;
        }
        let Some(run) = project.runs.get(step.run) else { continue };
        let result = TestResult::of_step(run, step);
        if is_wanted(&result) {
            results.push(Arc::new(result));
        }
    }
    results.sort_by_key(|result| result.ended());
    results
}

/// The name of every cycle, the oldest first.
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

/// The cycle's name as the project spells it.
pub fn known_cycle(project: &Project, name: &str) -> Result<String> {
    let names = cycle_names(project);
    if let Some(known) = names.iter().find(|known| same(known, name)) {
        return Ok(known.clone());
    }
    match nearest(name, names.iter().map(String::as_str)) {
        None => refuse!("there is no cycle \"{name}\": nothing has been recorded in this project"),
        Some(nearest) if names.len() == 1 => refuse!("there is no cycle \"{name}\": the only one is \"{nearest}\""),
        Some(_) => refuse!("there is no cycle \"{name}\": the project has {}", some_of(names.iter().rev())),
    }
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
