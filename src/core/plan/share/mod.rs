//! Shares the tests among testers, and leaves out what does not fit a time box. A tester's share is a lane.

mod by_hand;
mod lanes;
mod prerequisites;
mod subsets;
mod time_box;
mod under_way;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use by_hand::Transfer;
pub use under_way::LaneStart;

use super::price::Cost;
use super::rules::listed;
use super::search::{Options, Search};
use super::solution::Solution;
use super::suite::Suite;
use super::whole_order::{self, Wishes};
use crate::core::model::Millis;
use crate::core::stop::{Cancel, Stop};
use crate::error::{Result, refuse};
use time_box::TimeBox;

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
    /// Every way to share was weighed, and each lane is in an order of the least cost.
    pub is_exact: bool,
}

/// For each setup group of a lane, an order of the suite's tests.
type Lane = Vec<Vec<usize>>;

struct Job<'a> {
    suite: &'a Suite,
    options: &'a Options,
    wishes: &'a Wishes,
    cancel: &'a Cancel,
}

impl Sharing {
    pub fn share(
        self,
        suite: &Suite,
        options: &Options,
        wishes: &Wishes,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Shares> {
        options.technique.check()?;
        let job = Job { suite, options, wishes, cancel };
        let stop = Stop::after(limit, cancel);
        let (lanes, is_exact) = match subsets::best(&job, self, &stop.share(0.5))? {
            Some(lanes) => {
                let are_least = lanes.iter().all(|(_, solution)| solution.cost() == solution.bound());
                (lanes, are_least)
            }
            None => (prerequisites::search(&job, self, &stop)?, false),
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

impl Job<'_> {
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
        let first_lanes = |suite: &Suite| lanes::first(&suite.with_waits_as_clusters(), sharing.testers);
        let Some(budget) = sharing.budget else { return self.improve(first_lanes(self.suite), sharing, stop) };
        let musts = self.musts();
        let mut first = vec![Lane::new(); sharing.testers];
        if !musts.is_empty() {
            let only = self.suite.only(&musts);
            let planned =
                Job { suite: &only, ..*self }.search(Sharing { budget: None, ..sharing }, &stop.share(0.3))?;
            let finish = planned.iter().map(|(_, solution)| solution.whole_time()).max().unwrap_or(0);
            if finish > budget {
                return self.refuse_musts(finish, budget);
            }
            first = renumbered(planned.iter().map(orders).collect(), |test| musts[test]);
        }
        let room = budget.saturating_mul(sharing.testers as Cost);
        let TimeBox { likely, candidates } = TimeBox::of(self.suite, &musts, room);
        if likely.len() > musts.len() + time_box::MOST_ADDED_ONE_BY_ONE {
            first = renumbered(first_lanes(&self.suite.only(&likely)), |test| likely[test]);
        }
        let only = self.suite.only(&candidates);
        let first = renumbered(first, |test| candidates.partition_point(|&other| other < test));
        let mut trimmed = Vec::new();
        for (members, solution) in (Job { suite: &only, ..*self }).improve(first, sharing, &stop.share(0.95))? {
            let members = members.into_iter().map(|test| candidates[test]).collect();
            trimmed.push(self.trim((members, solution), &musts, budget)?);
        }
        Ok(trimmed)
    }

    fn improve(&self, first: Vec<Lane>, sharing: Sharing, stop: &Stop) -> Result<Vec<Planned>> {
        let suite = self.suite.with_waits_as_clusters();
        let lanes = lanes::anneal(&suite, first, sharing, &[], self.options.seed, &stop.share(0.7));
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

    /// A lane's own bench and setup groups can cost more than they were reckoned at. Then the least important goes.
    fn trim(&self, mut lane: Planned, musts: &[usize], budget: Cost) -> Result<Planned> {
        /// Each pass frees at least this share of what is over, so that few are needed.
        const LEAST_FREED: Cost = 4;
        let rules = &self.suite.rules;
        while let over @ 1.. = lane.1.whole_time() - budget {
            let mut kept: BTreeSet<usize> = lane.0.iter().copied().collect();
            // Of equals the last goes first, which frees those that it runs after.
            let mut may_go: Vec<usize> = orders(&lane).concat().into_iter().rev().collect();
            may_go.retain(|test| musts.binary_search(test).is_err());
            may_go.sort_by(|&one, &other| {
                self.suite.cases[one].test.priority().total_cmp(&self.suite.cases[other].test.priority())
            });
            let mut freed = 0;
            for test in may_go {
                let is_awaited = rules
                    .linked_units(rules.unit[test], &rules.later)
                    .any(|later| kept.contains(&rules.units[later][0]));
                if freed < over && !is_awaited && kept.contains(&test) {
                    for member in rules.cluster_of(test) {
                        kept.remove(member);
                        freed += self.suite.duration(*member).max(over / lane.0.len() as Cost / LEAST_FREED + 1);
                    }
                }
            }
            if kept.len() == lane.0.len() {
                return self.refuse_musts(lane.1.whole_time(), budget);
            }
            let mut orders = orders(&lane);
            for order in orders.iter_mut() {
                order.retain(|test| kept.contains(test));
            }
            lane = self.plan(&orders, Duration::from_millis(20))?;
        }
        Ok(lane)
    }
}
