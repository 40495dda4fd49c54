//! Orders the rest of a run again, from what the bench really holds.

use std::sync::Arc;
use std::time::Duration;

use super::{RunView, steps_of};
use crate::core::model::{Entry, Key, Project, RunStep, StepResult, TestCase, Transaction, Verdict, Work, same};
use crate::core::plan::{Conditions, Guide, Options, Search, compile};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// What the tester says before replanning. Tests are known by id.
#[derive(Debug, Clone, Default)]
pub struct Replan {
    pub bench: Vec<Entry>,
    pub block: Vec<String>,
    pub drop: Vec<String>,
    pub add: Vec<String>,
}

/// The new steps of a run, in the place of those that had no verdict.
#[derive(Debug, Clone)]
pub struct Replanned {
    before: RunView,
    steps: Vec<RunStep>,
}

const TIME_LIMIT: Duration = Duration::from_millis(700);

/// A test's flags can hold together with those of `others`.
fn fits<'a>(test: &TestCase, mut others: impl Iterator<Item = &'a Arc<TestCase>>) -> bool {
    let agree = |one: &crate::core::model::Setup, other: &crate::core::model::Setup| {
        !same(&one.name, &other.name) || same(&one.to_string(), &other.to_string())
    };
    others.all(|other| other.setups.iter().all(|theirs| test.setups.iter().all(|own| agree(own, theirs))))
}

impl Replan {
    pub fn of(&self, project: &Project, run: &RunView, cancel: &Cancel) -> Result<Replanned> {
        let names = |ids: &[String], step: &RunStep| ids.iter().any(|id| same(id, &step.test.id));
        let open = || run.steps().filter(|step| step.outcome.verdict.is_none() && !names(&self.drop, step));
        let now = run.current().or(run.rows.len().checked_sub(1)).map_or(0, |index| run.rows[index].1.setup_group);
        let outcome = StepResult { verdict: Some(Verdict::Blocked), ..StepResult::default() };
        let blocked = |step: &RunStep| RunStep {
            outcome: outcome.clone(),
            setup_group: now,
            tasks: Vec::new(),
            bench: None,
            ..step.clone()
        };
        let mut steps: Vec<RunStep> = open().filter(|step| names(&self.block, step)).map(blocked).collect();
        let done: Vec<&RunStep> =
            run.steps().filter(|step| step.outcome.verdict.is_some() && step.setup_group == now).collect();
        let mut groups =
            vec![Vec::new(); run.steps().map(|step| step.setup_group.saturating_sub(now) + 1).max().unwrap_or(1)];
        open()
            .filter(|step| !names(&self.block, step))
            .for_each(|step| groups[step.setup_group.saturating_sub(now)].push(step.test.clone()));
        for id in &self.add {
            add(project, id, &done, &mut groups)?;
        }
        finish_cluster_first(&done, &mut groups[0]);
        let (all, model) = (
            groups.iter().map(Vec::len).sum::<usize>(),
            project.plans.named(&run.run.plan).map(|(_, plan)| plan.model),
        );
        let used = run.steps().flat_map(|step| step.prepared.iter().chain(&step.left)).chain(&self.bench);
        let mut devices: Vec<_> = used.map(|entry| entry.device.clone()).collect();
        devices.sort();
        devices.dedup();
        for (index, tests) in groups.iter().enumerate().filter(|(_, tests)| !tests.is_empty()) {
            let conditions = Conditions {
                model,
                devices: devices.clone(),
                start: if index == 0 { self.bench.clone() } else { Vec::new() },
            };
            let search = Search::new(Arc::new(compile(project, tests, &conditions)?), Options::default())?;
            search.run(TIME_LIMIT.mul_f64(tests.len() as f64 / all as f64), cancel)?;
            let plan = search.glimpse();
            let guide =
                Guide::replay(project, &plan.tests().cloned().collect::<Vec<_>>(), &plan.placed(), &conditions.start)?;
            let first_group =
                steps.last().map_or(now, |last| if index == 0 { now } else { last.setup_group + 1 }).max(now + index);
            for mut step in steps_of(&guide, &conditions.start) {
                step.setup_group += first_group;
                let was_done = |name: &str| {
                    done.iter()
                        .flat_map(|step| {
                            step.tasks
                                .iter()
                                .filter(|task| task.measured.is_some() || step.outcome.verdict < Some(Verdict::Blocked))
                        })
                        .any(|task| task.work == Work::SetUp && task.data == name)
                };
                step.tasks.retain(|task| task.work != Work::SetUp || step.setup_group != now || !was_done(&task.data));
                steps.push(step);
            }
        }
        Ok(Replanned { before: run.clone(), steps })
    }
}

/// Puts a test in the first setup group that its flags and its `after`s allow, or in a new one.
fn add(project: &Project, id: &str, done: &[&RunStep], groups: &mut Vec<Vec<Arc<TestCase>>>) -> Result<()> {
    let Some((_, test)) = project.tests.named(id) else { refuse!("there is no test {id}") };
    if groups.iter().flatten().any(|open| same(&open.id, id)) {
        refuse!("{id} is still to come in this run");
    }
    let surveyed = crate::core::model::phrase::Answers::of(project).apply(test).test;
    let holds_earlier =
        |group: &Vec<Arc<TestCase>>| group.iter().any(|other| surveyed.after.iter().any(|id| same(id, &other.id)));
    let earliest = groups.iter().rposition(holds_earlier).unwrap_or(0);
    let admits = |&index: &usize| {
        fits(&surveyed, groups[index].iter().chain(done.iter().filter(|_| index == 0).map(|step| &step.test)))
    };
    match (earliest..groups.len()).find(admits) {
        Some(index) => groups[index].push(surveyed),
        None => groups.push(vec![surveyed]),
    }
    Ok(())
}

/// The rest of a cluster that has been begun goes before all else.
fn finish_cluster_first(done: &[&RunStep], tests: &mut [Arc<TestCase>]) {
    let Some(cluster) = done.last().map(|step| Key::of(&step.test.cluster)).filter(|name| !name.as_str().is_empty())
    else {
        return;
    };
    let rest: Vec<_> = tests.iter().filter(|test| Key::of(&test.cluster) == cluster).cloned().collect();
    let waits_outside = |test: &Arc<TestCase>| {
        tests.iter().any(|other| Key::of(&other.cluster) != cluster && test.after.iter().any(|id| same(id, &other.id)))
    };
    if let Some(member) = rest.first().filter(|_| !rest.iter().any(waits_outside)) {
        let others = tests.iter_mut().filter(|test| Key::of(&test.cluster) != cluster);
        others.for_each(|test| Arc::make_mut(test).after.push(member.id.as_str().into()));
    }
}

impl Replanned {
    pub fn apply(self, transaction: &mut Transaction) -> Result<()> {
        let Self { before, steps } = self;
        if RunView::of(transaction, before.id).is_none_or(|now| now.rows != before.rows) {
            refuse!("the run changed while it was replanned: try again");
        }
        let (done, open): (Vec<_>, Vec<_>) = before.rows.iter().partition(|(_, step)| step.outcome.verdict.is_some());
        let (mut free, run) = (open.iter().map(|(id, _)| *id), before.id);
        let next = done.last().map_or(0, |(_, step)| step.position + 1);
        for (mut step, position) in steps.into_iter().zip(next..) {
            // The `after`s that kept a cluster first were for this search only.
            let original = open
                .iter()
                .map(|(_, old)| &old.test)
                .chain(transaction.tests.values())
                .find(|test| test.id == step.test.id);
            original
                .map(|test| test.after.clone())
                .into_iter()
                .for_each(|after| Arc::make_mut(&mut step.test).after = after);
            transaction.put(free.next(), RunStep { run, position, ..step });
        }
        free.for_each(|id| transaction.delete(id));
        Ok(())
    }
}
