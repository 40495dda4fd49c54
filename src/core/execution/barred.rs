//! The jobs that a tester may not get: for want of their environment, or since others have what they need.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::run::RunView;
use super::run::job::{Job, JobKey};
use super::run::planner::Planner;
use crate::core::model::example::without_example;
use crate::core::model::{Project, Verdict, same};
use crate::error::{Result, refuse};

/// By tester and job.
pub type Barred = Vec<Vec<bool>>;

/// `lacking` has each tester with each environment that they do not have.
pub fn by_environment(jobs: &[Job], shares: &[&RunView], lacking: &[(String, String)]) -> Result<Barred> {
    let mut barred = Vec::new();
    for share in shares {
        let lacks = |name: &str| lacking.iter().any(|(who, what)| same(who, &share.run.tester) && same(what, name));
        barred.push(jobs.iter().map(|job| lacks(without_example(&job.environment))).collect::<Vec<_>>());
    }
    if let Some(job) = (0..jobs.len()).find(|&job| barred.iter().all(|of_tester| of_tester[job])) {
        refuse!("none of these testers has the environment \"{}\"", without_example(&jobs[job].environment));
    }
    Ok(barred)
}

/// Shared data and scarce resources stay with the testers who have used them, whose benches alone are up to date.
///
/// `shares` have only the steps that are done. A unit that nobody has goes to whom `owners` give most of its jobs.
pub fn by_limits(
    barred: &mut Barred,
    project: &Project,
    planner: &Planner,
    jobs: &[Job],
    owners: &[usize],
    shares: &[&RunView],
) -> Result<()> {
    if !project.data.values().any(|data| data.shared || data.units.is_some()) {
        return Ok(());
    }
    let mut all_jobs = jobs.to_vec();
    let mut indices: FxHashMap<JobKey, usize> = jobs.iter().map(Job::key).zip(0..).collect();
    let mut done = Vec::new();
    for (tester, share) in shares.iter().enumerate() {
        for step in share.steps().filter(|step| step.outcome.verdict.is_some_and(Verdict::was_run)) {
            let Some((id, test)) = project.tests.linked(&step.of) else { continue };
            let index = *indices.entry(step.job_key()).or_insert(all_jobs.len());
            if index == all_jobs.len() {
                all_jobs.push(Job::new(id, test, &step.environment));
            }
            done.push((Reverse(step.outcome.ended), index, tester));
        }
    }
    done.sort_unstable();

    for (most_testers, limited) in planner.limits(&all_jobs)? {
        let latest_users = done.iter().filter(|(_, job, _)| limited.binary_search(job).is_ok());
        let mut candidates: Vec<usize> = latest_users.map(|&(_, _, tester)| tester).collect();
        if candidates.is_empty() {
            continue;
        }
        let open: Vec<usize> = limited.into_iter().filter(|&job| job < jobs.len()).collect();
        let mut by_jobs_given: Vec<usize> = (0..shares.len()).collect();
        by_jobs_given.sort_by_key(|&tester| Reverse(open.iter().filter(|&&job| owners[job] == tester).count()));
        candidates.extend(by_jobs_given);
        let mut holders = Vec::new();
        for tester in candidates {
            let may_run_any = open.iter().any(|&job| !barred[tester][job]);
            if may_run_any && holders.len() < most_testers && !holders.contains(&tester) {
                holders.push(tester);
            }
        }
        for tester in (0..shares.len()).filter(|tester| !holders.contains(tester)) {
            for &job in &open {
                barred[tester][job] = true;
            }
        }
    }
    Ok(())
}
