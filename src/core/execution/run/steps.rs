//! The steps of a run from those of a guide, not yet numbered.

use std::sync::Arc;

use crate::core::model::{Entry, Origin, RunStep, TestCase, same};
use crate::core::plan::{Guide, GuideStep};

/// The first step of each setup group also has the group's setups, and says what its bench holds.
///
/// `start` is `None` where the first group follows a clearing too.
pub fn of_guide(guide: &Guide, start: Option<&[Entry]>) -> Vec<RunStep> {
    let mut steps = Vec::new();
    for (setup_group, group) in guide.setup_groups.iter().enumerate() {
        let first = steps.len();
        steps.extend(group.steps.iter().map(|step| RunStep { setup_group, ..step_of(step) }));
        steps[first].tasks.splice(0..0, group.clearing.iter().chain(&group.setups).cloned());
        steps[first].bench = Some(start.filter(|_| setup_group == 0).unwrap_or(&group.start).to_vec());
    }
    steps
}

/// A run keeps a copy of each test, but not of the rows that it was imported from.
pub fn copy_for_run(test: &TestCase) -> Arc<TestCase> {
    Arc::new(TestCase { origin: Origin::default(), fields: Vec::new(), ..test.clone() })
}

pub fn step_of(planned: &GuideStep) -> RunStep {
    let test = &planned.test;
    let mut step = RunStep {
        of: test.id.as_str().into(),
        test: copy_for_run(test),
        devices: planned.devices.iter().map(|(own, on_bench)| (own.clone(), on_bench.number)).collect(),
        tasks: planned.tasks.clone(),
        needs: planned.needs.iter().filter(|need| need.is_of_test).map(|need| need.entry.clone()).collect(),
        ..RunStep::default()
    };
    for mark in planned.marks.iter().filter(|mark| !mark.is_phrase) {
        if mark.need.is_some() || mark.want != mark.have {
            step.prepared.push(mark.want.clone());
        }
        let is_listed = test
            .leaves
            .iter()
            .any(|left| same(&left.name, &mark.data) && step.on_bench(&left.device).is(&mark.left.device));
        if mark.is_changed() || is_listed {
            step.left.push(mark.leaves.clone());
        }
    }
    step
}
