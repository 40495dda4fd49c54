//! The executions of a cycle that are still to be run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Ledger;
use super::run::job::{Job, JobKey};
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::{names_in, without_example};
use crate::core::model::{Id, Key, Project};

/// Which tests are left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Left {
    NotRun,
    /// With the tests that those run after.
    AlsoFailedAndBlocked,
}

/// Environment by environment, each in listed order.
pub fn jobs_left(project: &Project, cycle: &Cycle, left: Left) -> Vec<Job> {
    let ledger = Ledger::of(project, &cycle.name);
    let status_of = |job: &Job| ledger.status(job.of.id().unwrap_or_default(), &job.environment);
    let mut to_repeat: FxHashSet<JobKey> = FxHashSet::default();
    let mut jobs = wanted_jobs(project, cycle, &ledger);
    if left == Left::AlsoFailedAndBlocked {
        let mut by_name: FxHashMap<(Key, Key), Vec<&Job>> = FxHashMap::default();
        for job in &jobs {
            by_name.entry((Key::of(&job.test.id), Key::of(without_example(&job.environment)))).or_default().push(job);
        }
        let mut again: Vec<&Job> = jobs.iter().filter(|job| status_of(job) <= Status::Blocked).collect();
        while let Some(job) = again.pop() {
            if status_of(job) != Status::NotRun && to_repeat.insert(job.key()) {
                let environment = Key::of(without_example(&job.environment));
                for earlier in &job.test.after {
                    again.extend(by_name.get(&(Key::of(earlier), environment.clone())).into_iter().flatten());
                }
            }
        }
    }
    jobs.retain(|job| status_of(job) == Status::NotRun || to_repeat.contains(&job.key()));
    jobs
}

/// A cycle that names no environment wants a test in those in which it was run, as its summary does.
fn wanted_jobs(project: &Project, cycle: &Cycle, ledger: &Ledger) -> Vec<Job> {
    let environments = &cycle.choices.environments;
    let mut run_in: FxHashMap<Id, Vec<String>> = FxHashMap::default();
    for execution in ledger.executions().iter().filter(|it| environments.is_empty() && it.kept().next().is_some()) {
        run_in.entry(execution.test).or_default().push(execution.environment.clone());
    }
    let mut jobs = Vec::new();
    for index in 0..environments.len().max(1) {
        let environment = environments.get(index).map_or("", String::as_str);
        for wanted in
            cycle.tests.iter().filter(|wanted| environments.is_empty() || wanted.environments.contains(&index))
        {
            if let Some((id, test)) = project.tests.linked(&wanted.test) {
                let run_in = run_in.remove(&id).filter(|_| wanted.examples.is_empty());
                for name in run_in.unwrap_or_else(|| names_in(environment, &wanted.numbered_examples(project))) {
                    jobs.push(Job::new(id, test, &name));
                }
            }
        }
    }
    jobs
}
