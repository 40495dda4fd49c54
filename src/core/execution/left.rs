//! What is left of a cycle. The cycle comes in; the tests that are still to be run in each environment go out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::results;
use crate::core::execution::run::job::{Job, JobKey};
use crate::core::model::cycle::{Attempt, Cycle, Status};
use crate::core::model::example::{names_in, without_example};
use crate::core::model::{Key, Project, same};

/// Which tests are left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Left {
    NotRun,
    /// With the tests that those run after.
    AlsoFailedAndBlocked,
}

/// Environment by environment, each in listed order.
pub fn jobs_left(project: &Project, cycle: &Cycle, left: Left) -> Vec<Job> {
    let mut latest: FxHashMap<JobKey, Arc<Attempt>> = FxHashMap::default();
    for result in
        results::matching(project, |result| same(&result.cycle, &cycle.name) && result.outcome.verdict.is_some())
    {
        let known = latest.entry((result.test.id(), Key::of(&result.environment))).or_insert_with(|| result.clone());
        if result.rank() > known.rank() {
            *known = result;
        }
    }
    let mut jobs = wanted_jobs(project, cycle);
    if left == Left::AlsoFailedAndBlocked {
        let mut by_name: FxHashMap<(Key, Key), Vec<&Job>> = FxHashMap::default();
        for job in &jobs {
            by_name.entry((Key::of(&job.test.id), Key::of(without_example(&job.environment)))).or_default().push(job);
        }
        let has_failed = |job: &&Job| latest.get(&job.key()).is_some_and(|result| result.status() <= Status::Blocked);
        let mut again: Vec<&Job> = jobs.iter().filter(has_failed).collect();
        while let Some(job) = again.pop() {
            if latest.remove(&job.key()).is_some() {
                let environment = Key::of(without_example(&job.environment));
                for earlier in &job.test.after {
                    again.extend(by_name.get(&(Key::of(earlier), environment.clone())).into_iter().flatten());
                }
            }
        }
    }
    jobs.retain(|job| !latest.contains_key(&job.key()));
    jobs
}

fn wanted_jobs(project: &Project, cycle: &Cycle) -> Vec<Job> {
    let environments = &cycle.choices.environments;
    let mut jobs = Vec::new();
    for index in 0..environments.len().max(1) {
        let environment = environments.get(index).map_or("", String::as_str);
        for wanted in
            cycle.tests.iter().filter(|wanted| environments.is_empty() || wanted.environments.contains(&index))
        {
            if let Some((id, test)) = project.tests.linked(&wanted.test) {
                for name in names_in(environment, wanted.examples) {
                    jobs.push(Job::new(id, test, &name));
                }
            }
        }
    }
    jobs
}
