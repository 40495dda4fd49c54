//! How long the rest of a run takes: preparation, durations and idle waiting.

use rustc_hash::FxHashMap;

use super::RunView;
use super::job::JobKey;
use super::predecessors::Predecessors;
use crate::core::model::{Millis, Moment, Project, RunStep};

impl RunView {
    /// As planned, for a tester who works on from `now`.
    pub fn time_left(&self, project: &Project, now: Moment) -> Millis {
        let open: Vec<&RunStep> = self.steps().filter(|step| step.is_open()).collect();
        self.time_for(&open, project, now)
    }

    /// The same for some of its open steps.
    pub fn time_for(&self, steps: &[&RunStep], project: &Project, now: Moment) -> Millis {
        // Only waits need the predecessors, which take a pass over all the project's steps.
        let predecessors = if self.has_open_wait() { Predecessors::of(project, self) } else { Predecessors::default() };
        time_to_run(steps.iter().copied(), &predecessors, now)
    }

    pub fn has_open_wait(&self) -> bool {
        self.steps().any(|step| step.is_open() && step.test.wait.is_some())
    }
}

/// The time of steps that begin at `now` and then take what was planned.
pub fn time_to_run<'a>(steps: impl Iterator<Item = &'a RunStep>, predecessors: &Predecessors, now: Moment) -> Millis {
    let mut ends: FxHashMap<JobKey, Moment> = FxHashMap::default();
    let mut clock = now;
    for step in steps {
        let mut ready = predecessors.end_of_wait(&step.test, &step.environment).unwrap_or(now);
        for earlier in &step.test.after {
            if let Some((_, earlier)) = predecessors.step_of(earlier, &step.environment)
                && let Some(end) = ends.get(&earlier.job_key())
            {
                ready = ready.max(end + step.test.wait.unwrap_or_default().0);
            }
        }
        let begin = ready.max(clock + step.preparation_left().0);
        clock = begin.saturating_add(step.test.duration().0);
        ends.insert(step.job_key(), clock);
    }
    Millis(clock - now)
}
