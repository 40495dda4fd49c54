//! Shares the tests among testers, and leaves out what does not fit a time box. A tester's share is a lane.

mod by_hand;
mod lanes;
mod prerequisites;
mod subsets;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use by_hand::Transfer;

use super::price::Cost;
use super::rules::listed;
use super::search::{Options, Search};
use super::solution::Solution;
use super::suite::Suite;
use super::whole_order::{self, Wishes};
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
    /// Every way to share was weighed.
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
            Some(lanes) => (lanes, true),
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

impl Job<'_> {
    /// The musts, with their clusters and all that they wait for.
    fn musts(&self) -> Vec<usize> {
        let rules = &self.suite.rules;
        let all = listed(self.suite.cases.len());
        let mut is_must: Vec<bool> =
            rules.units.iter().map(|unit| unit.iter().any(|&test| self.suite.cases[test].test.must)).collect();
        for test in rules.sorted(&all).unwrap_or_default().into_iter().rev() {
            if is_must[rules.unit[test]] {
                for &other in rules.earlier[test].iter() {
                    is_must[rules.unit[other]] = true;
                }
            }
        }
        all.into_iter().filter(|&test| is_must[rules.unit[test]]).collect()
    }

    fn refuse_musts<T>(&self, time: Cost, budget: Cost) -> Result<T> {
        let musts = self.suite.ids(&self.musts());
        let time = Millis(time);
        let budget = Millis(budget);
        refuse!("the tests that must run need {time} ({} s), and the time box is {budget}: {musts}", time.cell())
    }

    fn search(&self, sharing: Sharing, stop: &Stop) -> Result<Vec<Planned>> {
        let Some(budget) = sharing.budget else {
            return self.improve(lanes::first(&self.suite.with_waits_as_clusters(), sharing.testers), sharing, stop);
        };
        let musts = self.musts();
        let mut first = vec![Lane::new(); sharing.testers];
        if !musts.is_empty() {
            let only = self.suite.only(&musts);
            let planned = prerequisites::search(
                &Job { suite: &only, ..*self },
                Sharing { budget: None, repeats_prerequisites: false, ..sharing },
                &stop.share(0.3),
            )?;
            let finish = planned.iter().map(|(_, solution)| solution.whole_time()).max().unwrap_or(0);
            if finish > budget {
                return self.refuse_musts(finish, budget);
            }
            first = planned.iter().map(orders).collect();
            for test in first.iter_mut().flatten().flatten() {
                *test = musts[*test];
            }
        }
        let planned = self.improve(first, sharing, &stop.share(0.95))?;
        planned.into_iter().map(|lane| self.trim(lane, &musts, budget)).collect()
    }

    fn improve(&self, first: Vec<Lane>, sharing: Sharing, stop: &Stop) -> Result<Vec<Planned>> {
        let lanes =
            lanes::anneal(&self.suite.with_waits_as_clusters(), first, sharing, self.options.seed, &stop.share(0.7));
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
        let rules = &self.suite.rules;
        while let over @ 1.. = lane.1.whole_time() - budget {
            let mut kept = lane.0.clone();
            let mut freed = 0;
            while freed < over {
                let is_awaited = |unit| {
                    rules
                        .linked_units(unit, &rules.later)
                        .any(|later| kept.binary_search(&rules.units[later][0]).is_ok())
                };
                let can_go = |test: &&usize| musts.binary_search(test).is_err() && !is_awaited(rules.unit[**test]);
                let worth = |test: &usize| self.suite.cases[*test].test.priority();
                let Some(&test) = kept.iter().filter(can_go).min_by(|a, b| worth(a).total_cmp(&worth(b))) else {
                    break;
                };
                kept.retain(|&other| rules.unit[other] != rules.unit[test]);
                freed += self.suite.cases[test].test.duration().0.max(over / 4 + 1);
            }
            if kept.len() == lane.0.len() {
                return self.refuse_musts(lane.1.whole_time(), budget);
            }
            let mut orders = orders(&lane);
            for order in orders.iter_mut() {
                order.retain(|test| kept.binary_search(test).is_ok());
            }
            lane = self.plan(&orders, Duration::from_millis(20))?;
        }
        Ok(lane)
    }
}
