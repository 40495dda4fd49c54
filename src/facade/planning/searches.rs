//! The searches: one plan that can be watched and taken further, shares for several testers, and a given order.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Request;
use super::plan::{Basis, Plan, Shared};
use super::request::Compiled;
use crate::core::model::{Key, Millis, Project, counted, limits};
use crate::core::plan::{Given, Search, Sharing, Technique};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

pub struct Planning {
    basis: Arc<Basis>,
    search: Search,
}

fn basis(registered: &Project, request: &Request, compiled: Compiled) -> Arc<Basis> {
    Arc::new(Basis {
        registered: registered.clone(),
        project: compiled.project,
        start: compiled.start,
        tester: request.tester.clone(),
    })
}

impl Planning {
    /// Quick, and [`Self::glimpse`] has a plan at once.
    pub fn new(project: &Project, request: &Request) -> Result<Self> {
        let compiled = request.compile(project)?;
        let search = Search::new(compiled.suite.clone(), request.options(&compiled.suite)?)?;
        Ok(Self { basis: basis(project, request, compiled), search })
    }

    /// Goes on from where the last run stood.
    pub fn run(&self, limit: Duration, cancel: &Cancel) -> Result<()> {
        self.search.run(limit, cancel)
    }

    pub fn cost_and_bound(&self) -> (Millis, Millis) {
        let (cost, bound) = self.search.cost_and_bound();
        (Millis(cost), Millis(bound))
    }

    /// The best so far, with no ties looked for.
    pub fn glimpse(&self) -> Plan {
        Plan::new(self.basis.clone(), self.search.glimpse())
    }

    pub fn plan(&self) -> Plan {
        Plan::new(self.basis.clone(), self.search.solution())
    }

    pub fn equivalents(&self) -> Vec<Option<usize>> {
        self.search.suite.equivalents()
    }

    /// Each is a test of the plan's suite and its position, from 0.
    pub fn pins(&self) -> &[(usize, usize)] {
        &self.search.options.pins
    }

    pub fn with_pins(&self, pins: Vec<(usize, usize)>) -> Result<Self> {
        Ok(Self { basis: self.basis.clone(), search: self.search.with_pins(pins)? })
    }

    /// The same tests in the same setup groups, from the listed order.
    pub fn with_technique(&self, technique: Technique) -> Result<Self> {
        technique.check()?;
        Ok(Self { basis: self.basis.clone(), search: self.search.with_technique(technique) })
    }
}

/// Splits the tests among `testers`, and keeps each within `budget`.
pub fn share(
    project: &Project,
    request: &Request,
    testers: usize,
    budget: Option<Millis>,
    cancel: &Cancel,
) -> Result<Shared> {
    if !(1..=limits::TESTERS).contains(&testers) {
        refuse!(OverLimit: "the limit is 1 to {} testers", limits::TESTERS);
    }
    if !request.pins.is_empty() {
        refuse!(
            "a pin is a place in a closure group, and those change when tests are shared or left out: plan without pins"
        );
    }
    let (began, compiled) = (Instant::now(), request.compile(project)?);
    let suite = compiled.suite.clone();
    let shares = Sharing { testers, budget: budget.map(|budget| budget.0) }.share(
        &suite,
        &request.options(&suite)?,
        request.time_limit,
        cancel,
    )?;
    let mut notices = suite.notices.clone();
    if let untimed @ 1.. = suite.cases.iter().filter(|case| case.test.duration.is_none()).count() {
        notices.push(format!(
            "A duration of {} is assumed for {}.",
            crate::core::model::TestCase::ASSUMED_DURATION,
            counted(untimed, "test")
        ));
    }
    let basis = basis(project, request, compiled);
    Ok(Shared {
        finish: Millis(shares.finish()),
        is_exact: shares.is_exact,
        budget,
        left_out: shares.left_out.iter().map(|&test| suite.cases[test].test.clone()).collect(),
        plans: shares.lanes.into_iter().map(|solution| Plan::new(basis.clone(), solution)).collect(),
        notices,
        search_time: began.elapsed(),
    })
}

/// What the request's `tests` cost in that very order, and the notices.
pub fn cost_of_order(project: &Project, request: &Request) -> Result<(Given, Vec<String>)> {
    if request.tests.is_empty() {
        refuse!("the order names no test");
    }
    let suite = request.compile(project)?.suite;
    let mut index: rustc_hash::FxHashMap<Key, usize> =
        suite.cases.iter().map(|case| Key::of(&case.test.id)).zip(0..).collect();
    let once = |id: &String| index.remove(&Key::of(id)).map_or_else(|| refuse!("{id} stands twice in the order"), Ok);
    Ok((suite.given(&request.tests.iter().map(once).collect::<Result<Vec<_>>>()?)?, suite.notices.clone()))
}
