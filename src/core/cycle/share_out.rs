//! Shares out what is left of a cycle. The testers come in; the next steps for each go out, from that one's own bench.
//!
//! The tests are first split as if every bench were fresh. Each part then goes to the tester whose bench suits it best,
//! and is ordered from what that bench holds.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::results;
use crate::core::model::cycle::{Cycle, Status, TestResult};
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Entry, Id, Key, Moment, Project, Run, RunStep, Transaction, Verdict, now, same};
use crate::core::run::planner::{Job, JobKey, Planner, Standing};
use crate::core::run::{self, RunView};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// Which tests are left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Left {
    NotRun,
    /// With the tests that those run after.
    AlsoFailedAndBlocked,
}

/// What [`SharedOut::apply`] will do.
pub struct SharedOut {
    cycle: String,
    testers: Vec<String>,
    /// The open steps of all the cycle's shares, but for those that testers are at.
    replaced: Vec<Id>,
    shares: Vec<Share>,
}

struct Share {
    /// `None` for a tester who has none yet.
    id: Option<Id>,
    run: Run,
    steps: Vec<RunStep>,
}

/// A tester's share so far, as if the step that they are at had passed.
struct Bench {
    view: RunView,
    is_new: bool,
    kept_step: Option<(Id, JobKey)>,
    standing: Standing,
}

impl SharedOut {
    pub fn of(
        project: &Project,
        cycle: &str,
        testers: &[String],
        left: Left,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Self> {
        let Some(cycle) = project.cycles.get(Cycle::id_of(cycle)) else {
            refuse!("choose the cycle's tests first");
        };
        if testers.is_empty() {
            refuse!("name at least one tester");
        }
        let now = now();
        let mut views = RunView::all(project);
        views.retain(|view| same(&view.run.cycle, &cycle.name));
        let benches: Vec<Bench> = testers.iter().map(|tester| Bench::of(project, cycle, &views, tester, now)).collect();
        let kept: FxHashMap<Id, JobKey> = benches.iter().filter_map(|bench| bench.kept_step.clone()).collect();
        let mut jobs = jobs_left(project, cycle, left);
        jobs.retain(|job| !kept.values().any(|key| *key == job.key()));

        let team = Run { cycle: cycle.name.clone(), ..Run::default() };
        let planner = Planner::new(project, &team, now, cancel);
        let lanes = planner.lanes(&jobs, testers.len(), limit / 2)?;
        let owners = owners_of(&jobs, &lanes, &planner.ties(&jobs), &benches);
        let mut shares = Vec::new();
        for (tester, bench) in benches.into_iter().enumerate() {
            let own_jobs: Vec<Job> =
                jobs.iter().zip(&owners).filter(|(_, owner)| **owner == tester).map(|(job, _)| job.clone()).collect();
            let own_limit = limit / 2 / testers.len() as u32;
            let steps = Planner::new(project, &bench.view.run, now, cancel).steps(
                &own_jobs,
                None,
                &bench.standing,
                own_limit,
            )?;
            let id = if bench.is_new { None } else { Some(bench.view.id) };
            shares.push(Share { id, run: Run::clone(&bench.view.run), steps });
        }
        let open_steps =
            views.iter().flat_map(|view| &view.rows).filter(|(id, step)| step.is_open() && !kept.contains_key(id));
        Ok(Self {
            cycle: cycle.name.clone(),
            testers: testers.to_vec(),
            replaced: open_steps.map(|(id, _)| *id).collect(),
            shares,
        })
    }

    /// A test that was concluded while this was worked out is not handed out again.
    pub fn apply(self, transaction: &mut Transaction) {
        let mut concluded = FxHashSet::default();
        let mut outcomes = FxHashMap::default();
        for id in self.replaced {
            let Some(step) = transaction.run_steps.get(id).cloned() else { continue };
            if step.is_open() {
                outcomes.insert(step.job_key(), step.outcome.clone());
                transaction.delete(id);
            } else {
                concluded.insert(step.job_key());
            }
        }
        for Share { id, run, mut steps } in self.shares {
            steps.retain(|step| !concluded.contains(&step.job_key()));
            for step in &mut steps {
                step.outcome = outcomes.remove(&step.job_key()).unwrap_or_default();
            }
            if !steps.is_empty() {
                let id = transaction.put(id, run);
                run::append(transaction, id, steps);
            }
        }
        let id = Cycle::id_of(&self.cycle);
        if let Some(mut cycle) = transaction.cycles.get(id).map(|cycle| Cycle::clone(cycle)) {
            for tester in self.testers {
                if !cycle.choices.testers.iter().any(|known| same(known, &tester)) {
                    cycle.choices.testers.push(tester);
                }
            }
            transaction.put(Some(id), cycle);
        }
    }
}

impl Bench {
    /// A tester who has begun is probably in the middle of a test, so that step stays theirs.
    fn of(project: &Project, cycle: &Cycle, views: &[RunView], tester: &str, now: Moment) -> Self {
        let known = views.iter().rfind(|view| same(&view.run.tester, tester));
        let mut view = known.cloned().unwrap_or_else(|| {
            let run = Run {
                cycle: cycle.name.clone(),
                tester: tester.to_owned(),
                build: cycle.build.clone(),
                started: now,
                ..Run::default()
            };
            RunView { id: Id::default(), run: Arc::new(run), rows: Vec::new() }
        });
        let has_begun = view.steps().any(|step| !step.is_open() || step.outcome.preparation.is_some());
        let mut kept_step = None;
        if has_begun && let Some(current) = view.current() {
            let (id, step) = &mut view.rows[current];
            kept_step = Some((*id, step.job_key()));
            let step = Arc::make_mut(step);
            step.outcome.verdict = Some(Verdict::Pass);
            step.outcome.ended = Some(now);
        }
        view.rows.retain(|(_, step)| !step.is_open());
        Self { standing: Standing::in_run(project, &view), view, is_new: known.is_none(), kept_step }
    }

    /// Whether the job runs after a test that was done on this bench, or is in a cluster that was begun on it.
    fn is_bound_to(&self, job: &Job) -> bool {
        let mut predecessors =
            job.test.after.iter().filter_map(|test| self.standing.predecessors.step_of(test, &job.environment));
        let is_in_last_cluster = self.view.steps().next_back().is_some_and(|last| {
            !last.test.cluster.is_empty()
                && last.test.cluster == job.test.cluster
                && same(&last.environment, &job.environment)
        });
        is_in_last_cluster || predecessors.any(|(_, step)| step.run == self.view.id)
    }

    /// How many of the job's needs hold already, its environment counting as one.
    fn suitability(&self, job: &Job) -> usize {
        let holds = |need: &&Entry| {
            self.standing.bench.iter().any(|held| match (&need.amount, &held.amount) {
                _ if !held.is_about_the_same(need) => false,
                (Amount::AtLeast(least), Amount::Exactly(count)) => count >= least,
                (needed, held) => needed == held,
            })
        };
        let is_in_environment =
            self.view.steps().next_back().is_some_and(|last| same(&last.environment, &job.environment));
        job.test.needs.iter().filter(holds).count() + usize::from(is_in_environment)
    }
}

/// The index of each job's tester. `ties` gives the same number to jobs that must stay together.
fn owners_of(jobs: &[Job], lanes: &[Vec<usize>], ties: &[usize], benches: &[Bench]) -> Vec<usize> {
    let mut bound: FxHashMap<usize, usize> = FxHashMap::default();
    for (job, &tie) in jobs.iter().zip(ties) {
        if let Some(tester) = benches.iter().position(|bench| bench.is_bound_to(job)) {
            bound.entry(tie).or_insert(tester);
        }
    }
    let mut pairs = Vec::new();
    for (lane_index, lane) in lanes.iter().enumerate() {
        for (tester, bench) in benches.iter().enumerate() {
            let bound_jobs = lane.iter().filter(|&&job| bound.get(&ties[job]) == Some(&tester)).count();
            let suitability: usize = lane.iter().map(|&job| bench.suitability(&jobs[job])).sum();
            pairs.push((Reverse((bound_jobs, suitability)), lane_index, tester));
        }
    }
    pairs.sort_unstable();
    let mut owners = vec![0; jobs.len()];
    let mut taken_lanes = FxHashSet::default();
    let mut busy_testers = FxHashSet::default();
    for (_, lane, tester) in pairs {
        if !taken_lanes.contains(&lane) && busy_testers.insert(tester) {
            taken_lanes.insert(lane);
            for &job in &lanes[lane] {
                owners[job] = bound.get(&ties[job]).copied().unwrap_or(tester);
            }
        }
    }
    owners
}

/// Environment by environment, each in listed order.
pub fn jobs_left(project: &Project, cycle: &Cycle, left: Left) -> Vec<Job> {
    let mut latest: FxHashMap<JobKey, Arc<TestResult>> = FxHashMap::default();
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
        let by_name: FxHashMap<(Key, Key), &Job> =
            jobs.iter().map(|job| ((Key::of(&job.test.id), Key::of(&job.environment)), job)).collect();
        let has_failed = |job: &&Job| latest.get(&job.key()).is_some_and(|result| result.status() <= Status::Blocked);
        let mut again: Vec<&Job> = jobs.iter().filter(has_failed).collect();
        while let Some(job) = again.pop() {
            if latest.remove(&job.key()).is_some() {
                again.extend(
                    job.test
                        .after
                        .iter()
                        .filter_map(|earlier| by_name.get(&(Key::of(earlier), Key::of(&job.environment)))),
                );
            }
        }
    }
    jobs.retain(|job| !latest.contains_key(&job.key()));
    jobs
}

fn wanted_jobs(project: &Project, cycle: &Cycle) -> Vec<Job> {
    let answers = Answers::of(project);
    let environments = &cycle.choices.environments;
    let mut jobs = Vec::new();
    for index in 0..environments.len().max(1) {
        let environment = environments.get(index).map_or("", String::as_str);
        for wanted in
            cycle.tests.iter().filter(|wanted| environments.is_empty() || wanted.environments.contains(&index))
        {
            if let Some((id, test)) = project.tests.linked(&wanted.test) {
                jobs.push(Job::new(&answers, id, test, environment));
            }
        }
    }
    jobs
}
