//! Estimates the times of data and tests from what runs measured.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::core::model::{
    Data, Id, Key, Millis, Project, RunStep, Task, TestCase, Transaction, Verdict, Work, limits, same,
};

/// Nobody does anything faster: such tasks were ticked afterwards, in one go.
const TOO_QUICK: i64 = 1500;

/// Which time of a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timed {
    Add,
    Remove,
    Clear,
    Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// Of the data item, the value or the test, as it is called now.
    pub name: String,
    pub timed: Timed,
    pub registered: Option<Millis>,
    pub time: Millis,
    /// Half of the samples lie this close to `time`.
    pub spread: Millis,
    pub samples: usize,
}

/// All that was measured of one time.
struct Series {
    name: String,
    planned: Millis,
    samples: Vec<i64>,
}

/// Sorts the samples by what they are of.
struct Sampler<'a> {
    project: &'a Project,
    /// The values that have a row of their own, by setting and value.
    value_rows: FxHashMap<(Key, Key), &'a str>,
    /// The data first, then the tests.
    series: BTreeMap<(bool, Key, Timed), Series>,
}

impl<'a> Sampler<'a> {
    fn new(project: &'a Project) -> Self {
        let mut value_rows = FxHashMap::default();
        for data in project.data.values() {
            if let Some((setting, value)) = data.setting_and_value() {
                value_rows.insert((Key::of(&setting), Key::of(&value)), data.name.as_str());
            }
        }
        Self { project, value_rows, series: BTreeMap::new() }
    }

    fn add(&mut self, name: &str, timed: Timed, planned: Millis, sample: i64) {
        let new_series = || Series { name: name.to_owned(), planned, samples: Vec::new() };
        self.series
            .entry((timed == Timed::Duration, Key::of(name), timed))
            .or_insert_with(new_series)
            .samples
            .push(sample);
    }

    fn add_step(&mut self, step: &RunStep) {
        for (index, task) in step.tasks.iter().enumerate() {
            // The tick before a run of quick ones has their time in it.
            if !is_too_quick(task) && !step.tasks.get(index + 1).is_some_and(is_too_quick) {
                self.add_task(task);
            }
        }
        // A failed test may have stopped half way.
        if let Some(time) = step.outcome.steps
            && time.0 >= TOO_QUICK
            && step.outcome.verdict == Some(Verdict::Pass)
            && let Some((_, test)) = self.project.tests.linked(&step.of)
        {
            self.add(&test.id, Timed::Duration, step.test.duration(), time.0);
        }
    }

    fn add_task(&mut self, task: &Task) {
        let Some(Millis(time @ 1..)) = task.measured else { return };
        let timed = match task.work {
            // Nobody knows how much there was to do.
            _ if !task.doubt.is_empty() => return,
            Work::MakeSure | Work::Check | Work::Clearing => return,
            Work::Remove => Timed::Remove,
            Work::Clear => Timed::Clear,
            Work::Add | Work::Set | Work::SetUp | Work::GetReady => Timed::Add,
        };
        let data = self.project.data.linked(&task.data).map_or(task.data.as_str(), |(_, data)| &data.name);
        let name = self.value_rows.get(&(Key::of(data), Key::of(&task.value))).copied().unwrap_or(data);
        let count = task.count.max(1) as i64;
        self.add(name, timed, Millis(task.time.0 / count), time / count);
    }
}

fn is_too_quick(task: &Task) -> bool {
    /// A task that is planned to take less than this can really be done at once.
    const BRIEF: i64 = 4 * TOO_QUICK;
    task.time.0 > BRIEF && task.measured.is_some_and(|time| (1..TOO_QUICK).contains(&time.0))
}

fn median(mut values: Vec<i64>) -> Option<i64> {
    values.sort_unstable();
    let lower = values.get(values.len().checked_sub(1)? / 2)?;
    Some((lower + values[values.len() / 2]) / 2)
}

/// A forgotten timer only ever makes a sample long. Few samples may all be such, so there the plan is the judge.
fn without_forgotten_timers(mut samples: Vec<i64>, planned: Millis) -> Vec<i64> {
    const ENOUGH_SAMPLES: usize = 5;
    const SLOWEST_PACE: i64 = 4;
    const A_BREAK: i64 = 10 * Millis::MINUTE.0;
    samples.sort_unstable();
    let lower_quartile = samples[samples.len() / 4];
    let usual = if samples.len() < ENOUGH_SAMPLES { planned.0 } else { lower_quartile };
    let longest = usual.saturating_mul(SLOWEST_PACE).max(usual.saturating_add(A_BREAK)).min(limits::TIME_MS);
    samples.retain(|&sample| sample <= longest);
    samples
}

/// For one tester, or for the team if `tester` is empty.
pub fn estimates(project: &Project, tester: &str) -> Vec<Estimate> {
    let mut sampler = Sampler::new(project);
    for step in project.run_steps.values() {
        if tester.is_empty() || project.runs.get(step.run).is_some_and(|run| same(&run.tester, tester)) {
            sampler.add_step(step);
        }
    }
    let tests = project.tests.by_name();
    let all_data = project.data.by_name();
    let mut estimates = Vec::new();
    for ((_, key, timed), Series { name, planned, samples }) in sampler.series {
        let data = all_data.get(&key).map(|(_, data)| data);
        if timed != Timed::Duration && data.is_none() && project.kind_used_for(&name).is_none() {
            continue;
        }
        let registered = match (timed, data) {
            (Timed::Duration, _) => tests.get(&key).and_then(|(_, test)| test.duration),
            (_, None) => None,
            (_, Some(data)) if data.assumed || data.takes_settings_time => None,
            (Timed::Add, Some(data)) => Some(data.add),
            (Timed::Remove, Some(data)) if data.remove_is_assumed => None,
            (Timed::Remove, Some(data)) => Some(data.remove),
            (Timed::Clear, Some(data)) => data.clear,
        };
        let samples = without_forgotten_timers(samples, planned);
        let Some(time) = median(samples.clone()) else { continue };
        let spread = median(samples.iter().map(|sample| (sample - time).abs()).collect()).unwrap_or(0);
        let [time, spread] = [time, spread].map(|time| Millis(time).rounded());
        estimates.push(Estimate { name, timed, registered, time, spread, samples: samples.len() });
    }
    estimates
}

/// Makes these the registered times.
pub fn accept(transaction: &mut Transaction, estimates: &[Estimate]) {
    let before = Project::clone(transaction);
    let tests = before.tests.by_name();
    let mut data_ids: FxHashMap<Key, Id> = before.data.iter().map(|(id, data)| (Key::of(&data.name), id)).collect();
    for Estimate { name, timed, time, .. } in estimates {
        if *timed == Timed::Duration {
            if let Some((id, test)) = tests.get(&Key::of(name)) {
                transaction.put(Some(*id), TestCase { duration: Some(*time), ..TestCase::clone(test) });
            }
            continue;
        }
        let id = data_ids.get(&Key::of(name)).copied();
        let listed = id.and_then(|id| transaction.data.get(id)).map(|data| Data::clone(data));
        let Some(mut data) = listed.or_else(|| Some(Data::assumed(name, before.kind_used_for(name)?))) else {
            continue;
        };
        match timed {
            Timed::Remove => data = Data { remove: *time, remove_is_assumed: false, ..data },
            Timed::Clear => data.clear = Some(*time),
            Timed::Add | Timed::Duration => {
                data = Data { add: *time, assumed: false, takes_settings_time: false, ..data }
            }
        }
        data_ids.insert(Key::of(name), transaction.put(id, data));
    }
}

/// The project with a tester's own times wherever there are any.
pub fn as_timed_by(project: &Project, tester: &str) -> Project {
    let mut transaction = project.begin();
    if !tester.is_empty() {
        accept(&mut transaction, &estimates(project, tester));
    }
    Project::clone(&transaction)
}
