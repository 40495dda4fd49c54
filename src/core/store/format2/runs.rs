//! Format 2 kept the runs of saved plans in the project file, with their verdicts. Each becomes a share of a cycle.

use rustc_hash::FxHashMap;

use super::results::attempt_id;
use crate::core::model::attempt::{Attempt, Made, TestText};
use crate::core::model::{Change, Id, Link, Listed, Place, Project, Record, Run, RunStep};
use crate::core::store::format3::Stored;

/// The cycle that a run with no build counted in.
const NO_BUILD: &str = "No build";

/// Gives each step the environment of its run.
pub fn name_environments<'a>(records: impl Iterator<Item = (u64, &'a mut Stored)>) {
    let mut by_run = FxHashMap::default();
    let mut steps = Vec::new();
    for (id, stored) in records {
        match stored {
            Stored::Run(run) => _ = by_run.insert(id, run.environment.trim().to_owned()),
            Stored::RunStep(step) if step.environment.is_empty() => steps.push(step),
            _ => {}
        }
    }
    for step in steps {
        step.environment = by_run.get(&step.run).cloned().unwrap_or_default();
    }
}

/// A run counted in the cycle that is named after its build, and still does.
pub fn into_shares(mut project: Project) -> Project {
    let mut records: Vec<(Id, u64, Record)> = Vec::new();
    for (id, run) in project.runs.iter() {
        let model = project.plans.linked(&run.plan).map(|(_, plan)| plan.model);
        let share = Run { cycle: cycle_of(run), model, ..Run::clone(run) };
        records.push((id, run.started.unsigned_abs(), share.into()));
    }
    for (id, step) in project.run_steps.iter() {
        let Some(run) = project.runs.get(step.run) else { continue };
        let mut step = RunStep::clone(step);
        // Its test was gone before tests had permanent ids.
        if step.of.id().is_none() {
            step.of = Link::new(Some(Id(crc32fast::hash(step.of.as_bytes()).into())), step.of.as_str());
        }
        if !step.is_open() {
            // Format 1 did not keep when a step ended.
            step.outcome.ended = step.outcome.ended.or(Some(run.started.saturating_add(step.position as i64)));
            let text = TestText::of(&step.test);
            let attempt = attempt_of(id, &step, run, text.id());
            records.push((text.id(), 0, text.into()));
            records.push((attempt_id(!id.0, attempt.status()), attempt.ended().unsigned_abs(), attempt.into()));
        }
        records.push((id, step.position as u64, step.into()));
    }
    let edits = records.into_iter().map(|(id, place, record)| (id, Some(Listed { place: Place(place), record })));
    project.apply(Change { label: String::new(), edits: edits.collect() });
    project
}

fn cycle_of(run: &Run) -> String {
    let build = run.build.trim();
    if build.is_empty() { NO_BUILD } else { build }.to_owned()
}

fn attempt_of(id: Id, step: &RunStep, run: &Run, text: Id) -> Attempt {
    let mut outcome = step.outcome.clone();
    outcome.surprises.clear();
    Attempt {
        cycle: cycle_of(run),
        test: step.of.clone(),
        text: Some(text),
        environment: step.environment.clone(),
        tester: run.tester.clone(),
        made: Made::InFormat2,
        step: Some(id),
        outcome,
        ..Attempt::default()
    }
}
