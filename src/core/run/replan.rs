//! Orders the rest of a run again, from what the bench really holds.

use std::sync::Arc;
use std::time::Duration;

use super::{RunView, steps_of};
use crate::core::model::{Entry, Key, Project, RunStep, StepResult, TestCase, Transaction, Verdict, Work, same};
use crate::core::plan::{Conditions, Guide, Options, compile, whole_order};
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
        // Jumps are counted against the listed order.
        let listed_at: rustc_hash::FxHashMap<Key, usize> = project.tests.names().map(Key::of).zip(0..).collect();
        for group in &mut groups {
            group.sort_by_key(|test| listed_at.get(&Key::of(&test.id)).copied().unwrap_or(usize::MAX));
        }
        let begun_cluster =
            done.last().filter(|step| !step.test.cluster.is_empty()).map(|step| Key::of(&step.test.cluster));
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
                begun_cluster: if index == 0 { begun_cluster.clone() } else { None },
                ..Conditions::default()
            };
            let suite = Arc::new(compile(project, tests, &conditions)?);
            let limit = TIME_LIMIT.mul_f64(tests.len() as f64 / all as f64);
            let plan = whole_order::plan(suite, Options::default(), &Default::default(), limit, cancel)?;
            let guide =
                Guide::replay(project, &plan.tests().cloned().collect::<Vec<_>>(), &plan.placed(), &conditions)?;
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

impl Replanned {
    pub fn apply(self, transaction: &mut Transaction) -> Result<()> {
        let Self { before, steps } = self;
        if RunView::of(transaction, before.id).is_none_or(|now| now.rows != before.rows) {
            refuse!("the run changed while it was replanned: try again");
        }
        let (done, open): (Vec<_>, Vec<_>) = before.rows.iter().partition(|(_, step)| step.outcome.verdict.is_some());
        let (mut free, run) = (open.iter().map(|(id, _)| *id), before.id);
        let next = done.last().map_or(0, |(_, step)| step.position + 1);
        for (step, position) in steps.into_iter().zip(next..) {
            transaction.put(free.next(), RunStep { run, position, ..step });
        }
        free.for_each(|id| transaction.delete(id));
        Ok(())
    }
}
