//! What the builder needs beyond the ties that a search left: more of them, and the best order under some picks.

use std::sync::Arc;

use super::assignment;
use super::coupled::annealing;
use super::group::Group;
use super::local::anneal::Best;
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::solution::{ClosureGroup, Solution};
use super::technique::Technique;
use super::ties::{Narrowed, Ties};
use crate::core::cooling::Cooling;
use crate::core::random::rng;
use crate::core::stop::Stop;

/// By position, the member of the group that the tester wants there.
pub type Picks = Vec<Option<usize>>;

const WORK_TO_ASSIGN_DEVICES: usize = 1_000_000;
/// For each test: the work of an annealing that only mends what a pick has upset.
const WORK_TO_MEND: u64 = 20_000;
/// In a larger group, a walk in the time that a tester will wait adds little to what is known.
const MOST_TESTS_EXPLORED: usize = 200;
/// Times the square of the tests.
const WORK_TO_EXPLORE: u64 = 50_000;
/// The orders that one walk adds have at most this many steps between them.
const MOST_STEPS_ADDED: usize = 60_000;
/// An order is kept if it has a test at a new position, and one more for each so many tests.
const TESTS_A_NEW_POSITION: usize = 40;

/// The best order found under some picks.
#[derive(Debug, Clone)]
pub struct Trial {
    pub best: Best,
    /// No order under these picks costs less.
    pub bound: Cost,
}

impl Solution {
    /// In these very `orders`, one for each setup group, on the devices that suit them and with the `picked` tests.
    /// Until `stop`, it looks for more of the ties that are not counted.
    pub fn in_orders_with_picks(&self, orders: &[Vec<usize>], picked: &[usize], stop: &Stop) -> Self {
        let mut solution = self.rearranged(orders);
        for group in solution.setup_groups.iter_mut().flat_map(|setup_group| &mut setup_group.groups) {
            let (problem, order) = (&group.problem, &group.sequence.order);
            let is_picked = |member: &usize| picked.contains(&problem.members[*member]);
            let picks: Picks = order.iter().map(|&member| Some(member).filter(is_picked)).collect();
            let work = self.suite.work_to_assign_devices * order.len();
            let sequence = assignment::for_order(problem, order.clone(), work);
            let best = Best { cost: problem.cost(&sequence), sequence };
            let searched = self.groups().find(|searched| Arc::ptr_eq(&searched.problem, problem));
            *group = searched.unwrap_or(group).in_order(&best, picks);
            if !stop.is_due() {
                group.explore_ties(&[], u64::MAX, stop);
            }
        }
        // The steps are worked out again, for the devices that they now have.
        solution.rearranged(orders)
    }
}

impl ClosureGroup {
    /// The problem in which the picks are pins.
    fn pinned_to(&self, picks: &Picks) -> Problem {
        let mut problem = Problem::clone(&self.problem);
        for (position, pick) in picks.iter().enumerate() {
            problem.rules.pins.extend(pick.map(|member| (position, member)));
        }
        problem.rules.pins.sort_unstable();
        problem.rules.pins.dedup();
        problem
    }

    /// Puts the picks into the order `from` and mends that. `None` where no order was found that obeys them.
    pub fn try_quickly(&self, picks: &Picks, from: &[usize], stop: &Stop) -> Option<Trial> {
        let problem = self.pinned_to(picks);
        let order = problem.rules.mended(from).ok()?;
        let sequence = assignment::for_order(&problem, order, WORK_TO_ASSIGN_DEVICES);
        let mut best = Best { cost: problem.cost(&sequence), sequence };
        if best.cost > self.cost {
            let whole = annealing::cooling(&problem);
            let cooling = Cooling { first: whole.at(0.7), ..whole };
            let effort = &mut stop.work(WORK_TO_MEND * problem.len().min(MOST_TESTS_EXPLORED) as u64);
            let is_dearer = &mut |best: &Best| best.cost > self.cost;
            best = annealing::anneal(&problem, best.sequence, cooling, rng(0, 0), effort, is_dearer);
        }
        Some(Trial { best, bound: self.bound })
    }

    /// Goes on from `trial` with the whole search.
    pub fn try_thoroughly(&self, picks: &Picks, trial: Trial, stop: &Stop) -> Trial {
        let group = Arc::new(Group::new(self.pinned_to(picks), trial.best.sequence));
        Technique::Auto.search(std::slice::from_ref(&group), 0, 1, stop);
        Trial { best: group.best(), bound: group.cost_and_bound().1.max(trial.bound) }
    }

    /// The group in the order `best`, with the `picks` that it obeys. It keeps its ties if that order is one.
    pub fn in_order(&self, best: &Best, picks: Picks) -> Self {
        let sequence = Arc::new(self.problem.with_best_devices(best.sequence.clone()));
        let is_tie = best.cost == self.cost;
        let mut ties = self.ties.clone();
        if is_tie && !ties.is_exact() {
            ties = Arc::new(ties.with_orders(std::slice::from_ref(&sequence)));
        }
        if !is_tie || ties.with(sequence.order.iter().copied().map(Some).collect()).is_none() {
            ties = Arc::new(Narrowed::all(Arc::new(Ties::near(&self.problem, &sequence))));
        }
        let narrowed = ties.with(picks).map_or_else(|| ties.clone(), Arc::new);
        Self { problem: self.problem.clone(), cost: best.cost, bound: self.bound, ties, narrowed, sequence }
    }

    /// Where the ties are not counted, adds those that walks from `others` and from the group's own order come upon.
    /// All of them obey the picks.
    pub fn explore_ties(&mut self, others: &[Sequence], most_work: u64, stop: &Stop) {
        let tests = self.problem.len();
        // On a stateless bench, a test of another group in between changes what an order costs.
        if self.ties.is_exact() || tests > MOST_TESTS_EXPLORED || self.problem.cost(&self.sequence) != self.cost {
            return;
        }
        let problem = self.pinned_to(&self.narrowed.chosen);
        let mut is_offered = vec![vec![false; tests]; tests];
        for (position, is_offered) in is_offered.iter_mut().enumerate() {
            for member in self.narrowed.choices(position) {
                is_offered[member] = true;
            }
        }
        let mut found: Vec<Sequence> = Vec::new();
        let work = (WORK_TO_EXPLORE * (tests as u64).pow(2)).min(most_work) / (1 + others.len() as u64);
        for (walk, from) in [&*self.sequence].into_iter().chain(others).enumerate() {
            annealing::wander(&problem, from, rng(0, walk as u64), &mut stop.work(work), |order| {
                let new_positions = order.iter().zip(&is_offered).filter(|&(&member, row)| !row[member]).count();
                if new_positions > tests / TESTS_A_NEW_POSITION && found.len() * tests < MOST_STEPS_ADDED {
                    for (&member, row) in order.iter().zip(&mut is_offered) {
                        for &twin in self.ties.twins_of(member) {
                            row[twin] = true;
                        }
                    }
                    found.push(Sequence { order: order.to_vec(), assignments: from.assignments.clone() });
                }
            });
        }
        if !found.is_empty() {
            self.ties = Arc::new(self.ties.with_orders(&found));
            self.narrowed = self.ties.with(self.narrowed.chosen.clone()).map_or_else(|| self.ties.clone(), Arc::new);
        }
    }
}
