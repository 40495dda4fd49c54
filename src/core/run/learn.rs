//! Estimates times from what runs measured.

use std::collections::BTreeMap;

use crate::core::model::{Data, Id, Key, Millis, Project, RunStep, TestCase, Transaction, Verdict, Work, limits, same};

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
    /// Of the data item or the test.
    pub name: String,
    pub timed: Timed,
    pub registered: Option<Millis>,
    pub time: Millis,
    /// Half of the samples lie this close to `time`.
    pub spread: Millis,
    pub samples: usize,
}

fn median(mut values: Vec<i64>) -> Option<i64> {
    values.sort_unstable();
    Some((values.get(values.len().checked_sub(1)? / 2)? + values[values.len() / 2]) / 2)
}

/// The median, its spread, and the samples that it rests on. `expected` is what was planned.
fn estimate(mut samples: Vec<i64>, expected: Millis) -> Option<(i64, i64, usize)> {
    const A_BREAK: i64 = 10 * Millis::MINUTE.0;
    samples.sort_unstable();
    // A forgotten timer only ever makes a sample long. Few samples may all be such, so there the plan is the judge.
    let usual = if samples.len() < 5 { expected.0 } else { samples[samples.len() / 4] };
    samples.retain(|&sample| sample <= (4 * usual).max(usual + A_BREAK).min(limits::TIME_MS));
    let middle = median(samples.clone())?;
    Some((middle, median(samples.iter().map(|sample| (sample - middle).abs()).collect())?, samples.len()))
}

/// What one step measured: a name, which time, a sample, and what was planned.
fn samples_of(step: &RunStep) -> Vec<(&str, Timed, i64, Millis)> {
    /// Nobody does anything faster: these were ticked afterwards, in one go.
    const TOO_QUICK: i64 = 1500;
    let is_quick = |task: &crate::core::model::Task| {
        task.measured.is_some_and(|time| (1..TOO_QUICK).contains(&time.0) && task.time.0 > 4 * TOO_QUICK)
    };
    let mut samples = Vec::new();
    for (index, task) in step.tasks.iter().enumerate() {
        // The tick before a run of quick ones has their time in it.
        let is_sound = !is_quick(task) && !step.tasks.get(index + 1).is_some_and(is_quick);
        let timed = match task.work {
            Work::Remove => Timed::Remove,
            Work::Clear => Timed::Clear,
            _ => Timed::Add,
        };
        let count = task.count.max(1) as i64;
        let sample = task.measured.filter(|time| is_sound && time.0 > 0 && task.work != Work::MakeSure);
        samples.extend(sample.map(|time| (task.data.as_str(), timed, time.0 / count, Millis(task.time.0 / count))));
    }
    // A failed test may have stopped half way.
    let steps = step.outcome.steps.filter(|time| step.outcome.verdict == Some(Verdict::Pass) && time.0 >= TOO_QUICK);
    samples.extend(steps.map(|time| (step.test.id.as_str(), Timed::Duration, time.0, step.test.duration())));
    samples
}

/// For one tester, or for the team if `tester` is empty.
pub fn estimates(project: &Project, tester: &str) -> Vec<Estimate> {
    let is_theirs = |run: Id| tester.is_empty() || project.runs.get(run).is_some_and(|run| same(&run.tester, tester));
    let mut all = BTreeMap::new();
    for (name, timed, sample, planned) in
        project.run_steps.values().filter(|step| is_theirs(step.run)).flat_map(|step| samples_of(step))
    {
        all.entry((timed == Timed::Duration, Key::of(name), timed))
            .or_insert((name, planned, Vec::new()))
            .2
            .push(sample);
    }
    let (tests, data) = (project.tests.by_name(), project.data.by_name());
    let each = all.into_iter().filter_map(|((_, key, timed), (name, planned, samples))| {
        let data = data.get(&key).map(|(_, data)| data).filter(|data| !data.assumed);
        let registered = match timed {
            Timed::Add => data.map(|data| data.add),
            Timed::Remove => data.map(|data| data.remove),
            Timed::Clear => data.and_then(|data| data.clear),
            Timed::Duration => tests.get(&key)?.1.duration,
        };
        let (time, spread, samples) = estimate(samples, planned)?;
        Some(Estimate {
            name: name.to_owned(),
            timed,
            registered,
            time: Millis(time).rounded(),
            spread: Millis(spread).rounded(),
            samples,
        })
    });
    each.collect()
}

/// Makes these the registered times.
pub fn accept(transaction: &mut Transaction, estimates: &[Estimate]) {
    let before = Project::clone(transaction);
    let (tests, mut ids) = (
        before.tests.by_name(),
        before.data.iter().map(|(id, data)| (Key::of(&data.name), id)).collect::<BTreeMap<_, _>>(),
    );
    for Estimate { name, timed, time, .. } in estimates {
        if *timed == Timed::Duration {
            tests.get(&Key::of(name)).into_iter().for_each(|(id, test)| {
                _ = transaction.put(Some(*id), TestCase { duration: Some(*time), ..TestCase::clone(test) })
            });
            continue;
        }
        let id = ids.get(&Key::of(name)).copied();
        let unlisted = || before.kind_used_for(name).map(|kind| Data::assumed(name, kind));
        let Some(mut data) = id.and_then(|id| transaction.data.get(id)).map(|data| Data::clone(data)).or_else(unlisted)
        else {
            continue;
        };
        match timed {
            Timed::Remove => data.remove = *time,
            Timed::Clear => data.clear = Some(*time),
            _ => (data.add, data.assumed) = (*time, false),
        }
        ids.insert(Key::of(name), transaction.put(id, data));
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
