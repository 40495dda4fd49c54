//! The searches for one tester: a plan that can be watched and taken further, a comparison, and a given order.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::summary::standing;
use super::{Basis, Plan, Request};
use crate::core::model::{Key, Millis};
use crate::core::plan::{Search, Technique, whole_order};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};
use crate::facade::ProjectView;

pub struct Planning {
    pub(in crate::facade) basis: Arc<Basis>,
    pub(in crate::facade) search: Search,
}

/// What one technique made of the tests.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub technique: &'static str,
    pub preparation: Millis,
    pub lower_bound: Millis,
    pub search_time: Millis,
    pub standing: String,
}

pub struct CostOfOrder {
    /// By position: the preparation and waiting.
    pub steps: Vec<Millis>,
    pub waiting: Millis,
    pub setup: Millis,
    pub setup_groups: usize,
    pub notices: Vec<String>,
}

impl Planning {
    /// Quick, and [`Self::glimpse`] has a plan at once.
    pub fn new(view: &ProjectView, request: &Request) -> Result<Self> {
        let basis = Arc::new(request.look_up(view.project())?);
        Ok(Self { search: Search::new(basis.suite.clone(), basis.options.clone())?, basis })
    }

    /// Goes on from where the last run stood, and chooses among the ties.
    pub fn run(&self, limit: Duration, cancel: &Cancel) -> Result<Plan> {
        let solution = whole_order::run(&self.search, &self.basis.tie_break, limit, cancel)?;
        Ok(Plan { basis: self.basis.clone(), solution })
    }

    pub fn time_limit(&self) -> Duration {
        self.basis.time_limit
    }

    pub fn cost_and_bound(&self) -> (Millis, Millis) {
        let (cost, bound) = self.search.cost_and_bound();
        (Millis(cost), Millis(bound))
    }

    /// The best so far, with no choice made among its ties.
    #[cfg(any(test, feature = "benchmarks"))]
    pub fn glimpse(&self) -> Plan {
        Plan { basis: self.basis.clone(), solution: self.search.glimpse() }
    }

    /// Each is a test of the suite and its position in its closure group, from 0.
    pub(in crate::facade) fn with_pins(&self, pins: Vec<(usize, usize)>) -> Result<Self> {
        Ok(Self { basis: self.basis.clone(), search: self.search.with_pins(pins)? })
    }
}

impl ProjectView {
    /// Runs each technique for the request's time limit, on the same setup groups.
    pub fn compare(&self, request: &Request, techniques: &[Technique], cancel: &Cancel) -> Result<Vec<Comparison>> {
        let mut search = Planning::new(self, &Request { technique: techniques[0], ..request.clone() })?.search;
        let mut comparisons = Vec::new();
        for (index, &technique) in techniques.iter().enumerate() {
            technique.check()?;
            if index > 0 {
                search = search.with_technique(technique);
            }
            search.run(request.time_limit, cancel)?;
            let solution = search.glimpse();
            comparisons.push(Comparison {
                technique: technique.name(),
                preparation: Millis(solution.cost()),
                lower_bound: Millis(solution.bound()),
                search_time: Millis(solution.search_time.as_millis() as i64),
                standing: standing(solution.cost(), solution.bound()),
            });
        }
        Ok(comparisons)
    }

    /// What the request's `tests` cost in that very order.
    pub fn cost_of_order(&self, request: &Request) -> Result<CostOfOrder> {
        if request.tests.is_empty() {
            refuse!("the order names no test");
        }
        let suite = request.look_up(self.project())?.suite;
        let mut unused: FxHashMap<Key, usize> =
            suite.cases.iter().map(|case| Key::of(&case.test.id)).zip(0..).collect();
        let mut order = Vec::new();
        for id in &request.tests {
            let Some(test) = unused.remove(&Key::of(id)) else { refuse!("{id} stands twice in the order") };
            order.push(test);
        }
        let given = suite.given(&order)?;
        Ok(CostOfOrder {
            steps: given.steps.iter().map(|step| Millis(step.total())).collect(),
            waiting: given.steps.iter().map(|step| Millis(step.waiting)).sum(),
            setup: Millis(given.setup),
            setup_groups: given.setup_groups,
            notices: suite.notices.clone(),
        })
    }
}
