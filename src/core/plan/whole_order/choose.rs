//! Chooses among ties: rearranges the solution that a search found into the whole order that best suits the tie-break.
//!
//! First come the least cost and then the fewest jumps. A preference starts from that order, and may spend its slack.

use std::time::Duration;

use rayon::prelude::*;

use super::anneal::{Aim, Annealer, Found};
use super::arrangement::{Arrangement, Goal};
use super::instance::Instance;
use super::interleave::untangle;
use super::preference::Weights;
use super::{SlackPoint, TieBreak};
use crate::core::model::Millis;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::{listed, places};
use crate::core::plan::solution::{SetupGroup, Solution};
use crate::core::plan::technique::Technique;
use crate::core::random::rng;
use crate::core::stop::{Stop, WORK_A_SECOND};
use crate::error::Result;

/// Annealings of one round. It is fixed, so that the answer does not depend on the number of threads.
const RUNS: u64 = 2;
/// Choosing ends once this many rounds in a row have brought nothing.
const IDLE_ROUNDS: usize = 2;
/// The work of an annealing grows with the cube of the number of tests, up to a share of the time limit.
const WORK_FOR_EACH_PAIR: u64 = 1_000;
const WORK_FOR_EACH_TRIPLE: u64 = 60;
const SHARE_OF_THE_LIMIT: f64 = 0.1;
const LONGEST_ROUND: Duration = Duration::from_secs(1);
/// Tidying gets a round's work divided by this. So does reducing jumps, where a preference has had the full work.
const TIDYING_PART: u64 = 6;
/// Where the slack curve has points, as shares of the slack that the preference spends when it has no limit.
const CURVE_SHARES: [f64; 6] = [0.03, 0.07, 0.15, 0.3, 0.5, 0.75];

pub(super) struct Chooser<'a> {
    found: &'a Solution,
    tie_break: &'a TieBreak,
    weights: &'a Weights,
    instance: Instance<'a>,
    /// Legal orders to begin from. There is at least one.
    starts: Vec<Vec<usize>>,
    seed: u64,
    /// Rounds run so far. It gives each round random numbers of its own.
    rounds: u64,
    work_a_round: u64,
    /// The clock has ended some step, so the answer will not repeat, and all the time left may as well be used.
    pub was_hurried: bool,
}

/// `found` with its setup groups in the order that the tie-break asks for, where `after` and the stated bench allow that.
pub(super) fn with_setup_groups_sorted(mut found: Solution, tie_break: &TieBreak, weights: &Weights) -> Solution {
    let suite = found.suite.clone();
    let mut sorted = found.setup_groups.clone();
    if let Some(order) = &tie_break.locked_in {
        let position_of = places(order);
        sorted.sort_by_key(|group| position_of[group.steps[0].test]);
    } else if tie_break.locks.is_empty() && !weights.is_empty() {
        // Weight for each unit of time, as in Smith's rule. The 1 guards against a group that takes no time.
        let urgency = |group: &SetupGroup| {
            let durations: Cost = group.tests().map(|test| suite.cases[test].test.duration().0).sum();
            weights.of_tests(group.tests()) / (suite.setup_cost(group.tests()) + group.cost() + durations + 1) as f64
        };
        let mut with_urgency: Vec<_> = sorted.into_iter().map(|group| (urgency(&group), group)).collect();
        // What the user says the bench holds at the start applies to the first group, so that one stays first.
        let kept_first = usize::from(!suite.start.is_empty());
        with_urgency[kept_first..].sort_by(|one, other| other.0.total_cmp(&one.0));
        sorted = with_urgency.into_iter().map(|(_, group)| group).collect();
    }
    let order: Vec<usize> = sorted.iter().flat_map(SetupGroup::tests).collect();
    if suite.rules.broken_after(&order).is_none() {
        found.setup_groups = sorted;
    }
    found
}

impl<'a> Chooser<'a> {
    pub fn new(
        found: &'a Solution,
        tie_break: &'a TieBreak,
        weights: &'a Weights,
        seed: u64,
        limit: Duration,
    ) -> Result<Self> {
        let tests = found.suite.cases.len() as u64;
        let most_work = limit.mul_f64(SHARE_OF_THE_LIMIT).min(LONGEST_ROUND).as_secs_f64() * WORK_A_SECOND as f64;
        let mut chooser = Self {
            found,
            tie_break,
            weights,
            instance: Instance::new(found, &tie_break.locks)?,
            starts: Vec::new(),
            seed,
            rounds: 0,
            work_a_round: (WORK_FOR_EACH_PAIR * tests.pow(2) + WORK_FOR_EACH_TRIPLE * tests.pow(3))
                .min(most_work as u64),
            was_hurried: false,
        };
        let mut wished = vec![found.order(), chooser.untangled(found, None), listed(tests as usize)];
        wished.extend(tie_break.locked_in.clone());
        chooser.starts = chooser.legal(&wished);
        if chooser.starts.is_empty() {
            return chooser.instance.refuse_locks();
        }
        Ok(chooser)
    }

    fn untangled(&self, solution: &Solution, urgency: Option<&[f64]>) -> Vec<usize> {
        solution.setup_groups.iter().flat_map(|group| untangle(self.instance.suite, &group.groups, urgency)).collect()
    }

    /// Those of `wished` that can be mended to obey every rule, mended.
    fn legal(&self, wished: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let instance = &self.instance;
        // The order found keeps clusters whole, so an order with more borders than it has parts something.
        let fewest_borders = instance.seams(None, &self.found.order(), None).borders;
        let mut orders: Vec<Vec<usize>> = wished.iter().filter_map(|wish| instance.mended(wish)).collect();
        orders.retain(|order| instance.obeys_pins(order));
        orders.retain(|order| instance.seams(None, order, None).borders <= fewest_borders);
        orders
    }

    pub fn choose(&mut self, stop: &Stop) -> Solution {
        let (least_goal, starts) = (self.least_goal(), self.starts.clone());
        if self.weights.is_empty() && self.tie_break.slack == 0 {
            let least = self.improve(least_goal, &starts, stop, Patience::UntilIdle);
            return self.solution_in(&least.order);
        }
        let least = self.improve(least_goal, &starts, &stop.share(0.3), Patience::OneRound);
        let starts = self.starts_for_the_preference(&least);
        let preferred =
            self.improve(self.goal_within(least.merit.cost, self.tie_break.slack), &starts, stop, Patience::UntilIdle);
        self.solution_in(&preferred.order)
    }

    /// What more and more slack buys, cheapest first. A point that is no better than a cheaper one is left out.
    pub fn slack_curve(&mut self, stop: &Stop) -> Vec<SlackPoint> {
        // One search for each share, and one each for the least cost, unlimited slack and no slack.
        let mut searches_left = CURVE_SHARES.len() + 3;
        let mut next_stop = || {
            searches_left -= 1;
            stop.share(1.0 / (searches_left + 1) as f64)
        };
        let least = self.improve(self.least_goal(), &self.starts.clone(), &next_stop(), Patience::OneRound);
        let least_cost = least.merit.cost;
        let mut starts = self.starts_for_the_preference(&least);
        let unlimited =
            self.improve(self.goal_within(least_cost, Cost::MAX), &starts, &next_stop(), Patience::OneRound);
        let most_slack = (unlimited.merit.cost - least_cost).max(0);
        let mut orders = vec![unlimited];
        for share in [0.0].into_iter().chain(CURVE_SHARES) {
            let goal = self.goal_within(least_cost, (most_slack as f64 * share) as Cost);
            let found = self.improve(goal, &starts, &next_stop(), Patience::OneRound);
            starts.push(found.order.clone());
            orders.push(found);
        }
        orders.sort_by_key(|found| (found.merit.cost, found.merit.weighted_moments, found.merit.jumps));
        let mut points: Vec<SlackPoint> = Vec::new();
        for found in orders {
            let value = self.value_of(&found);
            if points.last().is_none_or(|cheaper| value < cheaper.value) {
                points.push(SlackPoint { solution: self.solution_in(&found.order), value });
            }
        }
        points
    }

    fn value_of(&self, found: &Found) -> f64 {
        if self.weights.is_empty() {
            return found.merit.jumps as f64;
        }
        found.merit.weighted_moments as f64 / self.weights.total() / Millis::MINUTE.0 as f64
    }

    fn starts_for_the_preference(&self, least: &Found) -> Vec<Vec<usize>> {
        let mut starts = vec![least.order.clone()];
        starts.extend(self.starts.iter().cloned());
        if !self.weights.is_empty() {
            let urgency = self.weights.urgencies(self.instance.suite);
            let most_urgent_first = self.weights.most_urgent_first(self.instance.suite);
            starts.extend(
                self.legal(&[self.untangled(&self.solution_in(&least.order), Some(&urgency)), most_urgent_first]),
            );
        }
        starts
    }

    /// The cost that choosing may not go under. A technique other than Auto must show its own result, and not a
    /// cheaper order that choosing came upon.
    fn floor(&self) -> Cost {
        let keeps_cost =
            self.found.technique != Technique::Auto && !self.instance.has_doubts() && self.instance.locks.is_empty();
        if keeps_cost { self.found.cost() } else { 0 }
    }

    fn least_goal(&self) -> Goal<'a> {
        Goal { allowed: self.floor(), floor: self.floor(), counts_doubt: self.instance.has_doubts(), weights: None }
    }

    fn goal_within(&self, least_cost: Cost, slack: Cost) -> Goal<'a> {
        let weights = if self.weights.is_empty() { None } else { Some(self.weights) };
        Goal { allowed: least_cost.saturating_add(slack), floor: self.floor(), counts_doubt: false, weights }
    }

    fn improve(&mut self, goal: Goal, starts: &[Vec<usize>], stop: &Stop, patience: Patience) -> Found {
        let measure = |order: &Vec<usize>| Found {
            merit: Arrangement::new(&self.instance, goal, order.clone()).merit,
            order: order.clone(),
        };
        let mut best = starts.par_iter().map(measure).min().expect("there is an order to start from");
        let mut idle_rounds = 0;
        while !stop.is_due() && !self.is_unbeatable(&best, goal) {
            let merit_before = best.merit;
            best = self.round(goal, best, stop);
            idle_rounds = if best.merit < merit_before { 0 } else { idle_rounds + 1 };
            if patience == Patience::OneRound || (idle_rounds >= IDLE_ROUNDS && !self.was_hurried) {
                break;
            }
        }
        self.was_hurried |= stop.is_due();
        best
    }

    fn is_unbeatable(&self, found: &Found, goal: Goal) -> bool {
        let cost_is_settled = found.merit.excess == 0 || found.merit.cost == self.found.bound();
        found.merit.jumps == 0 && cost_is_settled && goal.weights.is_none()
    }

    fn round(&mut self, goal: Goal, from: Found, stop: &Stop) -> Found {
        self.rounds += 1;
        let work = self.work_a_round;
        let annealing_stop = stop.share(0.9);
        let run = |run: u64| {
            let annealer = |order: Vec<usize>, step: u64| Annealer {
                arrangement: Arrangement::new(&self.instance, goal, order),
                rng: rng(self.seed, self.rounds << 8 | run << 2 | step),
                least_cost: self.found.cost().min(from.merit.cost),
            };
            let mut order = from.order.clone();
            let mut work_on_jumps = work;
            if goal.weights.is_some() {
                work_on_jumps = work / TIDYING_PART;
                order = annealer(order, 0).anneal(Aim::EarlierMoments, &mut annealing_stop.work(work)).order;
            }
            order = annealer(order, 1).anneal(Aim::FewerJumps, &mut annealing_stop.work(work_on_jumps)).order;
            annealer(order, 2).tidy(&mut stop.work(work / TIDYING_PART))
        };
        let best = (0..RUNS).into_par_iter().map(run).min_by_key(|(found, untidiness)| (found.merit, *untidiness));
        self.was_hurried |= annealing_stop.is_due();
        best.map_or(from, |(found, _)| found)
    }

    fn solution_in(&self, order: &[usize]) -> Solution {
        let orders: Vec<Vec<usize>> =
            self.instance.setup_groups.iter().map(|(span, _)| order[span.clone()].to_vec()).collect();
        self.found.rearranged(&orders)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Patience {
    OneRound,
    UntilIdle,
}
