//! Opens a saved plan again, in its very order and with its picks and pins.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::ResultView;
use crate::core::model::{Key, Project, SavedPlan};
use crate::core::plan::{Search, Solution, Suite};
use crate::core::stop::{Cancel, Stop};
use crate::error::{At, Result, refuse};
use crate::facade::planning::{Planning, is_outdated};
use crate::facade::{Plan, ProjectView, Request};

/// The order is known. This search only finds its bound and its ties again, and "Search longer" goes on from it.
const LONGEST_SEARCH: Duration = Duration::from_secs(3);
const LONGEST_LOOK_FOR_TIES: Duration = Duration::from_millis(300);

impl ProjectView {
    /// The latest first.
    pub fn saved_plan_names(&self) -> Vec<String> {
        self.project().plans.iter().rev().map(|(_, plan)| plan.name.clone()).collect()
    }

    /// The tests of a saved plan that are still there, and its bench.
    pub fn request_of_saved_plan(&self, name: &str) -> Result<Request> {
        let saved = saved_plan(self.project(), name)?;
        let tests: Vec<String> = present_steps(self.project(), saved).map(|(_, id)| id.to_owned()).collect();
        if tests.is_empty() {
            refuse!("all the tests of the plan {name} have been removed");
        }
        Ok(Request {
            tests,
            model: Some(saved.model),
            start: saved.start.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "),
            tester: saved.tester.clone(),
            devices: spare_devices(saved),
            ..Request::default()
        })
    }

    pub fn open_saved_plan(&self, name: &str, cancel: &Cancel) -> Result<ResultView> {
        let saved = saved_plan(self.project(), name)?;
        let basis = Arc::new(self.request_of_saved_plan(name)?.look_up(self.project())?);
        let suite = &basis.suite;
        let test_of: FxHashMap<Key, usize> = suite.cases.iter().map(|case| Key::of(&case.test.id)).zip(0..).collect();
        let tests_by_step: FxHashMap<usize, usize> =
            present_steps(self.project(), saved).map(|(step, id)| (step, test_of[&Key::of(id)])).collect();
        let orders =
            orders_of(saved, &tests_by_step, suite).at(format_args!("the order of {name} is no longer possible"))?;

        let mut search = Search::from_orders(suite.clone(), basis.options.clone(), &orders)?;
        let as_saved = search.glimpse().rearranged(&orders);
        let tests_of = |steps: &[usize]| steps.iter().filter_map(|step| tests_by_step.get(step).copied()).collect();
        if !saved.pins.is_empty() {
            search = search.with_pins(with_positions(&as_saved, tests_of(&saved.pins)))?;
        }
        search.run(LONGEST_SEARCH, cancel)?;
        let stop = Stop::after(LONGEST_LOOK_FOR_TIES, cancel);
        let solution = search.glimpse().in_orders_with_picks(&orders, &tests_of(&saved.picks), &stop);

        let planning = Arc::new(Planning { basis: basis.clone(), search });
        let mut result = ResultView::of_one(Plan { basis, solution }, &planning)?;
        if is_outdated(self.project(), saved) {
            let note = "The tests or their data have changed since it was saved. This is its order at today's times.";
            result.note = Some(note.to_owned());
        }
        Ok(result)
    }
}

impl ResultView {
    /// The tester has picked, pinned or moved something, and no saved plan holds that.
    pub fn has_unsaved_work(&self, view: &ProjectView) -> bool {
        let is_saved = |plan: &Plan| {
            let own = plan.to_saved("");
            let is_same =
                |other: &SavedPlan| (&own.steps, &own.picks, &own.pins) == (&other.steps, &other.picks, &other.pins);
            own.steps.is_empty() || view.project().plans.values().any(|other| is_same(other))
        };
        let has_work = self.last_change.is_some() || self.count_picks() > 0 || !self.pins().is_empty();
        has_work && !self.shares.iter().all(|share| is_saved(&share.plan))
    }
}

fn saved_plan<'a>(project: &'a Project, name: &str) -> Result<&'a SavedPlan> {
    match project.plans.named(name) {
        Some((_, plan)) => Ok(plan),
        None => refuse!("the plan {name} has been removed"),
    }
}

/// The index and the test's id of each step whose test has not been removed.
fn present_steps<'a>(project: &'a Project, saved: &'a SavedPlan) -> impl Iterator<Item = (usize, &'a str)> {
    let steps = saved.steps.iter().enumerate();
    steps.filter_map(|(index, step)| Some((index, project.tests.linked(&step.test)?.1.id.as_str())))
}

/// The roles of which a step uses a higher device than any test of its closure group asks for.
fn spare_devices(saved: &SavedPlan) -> Vec<(String, usize)> {
    let mut asked_for: FxHashMap<(usize, &str), u8> = FxHashMap::default();
    for step in &saved.steps {
        for (own, _) in &step.devices {
            let highest = asked_for.entry((step.closure_group, &own.role)).or_default();
            *highest = own.number.max(*highest);
        }
    }
    let mut spare: std::collections::BTreeMap<String, usize> = Default::default();
    for step in &saved.steps {
        for (own, on_bench) in &step.devices {
            if *on_bench > asked_for[&(step.closure_group, own.role.as_str())] {
                let highest = spare.entry(own.role.clone()).or_default();
                *highest = usize::from(*on_bench).max(*highest);
            }
        }
    }
    spare.into_iter().collect()
}

/// An order for each saved setup group, cut further where its flags have come to conflict.
fn orders_of(saved: &SavedPlan, tests_by_step: &FxHashMap<usize, usize>, suite: &Suite) -> Result<Vec<Vec<usize>>> {
    let mut order = Vec::new();
    let mut saved_group_of = vec![0; suite.cases.len()];
    for (index, step) in saved.steps.iter().enumerate() {
        if let Some(&test) = tests_by_step.get(&index) {
            order.push(test);
            saved_group_of[test] = step.setup_group;
        }
    }
    suite.cut_further(&order, &saved_group_of)
}

/// Each of `tests` with its position in its closure group.
fn with_positions(solution: &Solution, tests: Vec<usize>) -> Vec<(usize, usize)> {
    let placed = solution.groups().flat_map(|group| group.tests().zip(0..));
    placed.filter(|(test, _)| tests.contains(test)).collect()
}
