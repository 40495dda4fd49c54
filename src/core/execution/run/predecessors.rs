//! The steps that others run after: which are blocked by them, and when each wait is over.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::RunView;
use crate::core::model::example::is_same_but_for_example;
use crate::core::model::{Id, Key, Link, Millis, Moment, Project, RunStep, TestCase, Verdict, same};

/// The steps of a run, and those that other testers of its cycle have concluded.
#[derive(Default, Clone)]
pub struct Predecessors {
    by_test: FxHashMap<Id, Vec<(Id, Arc<RunStep>)>>,
    /// For an `after` that came from the survey, and so has only a name.
    tests_by_name: FxHashMap<Key, Id>,
}

impl Predecessors {
    pub fn of(project: &Project, view: &RunView) -> Self {
        let mut rows = view.rows.clone();
        let is_teammates =
            |run: Id| run != view.id && project.runs.get(run).is_some_and(|run| same(&run.cycle, &view.run.cycle));
        let others = project.run_steps.iter().filter(|(_, step)| !step.is_open() && is_teammates(step.run));
        rows.extend(others.map(|(id, step)| (id, step.clone())));
        // Where a test is run again, what follows it waits for that.
        rows.sort_by_key(|(_, step)| (step.is_open(), step.outcome.ended));
        let mut predecessors = Self::default();
        for (id, step) in rows {
            if let Some(test) = step.of.id() {
                predecessors.tests_by_name.insert(Key::of(&step.test.id), test);
                predecessors.by_test.entry(test).or_default().push((id, step));
            }
        }
        predecessors
    }

    /// The latest step of a test in this environment, or else in any.
    pub fn step_of(&self, test: &Link<TestCase>, environment: &str) -> Option<&(Id, Arc<RunStep>)> {
        let id = test.id().or_else(|| self.tests_by_name.get(&Key::of(test)).copied())?;
        let steps = self.by_test.get(&id)?;
        let exact = steps.iter().rfind(|(_, step)| same(&step.environment, environment));
        let of_any_example = steps.iter().rfind(|(_, step)| is_same_but_for_example(&step.environment, environment));
        exact.or(of_any_example).or(steps.last())
    }

    /// When the wait for the predecessors that have been run is over. `None` while no wait has begun.
    pub fn end_of_wait(&self, test: &TestCase, environment: &str) -> Option<Moment> {
        let wait = test.wait.filter(|wait| *wait > Millis(0))?;
        let outcomes =
            test.after.iter().filter_map(|earlier| self.step_of(earlier, environment)).map(|(_, step)| &step.outcome);
        let last_end = outcomes
            .filter(|outcome| outcome.verdict.is_some_and(Verdict::was_run))
            .filter_map(|outcome| outcome.ended)
            .max()?;
        Some(last_end.saturating_add(wait.0))
    }

    pub fn are_concluded_for(&self, step: &RunStep) -> bool {
        let mut predecessors = step.test.after.iter().filter_map(|earlier| self.step_of(earlier, &step.environment));
        predecessors.all(|(_, earlier)| !earlier.is_open())
    }

    /// For each open step that runs after a test that did not pass, however indirectly: the id of that test.
    pub fn blockers(&self, view: &RunView) -> FxHashMap<Id, String> {
        let mut blockers: FxHashMap<Id, String> = FxHashMap::default();
        for (id, step) in view.rows.iter().filter(|(_, step)| step.is_open()) {
            for (earlier_id, earlier) in step.test.after.iter().filter_map(|test| self.step_of(test, &step.environment))
            {
                let blocker = match earlier.outcome.verdict {
                    Some(Verdict::Pass) => None,
                    Some(_) if !earlier.outcome.blocked_by.is_empty() => Some(earlier.outcome.blocked_by.clone()),
                    Some(_) => Some(earlier.test.id.clone()),
                    None => blockers.get(earlier_id).cloned(),
                };
                if let Some(blocker) = blocker {
                    blockers.entry(*id).or_insert(blocker);
                }
            }
        }
        blockers
    }
}
