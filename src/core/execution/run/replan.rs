//! Orders the rest of a run again: new steps take the place of the open ones.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::job::{Job, JobKey};
use super::planner::{Planner, Standing};
use super::predecessors::Predecessors;
use super::time_left::time_to_run;
use super::{RunView, append};
use crate::core::model::example::{Example, names_in, without_example};
use crate::core::model::{Entry, Id, Millis, Moment, Project, RunStep, StepResult, Task, Transaction, Work};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// The tester is waiting.
const TIME_LIMIT: Duration = Duration::from_millis(700);
/// A run that is this near to its plan is left as it is.
const TOLERANCE: Millis = Millis::MINUTE;

/// What the tester says before replanning.
#[derive(Debug, Clone, Default)]
pub struct Replan {
    /// `None` for what it is believed to hold.
    pub bench: Option<Vec<Entry>>,
    /// Steps to take out of the run.
    pub drop: Vec<Id>,
    /// The ids of tests to run too, in the environment that the tester is in.
    pub add: Vec<String>,
    /// A step to do before all others.
    pub first: Option<Id>,
    /// Steps to do after all others.
    pub put_off: Vec<Id>,
}

impl Replan {
    pub fn apply(&self, transaction: &mut Transaction, run: Id, now: Moment) -> Result<()> {
        let Some(view) = RunView::of(transaction, run) else { refuse!("the run has been removed") };
        let steps = self.steps(transaction, &view, now, &Cancel::default())?;
        replace_open_steps(transaction, &view, steps);
        Ok(())
    }

    fn steps(&self, project: &Project, view: &RunView, now: Moment, cancel: &Cancel) -> Result<Vec<RunStep>> {
        let mut standing = Standing::in_run(project, view);
        if let Some(bench) = &self.bench {
            standing.bench.clone_from(bench);
        }
        let jobs = self.jobs(project, view, standing.setup_group)?;
        let first = view.rows.iter().find(|(id, _)| Some(*id) == self.first).map(|(_, step)| step.job_key());
        let first = jobs.iter().position(|job| Some(job.key()) == first);
        let mut steps = Planner::new(project, &view.run, now, cancel).steps(&jobs, first, &standing, TIME_LIMIT)?;

        // The setups that were ticked in a step that now goes must not be forgotten, nor the clearing that is due.
        let open_here = view.steps().filter(|step| step.is_open() && step.setup_group == standing.setup_group);
        let mut kept: Vec<Task> = open_here.flat_map(|step| &step.tasks).cloned().collect();
        kept.retain(|task| task.work == if task.measured.is_some() { Work::SetUp } else { Work::Clearing });
        if let Some(step) = steps.first_mut().filter(|step| step.setup_group == standing.setup_group) {
            step.tasks.splice(0..0, kept);
        }
        Ok(steps)
    }

    /// In the run's order, which the search keeps where that costs nothing, and with the tests as they are now.
    fn jobs(&self, project: &Project, view: &RunView, setup_group: usize) -> Result<Vec<Job>> {
        let mut jobs = Vec::new();
        for (id, step) in view.rows.iter().filter(|(id, step)| step.is_open() && !self.drop.contains(id)) {
            let test = project.tests.linked(&step.of).map_or(&step.test, |(_, test)| test);
            jobs.push(Job {
                of: step.of.clone(),
                test: Job::test_in(test, &step.environment),
                environment: step.environment.clone(),
                is_for_later: step.setup_group > setup_group,
                is_put_off: (step.is_put_off || self.put_off.contains(id)) && self.first != Some(*id),
            });
        }
        let environment = view.latest_step().map_or("", |index| &view.rows[index].1.environment);
        let runs_examples = project.chosen_cycle(&view.run.cycle).is_some_and(|cycle| cycle.choices.runs_examples);
        for name in &self.add {
            let Some((id, test)) = project.tests.named(name) else { refuse!("there is no test {name}") };
            let count = if runs_examples { test.count_examples() } else { 0 };
            let examples: Vec<Example> = (1..=count).map(Example::Number).collect();
            let count_before = jobs.len();
            for environment in names_in(without_example(environment), &examples) {
                let job = Job::new(id, test, &environment);
                if !jobs.iter().any(|open| open.key() == job.key()) {
                    jobs.push(job);
                }
            }
            if jobs.len() == count_before {
                refuse!("{name} is still to come in this run");
            }
        }
        Ok(jobs)
    }
}

/// The new steps get new ids, since testers may still write about the old ones. Notes and evidence move over.
fn replace_open_steps(transaction: &mut Transaction, view: &RunView, mut steps: Vec<RunStep>) {
    let mut outcomes: FxHashMap<JobKey, &StepResult> = FxHashMap::default();
    for (id, step) in view.rows.iter().filter(|(_, step)| step.is_open()) {
        outcomes.insert(step.job_key(), &step.outcome);
        transaction.delete(*id);
    }
    for (index, step) in steps.iter_mut().enumerate() {
        if let Some(outcome) = outcomes.remove(&step.job_key()) {
            step.outcome = outcome.clone();
            // What was found on the bench says nothing of how it will be after other tests.
            step.outcome.surprises.retain(|surprise| index == 0 || surprise.entry.is_none());
        }
    }
    append(transaction, view.id, steps);
}

/// A better order for the rest of a run whose tests have gone faster or slower than its waits were planned for.
///
/// Finding it takes a moment, so that is apart from the edit that applies it.
pub struct Reordering {
    run: Id,
    replaced: Vec<Id>,
    steps: Vec<RunStep>,
}

impl Reordering {
    /// `None` where the order is good enough, or may not change now.
    pub fn find(project: &Project, view: &RunView, now: Moment, cancel: &Cancel) -> Option<Self> {
        if !view.has_open_wait() || has_begun_a_step(view) {
            return None;
        }
        // Nobody asked for this, so where the rest cannot be planned any more it just stays as it is.
        let steps = Replan::default().steps(project, view, now, cancel).ok()?;
        let predecessors = Predecessors::of(project, view);
        let planned = time_to_run(view.steps().filter(|step| step.is_open()), &predecessors, now);
        if time_to_run(steps.iter(), &predecessors, now) + TOLERANCE >= planned {
            return None;
        }
        Some(Self { run: view.id, replaced: open_ids(view), steps })
    }

    /// Does nothing if the tester has gone on since the order was found.
    pub fn apply(self, transaction: &mut Transaction) {
        if let Some(view) = RunView::of(transaction, self.run)
            && open_ids(&view) == self.replaced
            && !has_begun_a_step(&view)
        {
            replace_open_steps(transaction, &view, self.steps);
        }
    }
}

fn open_ids(view: &RunView) -> Vec<Id> {
    view.rows.iter().filter(|(_, step)| step.is_open()).map(|(id, _)| *id).collect()
}

fn has_begun_a_step(view: &RunView) -> bool {
    view.steps().filter(|step| step.is_open()).flat_map(|step| &step.tasks).any(|task| task.measured.is_some())
}
