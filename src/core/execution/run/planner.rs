//! Plans tests in environments from the state of a bench, as the steps of a run.
//!
//! The search knows nothing of environments. It gets a copy of a test for each one, which needs that environment as a
//! setting or wants it as a flag. The copies never reach the project.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bench::Bench;
use super::job::Job;
use super::predecessors::Predecessors;
use super::{RunView, learn, steps};
use crate::core::model::cycle::Cycle;
use crate::core::model::example::{is_same_but_for_example, without_example};
use crate::core::model::{
    Amount, Data, Device, Entry, Key, Kind, Millis, Model, Moment, PlacedTest, Project, Run, RunStep, Setup, Task,
    TestCase, Verdict, Work, same,
};
use crate::core::plan::share::{LaneStart, Limits};
use crate::core::plan::{Conditions, Guide, Options, Sharing, compile, whole_order};
use crate::core::stop::{Cancel, Stop};
use crate::error::Result;

const ENVIRONMENT: &str = "Test environment";
/// A role of its own, so that a test that resets its device leaves the environment alone.
const ENVIRONMENT_ROLE: &str = "Bench";
/// The cluster of the one test that the tester wants to do next.
const FIRST: &str = "(first)";

pub fn is_environment(entry: &Entry) -> bool {
    entry.name == ENVIRONMENT && entry.device.role == ENVIRONMENT_ROLE
}

pub fn is_environment_change(task: &Task) -> bool {
    task.work == Work::Set && task.data == ENVIRONMENT
}

/// What the search calls a test or a cluster in an environment.
fn name_in(name: &str, environment: &str) -> String {
    if environment.is_empty() { name.to_owned() } else { format!("{name} ({environment})") }
}

/// Where a tester stands. The default is a fresh bench.
#[derive(Default)]
pub struct Standing {
    pub bench: Vec<Entry>,
    pub setup_group: usize,
    /// Those of this setup group that have been done.
    setups: Vec<Task>,
    devices: Vec<Device>,
    begun_cluster: Option<String>,
    pub predecessors: Predecessors,
}

impl Standing {
    pub fn in_run(project: &Project, view: &RunView) -> Self {
        let setup_group = view.latest_step().map_or(0, |index| view.rows[index].1.setup_group);
        let mut standing = Self {
            bench: view.believed_bench(project).entries(),
            setup_group,
            predecessors: Predecessors::of(project, view),
            ..Self::default()
        };
        for step in view.steps() {
            standing.devices.extend(step.prepared.iter().chain(&step.left).map(|entry| entry.device.clone()));
            if step.setup_group != setup_group {
                continue;
            }
            let was_run = step.outcome.verdict.is_some_and(Verdict::was_run);
            let setups =
                step.tasks.iter().filter(|task| task.work == Work::SetUp && (was_run || task.measured.is_some()));
            standing.setups.extend(setups.cloned());
            if was_run {
                standing.begun_cluster = Some(name_in(&step.test.cluster, without_example(&step.environment)));
            }
        }
        standing
    }

    /// Where the tester will stand once these steps have passed.
    fn after(&self, project: &Project, steps: &[RunStep]) -> Self {
        let mut bench = Bench::holding(project, &self.bench);
        let mut after = Self {
            setup_group: self.setup_group,
            setups: self.setups.clone(),
            devices: self.devices.clone(),
            begun_cluster: if steps.is_empty() { self.begun_cluster.clone() } else { None },
            predecessors: self.predecessors.clone(),
            bench: Vec::new(),
        };
        for step in steps {
            if step.setup_group != after.setup_group {
                after.setup_group = step.setup_group;
                after.setups.clear();
                bench.begin_setup_group(step.bench.as_deref().unwrap_or_default());
            }
            after.setups.extend(step.tasks.iter().filter(|task| task.work == Work::SetUp).cloned());
            bench.pass(step);
        }
        Self { bench: bench.entries(), ..after }
    }

    fn all_devices(&self) -> Vec<Device> {
        let mut devices = self.devices.clone();
        devices.extend(self.bench.iter().map(|entry| entry.device.clone()));
        devices.sort();
        devices.dedup();
        devices
    }

    fn admits(&self, test: &TestCase) -> bool {
        let clashes = |setup: &Setup, done: &Task| {
            same(&setup.name, &done.data) && setup.value.as_ref().is_some_and(|value| !same(value, &done.value))
        };
        !test.setups.iter().any(|setup| self.setups.iter().any(|done| clashes(setup, done)))
    }
}

/// A tester among whom jobs are shared.
pub struct Sharer<'a> {
    pub standing: &'a Standing,
    /// What is left of the test that they are at.
    pub busy: Millis,
    /// The indices of the jobs that must stay with them.
    pub bound_jobs: Vec<usize>,
    /// Of those that they may not get, in rising order.
    pub barred_jobs: Vec<usize>,
}

pub struct Planner<'a> {
    /// With the tester's times, and the price of a change of environment.
    project: Project,
    /// `None` where there is no environment to change to.
    environment_kind: Option<Kind>,
    model: Option<Model>,
    now: Moment,
    cancel: &'a Cancel,
}

impl<'a> Planner<'a> {
    /// For the cycle of `run`, with its tester's learned times.
    pub fn new(project: &Project, run: &Run, now: Moment, cancel: &'a Cancel) -> Self {
        let mut transaction = learn::as_timed_by(project, &run.tester).begin();
        let mut environment_kind = None;
        if let Some(cycle) = project.cycles.get(Cycle::id_of(&run.cycle))
            && cycle.choices.environments.len() > 1
        {
            let change = cycle.choices.environment_change;
            let kind = if change.is_flag { Kind::Flag } else { Kind::Setting };
            let data = Data {
                name: ENVIRONMENT.into(),
                kind,
                add: change.time,
                wording: "Switch to {}".into(),
                ..Data::default()
            };
            transaction.put(project.data.named(ENVIRONMENT).map(|(id, _)| id), data);
            environment_kind = Some(kind);
        }
        Self { project: Project::clone(&transaction), environment_kind, model: run.model, now, cancel }
    }

    /// Shares the jobs among testers with fresh benches. Gives the indices of each one's jobs.
    pub fn lanes(&self, jobs: &[Job], testers: usize, limit: Duration) -> Result<Vec<Vec<usize>>> {
        if testers == 1 || jobs.is_empty() {
            return Ok(vec![(0..jobs.len()).collect()]);
        }
        let tests = self.tests_for(jobs);
        let indices: FxHashMap<&str, usize> = tests.iter().map(|test| test.id.as_str()).zip(0..).collect();
        let suite = compile(&self.project, &tests, &Conditions::default())?;
        let sharing = Sharing { testers, budget: None, repeats_prerequisites: false };
        let shares =
            sharing.share(&suite, &Options::default(), &whole_order::TieBreak::default(), limit, self.cancel)?;
        Ok(shares.lanes.iter().map(|lane| lane.tests().map(|test| indices[test.id.as_str()]).collect()).collect())
    }

    /// Moves jobs between testers where that brings the finish forward, given what each one's bench holds.
    ///
    /// `owners` gives each job's tester, as an index into `sharers`, and so does the answer.
    pub fn share_from_benches(
        &self,
        jobs: &[Job],
        owners: Vec<usize>,
        sharers: Vec<Sharer>,
        limit: Duration,
    ) -> Result<Vec<usize>> {
        if sharers.len() == 1 || jobs.is_empty() {
            return Ok(owners);
        }
        let tests = self.tests_for(jobs);
        let mut devices: Vec<Device> = sharers.iter().flat_map(|sharer| sharer.standing.all_devices()).collect();
        devices.sort();
        let fresh = Conditions { devices, ..Conditions::default() };
        let mut starts = Vec::new();
        for Sharer { standing, busy, bound_jobs, barred_jobs } in sharers {
            let conditions = Conditions { start: standing.bench.clone(), ..fresh.clone() };
            let on_bench = compile(&self.project, &tests, &conditions)?;
            starts.push(LaneStart::new(&on_bench, &standing.setups, busy.0, bound_jobs, barred_jobs));
        }
        let suite = compile(&self.project, &tests, &fresh)?;
        suite.share_from(&starts, &owners, &Stop::after(limit, self.cancel))
    }

    /// For each shared item or scarce resource: how many testers may have it, and the indices of the jobs that name it.
    pub fn limits(&self, jobs: &[Job]) -> Result<Vec<(usize, Vec<usize>)>> {
        let suite = compile(&self.project, &self.tests_for(jobs), &Conditions::default())?;
        let limits = Limits::of(&suite);
        let mut all: Vec<(usize, Vec<usize>)> = limits.all.iter().map(|it| (it.most_testers, Vec::new())).collect();
        for job in 0..jobs.len() {
            for limit in limits.of_test(&suite, job) {
                all[limit].1.push(job);
            }
        }
        Ok(all)
    }

    /// For each job, the lowest index among the jobs that `after`s and clusters tie it to.
    pub fn ties(&self, jobs: &[Job]) -> Vec<usize> {
        let links = links_among(&self.tests_for(jobs));
        let mut lowest: Vec<usize> = (0..jobs.len()).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(one, other) in &links {
                has_changed |= lowest[one] != lowest[other];
                lowest[one] = lowest[one].min(lowest[other]);
                lowest[other] = lowest[one];
            }
        }
        lowest
    }

    /// The job with the index `first` goes before the others of its setup group. Those that are put off come last.
    pub fn steps(
        &self,
        jobs: &[Job],
        first: Option<usize>,
        standing: &Standing,
        limit: Duration,
    ) -> Result<Vec<RunStep>> {
        if jobs.iter().all(|job| !job.is_put_off) {
            return self.steps_in_setup_groups(jobs, first, standing, limit);
        }
        let is_put_off = with_followers(&self.tests_for(jobs), |job| jobs[job].is_put_off);
        let (mut others, mut put_off) = (Vec::new(), Vec::new());
        for (job, &is_put_off) in jobs.iter().zip(&is_put_off) {
            if is_put_off {
                put_off.push(Job { is_for_later: false, ..job.clone() });
            } else {
                others.push(job.clone());
            }
        }
        let first = first.and_then(|first| others.iter().position(|job| job.key() == jobs[first].key()));
        let mut steps = self.steps_in_setup_groups(&others, first, standing, limit / 2)?;
        let then = standing.after(&self.project, &steps);
        let mut last_steps = self.steps_in_setup_groups(&put_off, None, &then, limit / 2)?;
        // What the bench will hold by then is only planned, so it is not stated.
        if let Some(step) = last_steps.first_mut().filter(|it| !steps.is_empty() && it.setup_group == then.setup_group)
        {
            step.bench = None;
        }
        steps.extend(last_steps);
        Ok(steps)
    }

    /// What fits the setups that are done goes on from the bench as it is. The rest follows in new setup groups.
    fn steps_in_setup_groups(
        &self,
        jobs: &[Job],
        first: Option<usize>,
        standing: &Standing,
        limit: Duration,
    ) -> Result<Vec<RunStep>> {
        let mut tests = self.tests_for(jobs);
        if let Some(first) = first {
            Arc::make_mut(&mut tests[first]).cluster = FIRST.into();
        }
        let is_later = with_followers(&tests, |job| jobs[job].is_for_later || !standing.admits(&tests[job]));
        let mut steps: Vec<RunStep> = Vec::new();
        for later in [false, true] {
            let chosen: Vec<usize> = (0..jobs.len()).filter(|&job| is_later[job] == later).collect();
            if chosen.is_empty() {
                continue;
            }
            let mut conditions = self.conditions(jobs, &tests, standing);
            let mut first_group = standing.setup_group;
            if later {
                conditions.start.clear();
                conditions.begun_cluster = None;
                first_group = steps.last().map_or(first_group, |step| step.setup_group) + 1;
            }
            let own_tests: Vec<Arc<TestCase>> = chosen.iter().map(|&job| tests[job].clone()).collect();
            let suite = Arc::new(compile(&self.project, &own_tests, &conditions)?);
            let limit = limit.mul_f64(chosen.len() as f64 / jobs.len() as f64);
            let plan =
                whole_order::plan(suite, Options::default(), &whole_order::TieBreak::default(), limit, self.cancel)?;
            let order = plan.order();
            let in_order: Vec<Arc<TestCase>> = order.iter().map(|&test| own_tests[test].clone()).collect();
            let planned = if later {
                conditions.start = standing.after(&self.project, &steps).bench;
                let guide = Guide::replay_after_clearing(&self.project, &in_order, &plan.placed(), &conditions)?;
                steps::of_guide(&guide, None)
            } else {
                let guide = Guide::replay(&self.project, &in_order, &plan.placed(), &conditions)?;
                steps::of_guide(&guide, Some(&conditions.start))
            };
            for (mut step, test) in planned.into_iter().zip(order) {
                step.setup_group += first_group;
                steps.push(step_for(&jobs[chosen[test]], step, standing));
            }
        }
        Ok(steps)
    }

    /// The jobs in the order given, each in its place of `placed`, from a bench that holds `start`.
    pub fn steps_as_placed(&self, jobs: &[Job], placed: &[PlacedTest], start: &[Entry]) -> Result<Vec<RunStep>> {
        let conditions = Conditions { start: start.to_vec(), ..Conditions::default() };
        let guide = Guide::replay(&self.project, &self.tests_for(jobs), placed, &conditions)?;
        let steps = steps::of_guide(&guide, Some(start)).into_iter().zip(jobs);
        Ok(steps.map(|(step, job)| step_for(job, step, &Standing::default())).collect())
    }

    fn conditions(&self, jobs: &[Job], tests: &[Arc<TestCase>], standing: &Standing) -> Conditions {
        let devices = standing.all_devices();
        let mut running_waits = FxHashMap::default();
        for (job, test) in jobs.iter().zip(tests) {
            if let Some(end) = standing.predecessors.end_of_wait(&job.test, &job.environment) {
                running_waits.insert(Key::of(&test.id), Millis(end.saturating_sub(self.now).max(0)));
            }
        }
        let has_cluster = |name: &&str| tests.iter().any(|test| !test.cluster.is_empty() && same(&test.cluster, name));
        let begun_cluster =
            [Some(FIRST), standing.begun_cluster.as_deref()].into_iter().flatten().find(has_cluster).map(Key::of);
        Conditions { model: self.model, devices, start: standing.bench.clone(), running_waits, begun_cluster }
    }

    /// The search's copy of each job's test.
    fn tests_for(&self, jobs: &[Job]) -> Vec<Arc<TestCase>> {
        let mut jobs_by_test: FxHashMap<Key, Vec<&Job>> = FxHashMap::default();
        for job in jobs {
            jobs_by_test.entry(Key::of(&job.test.id)).or_default().push(job);
        }
        let mut tests = Vec::new();
        for job in jobs {
            let mut test = TestCase::clone(&steps::copy_for_run(&job.test));
            let environment = without_example(&job.environment);
            test.id = name_in(&test.id, &job.environment);
            if !test.cluster.is_empty() {
                test.cluster = name_in(&test.cluster, environment).into();
            }
            test.after.clear();
            for candidates in job.test.after.iter().filter_map(|earlier| jobs_by_test.get(&Key::of(earlier))) {
                for earlier in jobs_to_follow(job, candidates) {
                    test.after.push(name_in(&earlier.test.id, &earlier.environment).into());
                }
            }
            match self.environment_kind {
                _ if environment.is_empty() => {}
                Some(Kind::Flag) => {
                    test.setups.push(Setup { name: ENVIRONMENT.into(), value: Some(environment.to_owned()) })
                }
                Some(_) => test.needs.push(Entry {
                    name: ENVIRONMENT.into(),
                    amount: Amount::Value(environment.to_owned()),
                    device: Device { role: ENVIRONMENT_ROLE.into(), number: 1 },
                }),
                None => {}
            }
            tests.push(Arc::new(test));
        }
        tests
    }
}

/// Of the jobs of a test that `job` runs after: the one in its environment, or all examples there, or else the first.
fn jobs_to_follow<'a>(job: &Job, candidates: &[&'a Job]) -> Vec<&'a Job> {
    for is_match in [same, is_same_but_for_example] {
        let mut found = candidates.to_vec();
        found.retain(|other| is_match(&other.environment, &job.environment));
        if !found.is_empty() {
            return found;
        }
    }
    vec![candidates[0]]
}

/// Pairs of a test and one that may not come in an earlier setup group than it: by an `after`, a wait or a cluster.
fn links_among(tests: &[Arc<TestCase>]) -> Vec<(usize, usize)> {
    let indices: FxHashMap<Key, usize> = tests.iter().map(|test| Key::of(&test.id)).zip(0..).collect();
    let mut first_of_cluster: FxHashMap<Key, usize> = FxHashMap::default();
    let mut links = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        for &earlier in test.after.iter().filter_map(|earlier| indices.get(&Key::of(earlier))) {
            links.push((earlier, index));
            if test.wait.is_some() {
                links.push((index, earlier));
            }
        }
        if !test.cluster.is_empty() {
            let first = *first_of_cluster.entry(Key::of(&test.cluster)).or_insert(index);
            links.extend([(first, index), (index, first)]);
        }
    }
    links
}

/// By test, whether it is late itself, or may not come before one that is.
fn with_followers(tests: &[Arc<TestCase>], is_late: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut later: FxHashSet<usize> = (0..tests.len()).filter(|&test| is_late(test)).collect();
    let links = links_among(tests);
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (leader, follower) in &links {
            has_grown |= later.contains(leader) && later.insert(*follower);
        }
    }
    (0..tests.len()).map(|test| later.contains(&test)).collect()
}

/// Puts the job's own test in the place of the search's copy.
fn step_for(job: &Job, mut step: RunStep, standing: &Standing) -> RunStep {
    step.of = job.of.clone();
    step.test = steps::copy_for_run(&job.test);
    step.environment.clone_from(&job.environment);
    step.is_put_off = job.is_put_off;
    step.devices.retain(|(own, _)| own.role != ENVIRONMENT_ROLE);
    for task in &mut step.tasks {
        if task.data == ENVIRONMENT {
            task.device.clear();
        }
    }
    if step.setup_group == standing.setup_group {
        step.tasks.retain(|task| {
            task.work != Work::SetUp || !standing.setups.iter().any(|done| same(&done.data, &task.data))
        });
    }
    step
}
