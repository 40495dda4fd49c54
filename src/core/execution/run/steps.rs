//! A guide comes in; the steps of a run go out, not yet numbered.

use std::sync::Arc;

use super::planner::is_environment;
use crate::core::model::{Entry, Origin, RunStep, TestCase};
use crate::core::plan::{Guide, GuideStep};

/// The first step of each setup group also has the group's setups, and says what its bench holds.
pub fn of_guide(guide: &Guide, start: &[Entry]) -> Vec<RunStep> {
    let mut steps = Vec::new();
    for (setup_group, group) in guide.setup_groups.iter().enumerate() {
        let first = steps.len();
        steps.extend(group.steps.iter().map(|step| RunStep { setup_group, ..step_of(guide, step) }));
        steps[first].tasks.splice(0..0, group.clearing.iter().chain(&group.setups).cloned());
        steps[first].bench = Some(if setup_group == 0 { start.to_vec() } else { group.start.clone() });
    }
    steps
}

/// A run keeps a copy of each test, but not of the rows that it was imported from.
pub fn copy_for_run(test: &TestCase) -> Arc<TestCase> {
    Arc::new(TestCase { origin: Origin::default(), fields: Vec::new(), ..test.clone() })
}

fn step_of(guide: &Guide, planned: &GuideStep) -> RunStep {
    let mut step = RunStep {
        of: planned.test.id.as_str().into(),
        test: copy_for_run(&planned.test),
        tasks: planned.tasks.clone(),
        ..RunStep::default()
    };
    for mark in &planned.marks {
        if let Some(need) = &mark.need
            && !is_environment(&mark.want)
        {
            step.holds.push(guide.on_device(need, &mark.device));
        }
        if mark.is_phrase {
            continue;
        }
        if mark.need.is_some() || mark.want != mark.have {
            step.prepared.push(mark.want.clone());
        }
        if mark.left != mark.want {
            step.left.push(mark.left.clone());
        }
    }
    step
}
