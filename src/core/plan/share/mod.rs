//! Shares the tests among testers, and leaves out what does not fit a time box. A tester's share is a lane.

mod by_hand;
mod equal_shares;
mod lanes;
mod limits;
mod prerequisites;
pub mod sections;
mod subsets;
#[cfg(test)]
mod team_tests;
mod time_box;
mod under_way;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use by_hand::Transfer;
pub use limits::Limits;
pub use under_way::LaneStart;

use super::price::Cost;
use super::rules::listed;
use super::search::{Options, Search};
use super::solution::Solution;
use super::suite::Suite;
use super::whole_order::{self, TieBreak};
use crate::core::model::Millis;
use crate::core::stop::{Cancel, Stop};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Copy)]
pub struct Sharing {
    pub testers: usize,
    pub budget: Option<Cost>,
    /// A test that others run after may stand in several lanes.
    pub repeats_prerequisites: bool,
}

#[derive(Debug, Clone)]
pub struct Shares {
    pub lanes: Vec<Solution>,
    pub left_out: Vec<usize>,
    /// No way to share finishes sooner, and each lane is in an order of the least cost.
    pub is_exact: bool,
}

/// For each setup group of a lane, an order of the suite's tests.
type Lane = Vec<Vec<usize>>;

struct Sharer<'a> {
    suite: &'a Suite,
    limits: &'a Limits,
    options: &'a Options,
    wishes: &'a TieBreak,
    cancel: &'a Cancel,
}

impl Sharing {
    pub fn share(
        self,
        suite: &Suite,
        options: &Options,
        wishes: &TieBreak,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Shares> {
        options.technique.check()?;
        let limits = Limits::of(suite);
        let sharer = Sharer { suite, limits: &limits, options, wishes, cancel };
        let stop = Stop::after(limit, cancel);
        // The exact search knows no limits, so its answer stands only where it happens to keep them.
        let keeps_limits =
            |best: &subsets::BestSplit| limits.broken_by(best.lanes.iter().map(|(_, it)| &*it.suite)).is_none();
        let (lanes, is_exact) = match subsets::best(&sharer, self, &stop.share(0.5))?.filter(keeps_limits) {
            Some(subsets::BestSplit { lanes, is_earliest }) => {
                let are_least = lanes.iter().all(|(_, solution)| solution.cost() == solution.bound());
                (lanes, are_least && is_earliest)
            }
            None => (prerequisites::search(&sharer, self, &stop)?, false),
        };
        let mut is_left_out = vec![true; suite.cases.len()];
        for &test in lanes.iter().flat_map(|(members, _)| members) {
            is_left_out[test] = false;
        }
        let left_out = listed(suite.cases.len()).into_iter().filter(|&test| is_left_out[test]).collect();
        Ok(Shares { lanes: lanes.into_iter().map(|(_, solution)| solution).collect(), left_out, is_exact })
    }
}

/// A lane's tests in listed order, and its plan.
type Planned = (Vec<usize>, Solution);

fn orders((members, solution): &Planned) -> Lane {
    solution.setup_groups.iter().map(|group| group.tests().map(|test| members[test]).collect()).collect()
}

fn renumbered(mut lanes: Vec<Lane>, new_number: impl Fn(usize) -> usize) -> Vec<Lane> {
    for test in lanes.iter_mut().flatten().flatten() {
        *test = new_number(*test);
    }
    lanes
}

impl Sharer<'_> {
    /// The musts, with their clusters and all that they wait for.
    fn musts(&self) -> Vec<usize> {
        let musts: Vec<usize> = (0..self.suite.cases.len()).filter(|&test| self.suite.cases[test].test.must).collect();
        prerequisites::with_prerequisites(self.suite, &musts)
    }

    fn refuse_musts<T>(&self, time: Cost, budget: Cost) -> Result<T> {
        let musts = self.suite.ids(&self.musts());
        let time = Millis(time);
        let budget = Millis(budget);
        refuse!("the tests that must run need {time} ({} s), and the time box is {budget}: {musts}", time.cell())
    }

    fn search(&self, sharing: Sharing, stop: &Stop) -> Result<Vec<Planned>> {
        if let Some(budget) = sharing.budget {
            return self.fill_time_box(sharing, budget, stop);
        }
        let suite = self.suite.with_waits_as_clusters();
        let first = equal_shares::cut(&suite, self.limits, sharing.testers)?;
        let lanes = lanes::anneal(&suite, self.limits, first, sharing, &[], self.options.seed, &stop.share(0.7));
        self.plan_each(&lanes, stop)
    }

    fn plan_each(&self, lanes: &[Lane], stop: &Stop) -> Result<Vec<Planned>> {
        let plan = |(index, lane): (usize, &Lane)| self.plan(lane, stop.time_left() / (lanes.len() - index) as u32);
        lanes.iter().enumerate().map(plan).collect()
    }

    fn plan(&self, lane: &Lane, limit: Duration) -> Result<Planned> {
        let began = Instant::now();
        let mut members = lane.concat();
        members.sort_unstable();
        let own = |order: &Vec<usize>| order.iter().filter_map(|test| members.binary_search(test).ok()).collect();
        let orders: Lane = lane.iter().filter(|order| !order.is_empty()).map(own).collect();
        let search = Search::from_orders(Arc::new(self.suite.only(&members)), self.options.clone(), &orders)?;
        let solution = whole_order::run(&search, self.wishes, limit.saturating_sub(began.elapsed()), self.cancel)?;
        Ok((members, solution))
    }
}
