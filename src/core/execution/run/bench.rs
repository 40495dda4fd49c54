//! What a tester's bench is believed to hold. A run comes in; entries go out, and the doubts that failures leave.

use std::collections::BTreeMap;

use super::RunView;
use crate::core::model::{Amount, Entry, Key, RunStep, SurpriseKind, Verdict};

/// What is not listed is as on a fresh bench.
#[derive(Debug, Default)]
pub struct Bench {
    /// By device and data.
    held: BTreeMap<(String, Key), Entry>,
    doubts: BTreeMap<(String, Key), Doubt>,
}

/// Something that a test was to leave, and may not have because it failed.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub test: String,
    pub entry: Entry,
}

fn place_of(entry: &Entry) -> (String, Key) {
    (entry.device.to_string(), Key::of(&entry.name))
}

impl Bench {
    pub fn entries(&self) -> Vec<Entry> {
        self.held.values().cloned().collect()
    }

    pub fn doubts(&self) -> Vec<Doubt> {
        self.doubts.values().cloned().collect()
    }

    fn set(&mut self, entry: &Entry) {
        self.doubts.remove(&place_of(entry));
        self.held.insert(place_of(entry), entry.clone());
    }

    /// Of a step that has not been run, only what was ticked has happened.
    fn prepare(&mut self, step: &RunStep) {
        if step.outcome.verdict.is_some_and(Verdict::was_run) {
            return self.prepare_fully(step);
        }
        for entry in step.prepared.iter().filter(|entry| is_brought_about(step, entry)) {
            self.set(entry);
        }
    }

    /// A doubt ends only with work on that data, or with a test that passes on it.
    fn prepare_fully(&mut self, step: &RunStep) {
        for entry in &step.prepared {
            let is_settled = step.outcome.verdict == Some(Verdict::Pass)
                || step.tasks.iter().any(|task| task.is_for(entry))
                || is_brought_about(step, entry);
            if is_settled || !self.doubts.contains_key(&place_of(entry)) {
                self.set(entry);
            }
        }
    }

    /// After a failure a count is taken to be as it was prepared, and a setting to be unknown.
    fn run(&mut self, step: &RunStep) {
        for entry in &step.left {
            match step.outcome.verdict {
                Some(Verdict::Pass) => self.set(entry),
                Some(Verdict::Fail) => {
                    if entry.amount.is_of_setting() {
                        self.set(&Entry { amount: Amount::Unknown, ..entry.clone() });
                    }
                    if entry.amount != Amount::Unknown {
                        self.doubts.insert(place_of(entry), Doubt { test: step.test.id.clone(), entry: entry.clone() });
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_brought_about(step: &RunStep, entry: &Entry) -> bool {
    let own_tasks: Vec<_> = step.tasks.iter().filter(|task| task.is_for(entry)).collect();
    if own_tasks.is_empty() {
        let mut surprises = step.outcome.surprises.iter();
        return surprises
            .any(|surprise| surprise.kind == SurpriseKind::NotThere && surprise.entry.as_ref() == Some(entry));
    }
    own_tasks.iter().all(|task| task.measured.is_some())
}

impl RunView {
    /// The step to do, or in a finished run the last that was run.
    pub fn latest_step(&self) -> Option<usize> {
        self.current().or_else(|| self.steps().rposition(|step| step.outcome.verdict.is_some_and(Verdict::was_run)))
    }

    /// What the bench holds now.
    pub fn believed_bench(&self) -> Bench {
        self.latest_step().map(|index| self.bench_at(index, Bench::run)).unwrap_or_default()
    }

    /// What the bench held when the steps of this test began.
    pub fn bench_before_running(&self, index: usize) -> Bench {
        self.bench_at(index, Bench::prepare_fully)
    }

    /// Replays what was done since the bench was last stated, in the order in which it was done.
    fn bench_at(&self, index: usize, finish: impl FnOnce(&mut Bench, &RunStep)) -> Bench {
        let last = &self.rows[index].1;
        let stated = self.rows[..=index].iter().rposition(|(_, step)| step.bench.is_some()).unwrap_or(0);
        let moment_of = |step: &RunStep| (step.is_open(), step.outcome.ended, step.position);
        let mut earlier: Vec<&RunStep> = self.steps().skip(stated).collect();
        earlier.retain(|step| {
            !step.is_open() && step.setup_group == last.setup_group && moment_of(step) < moment_of(last)
        });
        earlier.sort_by_key(|step| moment_of(step));

        let mut bench = Bench::default();
        for entry in self.rows[stated].1.bench.iter().flatten() {
            bench.set(entry);
        }
        for step in earlier {
            bench.prepare(step);
            bench.run(step);
        }
        bench.prepare(last);
        finish(&mut bench, last);
        bench
    }
}
