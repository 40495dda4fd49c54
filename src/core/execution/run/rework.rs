//! Works out the preparation of the step to do again, from the bench as the run has really left it.
//!
//! The order stays. Only this one step changes, since the next verdict may change the bench again.

use std::sync::Arc;

use super::bench::Bench;
use super::planner::{is_environment, is_environment_change};
use super::{RunView, steps};
use crate::core::model::example::without_example;
use crate::core::model::{LinkPolicy, Millis, PlacedTest, Project, RunStep, Task, Verdict, Work, same};
use crate::core::plan::{Conditions, Guide, GuideStep, Need};

impl RunView {
    /// Whether every step so far has passed in its turn, with no surprise.
    pub fn follows_its_plan(&self) -> bool {
        let in_turn = self.current().unwrap_or(self.rows.len());
        let (done, to_come) = self.rows.split_at(in_turn);
        done.iter().all(|(_, step)| step.went_as_planned())
            && done.is_sorted_by_key(|(_, step)| step.outcome.ended)
            && to_come.iter().all(|(_, step)| step.is_open() && step.outcome.surprises.is_empty())
    }

    /// Ticked tasks stay. Once there are any, the others change only if they are not enough.
    pub fn rework_current_step(&mut self, project: &Project) {
        let Some(index) = self.current().filter(|_| !self.follows_its_plan()) else { return };
        let before = self.bench_before(project, index);
        let mut step = RunStep::clone(&self.rows[index].1);
        let undone = self.tasks_left_undone_before(index);
        step.tasks.splice(0..0, undone);

        let is_begun = step.tasks.iter().any(|task| task.measured.is_some());
        let is_enough = is_begun && {
            let mut prepared = before.clone();
            prepared.prepare(&step, |_| true);
            replay(project, &step, &prepared).is_some_and(|rest| tasks_of(&rest, &prepared).is_empty())
        };
        let planned = step.tasks.clone();
        if !is_enough {
            step.tasks.retain(|task| task.measured.is_some() || is_independent_of_data(task));
        }
        let mut bench = before;
        bench.prepare(&step, |_| true);
        let Some(rest) = replay(project, &step, &bench) else { return };

        for mut task in tasks_of(&rest, &bench) {
            // The plan may have had the tester's own times.
            if let Some(old) = planned.iter().find(|old| is_same_task(old, &task) && old.count == task.count) {
                (task.time, task.assumed) = (old.time, old.assumed);
            }
            step.tasks.push(task);
        }
        let follows_a_pass = index == 0 || self.rows[index - 1].1.went_as_planned();
        for phrase in rest.tasks.iter().filter(|task| task.work == Work::MakeSure && !follows_a_pass) {
            if step.tasks.iter().all(|task| !is_same_task(task, phrase)) {
                step.tasks.push(phrase.clone());
            }
        }
        let reworked = steps::step_of(&rest);
        let is_new = |entry| reworked.prepared.iter().any(|new| new.is_about_the_same(entry));
        let mut prepared: Vec<_> = step.prepared.iter().filter(|entry| !is_new(entry)).cloned().collect();
        prepared.retain(|entry| is_begun || is_environment(entry));
        prepared.extend_from_slice(&reworked.prepared);
        step.prepared = prepared;
        step.left = reworked.left;
        self.rows[index].1 = Arc::new(step);
    }

    /// The setups, the clearing and the change of environment of the steps just before, if nobody ran those.
    fn tasks_left_undone_before(&self, index: usize) -> Vec<Task> {
        let step = &self.rows[index].1;
        let is_passed_over = |earlier: &&RunStep| {
            earlier.setup_group == step.setup_group && !earlier.outcome.verdict.is_some_and(Verdict::was_run)
        };
        let passed_over: Vec<&RunStep> = self.steps().take(index).rev().take_while(is_passed_over).collect();
        let all_tasks = || passed_over.iter().rev().flat_map(|earlier| &earlier.tasks);
        let mut undone: Vec<Task> = Vec::new();
        for task in all_tasks() {
            let is_wanted = task.work.is_for_setup_group()
                || (is_environment_change(task) && same(&task.value, without_example(&step.environment)));
            let is_done = || all_tasks().any(|other| other.measured.is_some() && is_same_task(other, task));
            if is_wanted && !is_done() && !step.tasks.iter().chain(&undone).any(|own| is_same_task(own, task)) {
                undone.push(task.clone());
            }
        }
        undone
    }
}

/// What the bench holds does not change whether it has to be done.
pub fn is_independent_of_data(task: &Task) -> bool {
    task.work.is_for_setup_group() || task.work == Work::MakeSure || is_environment_change(task)
}

fn is_same_task(one: &Task, other: &Task) -> bool {
    one.work == other.work && one.device == other.device && one.sentence() == other.sentence()
}

/// The step's test alone, on this bench. `None` where the data has changed so that the test no longer fits it.
fn replay(project: &Project, step: &RunStep, bench: &Bench) -> Option<GuideStep> {
    let mut test = step.test.clone();
    project.linker().update(&mut test, LinkPolicy::Saved);
    let mut start = bench.entries();
    start.retain(|entry| !is_environment(entry));
    let placed = PlacedTest { test: step.of.clone(), setup_group: 0, closure_group: 0, devices: step.devices.clone() };
    let mut guide = Guide::replay(project, &[test], &[placed], &Conditions { start, ..Conditions::default() }).ok()?;
    guide.setup_groups.pop()?.steps.pop()
}

/// The checks come first, since what they find can change the work. Unsurveyed phrases are left out.
fn tasks_of(step: &GuideStep, bench: &Bench) -> Vec<Task> {
    let mut tasks = Vec::new();
    for need in step.needs.iter().filter(|need| need.is_taken_to_hold) {
        if let Some(cause) = bench.doubt_about(&need.entry) {
            tasks.push(check(need, cause));
        }
    }
    for task in step.tasks.iter().filter(|task| task.work != Work::MakeSure) {
        let mut task = task.clone();
        let follows_clearing = tasks.iter().any(|done: &Task| done.work == Work::Clear && done.data == task.data);
        if matches!(task.work, Work::Add | Work::Remove | Work::Set)
            && !follows_clearing
            && let Some(made) = task.makes.first()
            && let Some(cause) = bench.doubt_about(made)
        {
            // How many there are is a guess, so the task says only what must be there in the end.
            if let Some(need) = step.needs.iter().find(|need| need.entry == *made && task.work != Work::Set) {
                task.wording = need.remedy.sentence();
            }
            task.doubt = cause.to_owned();
        }
        tasks.push(task);
    }
    tasks
}

fn check(need: &Need, cause: &str) -> Task {
    Task {
        work: Work::Check,
        wording: format!("Check: {}", need.words),
        how: String::new(),
        doubt: cause.to_owned(),
        makes: vec![need.entry.clone()],
        time: Millis(0),
        assumed: false,
        ..need.remedy.clone()
    }
}
