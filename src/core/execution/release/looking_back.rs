//! How a cycle went against its plan: planned beside measured times, and what the model says that its order saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::core::execution::run::RunView;
use crate::core::model::{Id, Key, Millis, Project, TestCase, same};
use crate::core::plan::whole_order::Certainty;
use crate::core::plan::{Conditions, compile};

/// Of the steps whose time was measured.
#[derive(Debug, Clone, Copy, Default)]
pub struct Times {
    pub steps: usize,
    pub planned: Millis,
    pub measured: Millis,
}

impl Times {
    fn add(&mut self, planned: Millis, measured: Option<Millis>) {
        if let Some(measured) = measured {
            *self = Self { steps: self.steps + 1, planned: self.planned + planned, measured: self.measured + measured };
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct ShareTimes {
    pub tester: String,
    pub preparation: Times,
    pub own_steps: Times,
}

/// Setup, preparation and waiting of all shares together, by the needs and times that are registered now.
#[derive(Debug, Clone, Copy, Default)]
pub struct Modelled {
    pub as_shared: Millis,
    /// Of the same tests in listed order, cut into as many equal shares.
    pub as_listed: Millis,
    /// Some of those needs or times are assumed, or drafted and not confirmed.
    pub is_assumed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct LookingBack {
    pub shares: Vec<ShareTimes>,
    /// `None` where the cycle has no shares, or nothing is known of what its tests need.
    pub modelled: Option<Modelled>,
}

/// For each setup group, the tests in order.
type Share = Vec<Vec<Id>>;

impl LookingBack {
    /// `cycle` is the permanent name.
    pub fn of(project: &Project, cycle: &str) -> Self {
        let mut runs = RunView::all(project);
        runs.retain(|view| same(&view.run.cycle, cycle));
        let mut shares = Vec::new();
        for view in &runs {
            let mut times = ShareTimes { tester: view.run.tester.clone(), ..ShareTimes::default() };
            for step in view.steps() {
                times.preparation.add(step.planned_preparation(), step.outcome.preparation);
                times.own_steps.add(step.test.duration(), step.outcome.steps);
            }
            shares.push(times);
        }
        let mut modelled: Option<Modelled> = None;
        for shares in shares_by_environment(&runs).values() {
            if let Some(part) = model(project, shares) {
                let sum = modelled.get_or_insert_default();
                sum.as_shared = sum.as_shared + part.as_shared;
                sum.as_listed = sum.as_listed + part.as_listed;
                sum.is_assumed |= part.is_assumed;
            }
        }
        Self { shares, modelled }
    }
}

/// Each environment is modelled on benches of its own. A retest is left out.
fn shares_by_environment(runs: &[RunView]) -> BTreeMap<Key, Vec<Share>> {
    let mut shares: BTreeMap<Key, Vec<Share>> = BTreeMap::new();
    for view in runs {
        let mut own: BTreeMap<Key, BTreeMap<usize, Vec<Id>>> = BTreeMap::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for step in view.steps() {
            let environment = Key::of(&step.environment);
            if let Some(test) = step.of.id()
                && seen.insert((test, environment.clone()))
            {
                own.entry(environment).or_default().entry(step.setup_group).or_default().push(test);
            }
        }
        for (environment, groups) in own {
            shares.entry(environment).or_default().push(groups.into_values().collect());
        }
    }
    shares
}

fn model(project: &Project, shares: &[Share]) -> Option<Modelled> {
    let mut ids: Vec<Id> = shares.iter().flatten().flatten().copied().collect();
    ids.retain(|&id| project.tests.get(id).is_some());
    ids.sort_by_key(|&id| (project.tests.place_of(id), id));
    ids.dedup();
    let tests: Vec<Arc<TestCase>> = ids.iter().filter_map(|&id| project.tests.get(id).cloned()).collect();
    let suite = compile(project, &tests, &Conditions::default()).ok().filter(|suite| suite.has_known_needs())?;
    let index_of: FxHashMap<Id, usize> = ids.into_iter().zip(0..).collect();
    let mut as_shared = 0;
    for group in shares.iter().flatten() {
        let order: Vec<usize> = group.iter().filter_map(|id| index_of.get(id).copied()).collect();
        as_shared += suite.cost_on_a_fresh_bench(&order);
    }
    Some(Modelled {
        as_shared: Millis(as_shared),
        as_listed: Millis(suite.cost_in_equal_shares(shares.len())),
        is_assumed: Certainty::of(&suite) == Certainty::Assumed,
    })
}
