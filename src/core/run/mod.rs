//! A plan as it is carried out: its steps, their verdicts, and what the bench is believed to hold.

pub mod history;
pub mod learn;
mod replan;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use replan::{Replan, Replanned};

use crate::core::model::{Device, Entry, Id, Key, Millis, Project, Run, RunStep, StepResult, Transaction, Verdict};
use crate::core::plan::{Guide, GuideStep};

/// One run with its steps in order.
#[derive(Debug, Clone)]
pub struct RunView {
    pub id: Id,
    pub run: Arc<Run>,
    pub rows: Vec<(Id, Arc<RunStep>)>,
}

/// The steps of a guide, each with the tasks that stand before its test. The caller numbers them.
fn steps_of(guide: &Guide, start: &[Entry]) -> Vec<RunStep> {
    let mut steps = Vec::new();
    for (setup_group, group) in guide.setup_groups.iter().enumerate() {
        let first = steps.len();
        steps.extend(group.steps.iter().map(|step| step_of(guide, step, setup_group)));
        steps[first].tasks.splice(0..0, group.setups.iter().cloned());
        steps[first].bench = Some(if setup_group == 0 { start.to_vec() } else { Vec::new() });
    }
    steps
}

fn step_of(guide: &Guide, step: &GuideStep, setup_group: usize) -> RunStep {
    let data = || step.marks.iter().filter(|mark| !mark.is_phrase);
    RunStep {
        run: Id::default(),
        position: 0,
        setup_group,
        of: step.test.id.as_str().into(),
        test: Arc::new(crate::core::model::TestCase { origin: Default::default(), ..(*step.test).clone() }),
        environment: String::new(),
        tasks: step.tasks.clone(),
        holds: step.marks.iter().filter_map(|mark| Some(guide.on_device(mark.need.as_ref()?, &mark.device))).collect(),
        prepared: data()
            .filter(|mark| mark.need.is_some() || mark.want != mark.have)
            .map(|mark| mark.want.clone())
            .collect(),
        left: data()
            .filter(|mark| mark.need.is_none() || mark.left != mark.want)
            .map(|mark| mark.left.clone())
            .collect(),
        bench: None,
        outcome: StepResult::default(),
    }
}

pub fn start(transaction: &mut Transaction, run: Run, guide: &Guide, bench: &[Entry]) -> Id {
    let run = transaction.put(None, run);
    steps_of(guide, bench)
        .into_iter()
        .enumerate()
        .for_each(|(position, step)| _ = transaction.put(None, RunStep { run, position, ..step }));
    run
}

/// Brings in the runs of another project. One that is here already, by tester and start, is brought up to date.
pub fn merge(transaction: &mut Transaction, other: &Project) -> usize {
    let runs = RunView::all(other);
    for theirs in &runs {
        let is_same = |ours: &Run| (ours.started, &ours.tester) == (theirs.run.started, &theirs.run.tester);
        let known = transaction.runs.iter().find(|(_, ours)| is_same(ours)).map(|(id, _)| id);
        let mut ours =
            known.and_then(|id| RunView::of(transaction, id)).map(|ours| ours.rows).unwrap_or_default().into_iter();
        if ours.as_slice().iter().filter(|(_, step)| step.outcome.verdict.is_some()).count() > theirs.done() {
            continue;
        }
        let run = transaction.put(known, Run::clone(&theirs.run));
        theirs
            .steps()
            .for_each(|step| _ = transaction.put(ours.next().map(|(id, _)| id), RunStep { run, ..step.clone() }));
        ours.for_each(|(id, _)| transaction.delete(id));
    }
    runs.len()
}

/// The verdict that each test got last.
pub fn last_verdicts(project: &Project) -> FxHashMap<Key, Verdict> {
    let runs = RunView::all(project);
    runs.iter()
        .flat_map(RunView::steps)
        .filter_map(|step| Some((Key::of(&step.test.id), step.outcome.verdict?)))
        .collect()
}

impl RunView {
    /// What its tasks end in, " on PUT 1", where there is no other device to tell that from. Otherwise nothing.
    pub fn needless_ending(&self) -> String {
        let usual = Device::default();
        let keeps_to_it = |step: &RunStep| {
            let of_data = step.prepared.iter().chain(&step.left).map(|entry| &entry.device);
            of_data.chain(&step.test.devices).all(|device| *device == usual)
        };
        if self.rows.iter().all(|(_, step)| keeps_to_it(step)) { format!(" on {usual}") } else { String::new() }
    }

    pub fn of(project: &Project, id: Id) -> Option<Self> {
        let mut rows: Vec<_> =
            project.run_steps.iter().filter(|(_, step)| step.run == id).map(|(id, step)| (id, step.clone())).collect();
        rows.sort_by_key(|(_, step)| step.position);
        Some(Self { id, run: project.runs.get(id)?.clone(), rows })
    }

    /// The oldest first.
    pub fn all(project: &Project) -> Vec<Self> {
        let mut runs: FxHashMap<Id, Self> =
            project.runs.iter().map(|(id, run)| (id, Self { id, run: run.clone(), rows: Vec::new() })).collect();
        for (id, step) in project.run_steps.iter() {
            runs.get_mut(&step.run).into_iter().for_each(|run| run.rows.push((id, step.clone())));
        }
        let mut runs: Vec<Self> = runs.into_values().collect();
        runs.iter_mut().for_each(|run| run.rows.sort_by_key(|(_, step)| step.position));
        runs.sort_by_key(|run| (run.run.started, project.runs.place_of(run.id), run.id));
        runs
    }

    pub fn steps(&self) -> impl Iterator<Item = &RunStep> {
        self.rows.iter().map(|(_, step)| &**step)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.steps().filter(|step| step.outcome.verdict == Some(verdict)).count()
    }

    pub fn done(&self) -> usize {
        self.steps().filter(|step| step.outcome.verdict.is_some()).count()
    }

    /// The index of the first step with no verdict.
    pub fn current(&self) -> Option<usize> {
        self.steps().position(|step| step.outcome.verdict.is_none())
    }

    pub fn time_left(&self) -> Millis {
        let open = self.steps().filter(|step| step.outcome.verdict.is_none());
        open.flat_map(|step| {
            step.tasks.iter().filter(|task| task.measured.is_none()).map(|task| task.time).chain([step.test.duration()])
        })
        .sum()
    }

    /// What the bench holds now, if all that was ticked or run went as planned. What is not listed is as at first.
    pub fn believed_bench(&self) -> Vec<Entry> {
        let mut bench: FxHashMap<(String, Key), &Entry> = FxHashMap::default();
        for step in self.steps().take(self.current().map_or(usize::MAX, |current| current + 1)) {
            bench.retain(|_, _| step.bench.is_none());
            let has_run = matches!(step.outcome.verdict, Some(Verdict::Pass | Verdict::Fail));
            let is_ticked = |entry: &&Entry| {
                let own = || {
                    step.tasks.iter().filter(|task| {
                        task.data == entry.name && (task.device.is_empty() || task.device == entry.device.to_string())
                    })
                };
                has_run || (own().next().is_some() && own().all(|task| task.measured.is_some()))
            };
            let changes = step
                .bench
                .iter()
                .flatten()
                .chain(step.prepared.iter().filter(is_ticked))
                .chain(step.left.iter().filter(|_| has_run));
            bench.extend(changes.map(|entry| ((entry.device.to_string(), Key::of(&entry.name)), entry)));
        }
        let mut bench: Vec<_> = bench.into_iter().collect();
        bench.sort_by(|a, b| a.0.cmp(&b.0));
        bench.into_iter().map(|(_, entry)| entry.clone()).collect()
    }

    /// The indices of the open steps that wait, however indirectly, for a test that did not pass.
    pub fn likely_blocked(&self) -> Vec<usize> {
        let (mut not_passed, mut blocked) = (FxHashSet::default(), Vec::new());
        for (index, step) in self.steps().enumerate() {
            let waits =
                step.outcome.verdict.is_none() && step.test.after.iter().any(|id| not_passed.contains(&Key::of(id)));
            if waits || step.outcome.verdict.is_some_and(|verdict| verdict != Verdict::Pass) {
                not_passed.insert(Key::of(&step.test.id));
            }
            blocked.extend(waits.then_some(index));
        }
        blocked
    }

    /// The failed and blocked tests that the project still has, with all that they must run after.
    pub fn to_retest(&self, project: &Project) -> Vec<String> {
        let failed = self.steps().filter(|step| matches!(step.outcome.verdict, Some(Verdict::Fail | Verdict::Blocked)));
        let (tests, answers) = (project.tests.by_name(), crate::core::model::phrase::Answers::of(project));
        let (mut wanted, mut chosen): (Vec<String>, _) =
            (failed.map(|step| step.test.id.clone()).collect(), std::collections::BTreeMap::new());
        while let Some(id) = wanted.pop() {
            if let Some((_, test)) = tests
                .get(&Key::of(&id))
                .filter(|(id, test)| chosen.insert(project.tests.place_of(*id), test.id.clone()).is_none())
            {
                wanted.extend(answers.apply(test).test.after.iter().map(ToString::to_string));
            }
        }
        chosen.into_values().collect()
    }
}
