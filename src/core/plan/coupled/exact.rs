//! The exact search for a small group with recipes or waits: dynamic programming over the tests done and the bench.
//!
//! A budget cuts off what cannot beat the best known order. The same search without the waits bounds the one with them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::situation::Situation;
use crate::core::plan::assignment;
use crate::core::plan::exact::{Exact, Unfinished, spend};
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Assignment, Problem, Sequence};
use crate::core::plan::ties::{Origin, Ties};
use crate::core::random::fingerprint;
use crate::core::stop::Effort;

pub const MOST_TESTS: usize = 20;
const MOST_EDGES: usize = 1_500_000;
const WORK_A_MOVE: usize = 40;

/// A set of tests, a bit each.
type Tests = u32;

fn set_of(tests: &[usize]) -> Tests {
    tests.iter().fold(0, |set, test| set | 1 << test)
}

pub struct Solver<'a> {
    problem: &'a Problem,
    /// By test.
    assignments: Vec<Vec<Assignment>>,
    earlier: Vec<Tests>,
    clusters: Vec<Tests>,
    /// By cell, the tests whose preparation can depend on it.
    readers: Vec<Tests>,
    waiting: Tests,
    /// For each situation met, a bound on what the rest costs, and whether it is the very cost.
    known: FxHashMap<u128, (Cost, bool)>,
    most_known: usize,
}

/// Every situation that one order can have left on its way to a tie, with the cost still to come.
struct Node<'a> {
    index: usize,
    left: Tests,
    situations: Vec<(Situation<'a>, Cost)>,
}

impl<'a> Solver<'a> {
    pub fn new(problem: &'a Problem, most_known: usize) -> Exact<Self> {
        let mut assignments = Vec::new();
        let mut readers = vec![0; problem.start.len()];
        for (test, effects) in problem.effects.iter().enumerate() {
            assignments.push(assignment::all(problem, effects, assignment::MOST_TRIED).ok_or(Unfinished::TooLarge)?);
            for need in effects.iter().filter(|effect| effect.touch.is_need()) {
                let reach = problem.recipes_of(need.track as usize).map_or(&[][..], |recipes| &recipes.reach);
                for &track in reach.iter().chain([&(need.track as usize)]) {
                    for cell in problem.tracks[track].cells() {
                        readers[cell] |= 1 << test;
                    }
                }
            }
        }
        Ok(Self {
            problem,
            assignments,
            earlier: problem.rules.earlier.iter().map(|earlier| set_of(earlier)).collect(),
            clusters: problem.rules.units.iter().filter(|unit| unit.len() > 1).map(|unit| set_of(unit)).collect(),
            readers,
            waiting: problem.waits.all.iter().fold(0, |set, wait| set | 1 << wait.test),
            known: FxHashMap::default(),
            most_known,
        })
    }

    fn all_tests(&self) -> Tests {
        (1 << self.problem.len()) - 1
    }

    /// The least that any order costs, given that one costs `best`.
    pub fn optimum(&mut self, best: Cost, effort: &mut Effort) -> Exact<Cost> {
        Ok(self.least(self.all_tests(), &Situation::at_start(self.problem), best - 1, effort)?.min(best))
    }

    /// The tests that may run next.
    fn ready(&self, left: Tests) -> impl Iterator<Item = usize> + use<> {
        let position = self.problem.len() - left.count_ones() as usize;
        let begun = self.clusters.iter().find(|&&cluster| cluster & left != 0 && cluster & !left != 0);
        let mut ready = begun.map_or(left, |cluster| cluster & left);
        for &(pinned_at, test) in &self.problem.rules.pins {
            ready &= if pinned_at == position { 1 << test } else { !(1 << test) };
        }
        for (test, earlier) in self.earlier.iter().enumerate() {
            if earlier & left != 0 {
                ready &= !(1 << test);
            }
        }
        (0..self.problem.len()).filter(move |test| ready >> test & 1 == 1)
    }

    fn has_waits_ahead(&self, left: Tests, situation: &Situation) -> bool {
        situation.clock.knows_waits() && self.waiting & left != 0
    }

    /// The same for situations with the same future.
    fn key(&self, left: Tests, situation: &Situation) -> u128 {
        let has_waits_ahead = self.has_waits_ahead(left, situation);
        let mut key = fingerprint(u64::MAX - u64::from(has_waits_ahead), left.into());
        for (cell, (&value, readers)) in situation.bench.values().iter().zip(&self.readers).enumerate() {
            if readers & left != 0 && value != 0 {
                key ^= fingerprint(cell as u64, value as u64);
            }
        }
        if has_waits_ahead {
            for test in (0..self.problem.len()).filter(|test| (self.waiting & left) >> test & 1 == 1) {
                key ^= fingerprint((self.readers.len() + test) as u64, situation.clock.wait_left(test) as u64);
            }
        }
        key
    }

    /// What the steps of the other tests that are left cannot fill of the longest wait.
    fn unfilled_wait(&self, left: Tests, situation: &Situation) -> Cost {
        let durations = &self.problem.durations;
        let all_steps: Cost =
            (0..durations.len()).filter(|test| left >> test & 1 == 1).map(|test| durations[test]).sum();
        let mut unfilled = 0;
        for wait in self.problem.waits.all.iter().filter(|wait| left >> wait.test & 1 == 1) {
            let other_steps = all_steps - durations[wait.test];
            unfilled = unfilled.max(match wait.after {
                Some(awaited) if left >> awaited & 1 == 1 => wait.time - (other_steps - durations[awaited]),
                _ => situation.clock.wait_left(wait.test) - other_steps,
            });
        }
        unfilled
    }

    /// The least that the tests `left` cost if that is within `budget`; otherwise a bound that is over the budget.
    fn least(&mut self, left: Tests, situation: &Situation<'a>, budget: Cost, effort: &mut Effort) -> Exact<Cost> {
        if left == 0 || budget < 0 {
            return Ok(0);
        }
        let key = self.key(left, situation);
        let (mut bound, is_exact) = self.known.get(&key).copied().unwrap_or_default();
        if is_exact || bound > budget {
            return Ok(bound);
        }
        if self.has_waits_ahead(left, situation) {
            bound = bound.max(self.unfilled_wait(left, situation));
            if bound <= budget {
                bound = bound.max(self.least(left, &situation.without_waits(), budget, effort)?);
            }
            if bound > budget {
                return Ok(bound);
            }
        }
        if self.known.len() >= self.most_known {
            return Err(Unfinished::TooLarge);
        }
        let mut moves = Vec::new();
        for test in self.ready(left) {
            moves.extend(self.assignments[test].iter().map(|assignment| (test, situation.after(test, assignment))));
        }
        spend(effort, WORK_A_MOVE * (1 + moves.len()))?;
        moves.sort_by_key(|(_, (cost, _))| *cost);
        let mut best = Cost::MAX;
        for (test, (cost, next)) in moves {
            let rest = self.least(left & !(1 << test), &next, budget.min(best - 1) - cost, effort)?;
            best = best.min(cost.saturating_add(rest));
            if best <= bound {
                break;
            }
        }
        self.known.insert(key, (best.max(bound), best <= budget));
        Ok(best.max(bound))
    }

    /// The situation after `test` and the cost still to come, if that step lies on an order that costs just `to_come`.
    fn follow(
        &mut self,
        (left, situation, to_come): (Tests, &Situation<'a>, Cost),
        (test, way): (usize, usize),
        effort: &mut Effort,
    ) -> Exact<Option<(Situation<'a>, Cost)>> {
        spend(effort, WORK_A_MOVE)?;
        let (cost, next) = situation.after(test, &self.assignments[test][way]);
        let rest = to_come - cost;
        if rest >= 0 && self.least(left & !(1 << test), &next, rest, effort)? <= rest {
            return Ok(Some((next, rest)));
        }
        Ok(None)
    }

    /// Of the orders that cost `optimum`, the nearest to the listed one.
    pub fn first_order(&mut self, optimum: Cost, effort: &mut Effort) -> Exact<Sequence> {
        let mut sequence = self.problem.with_own_devices(Vec::new());
        let mut left = self.all_tests();
        let (mut situation, mut to_come) = (Situation::at_start(self.problem), optimum);
        'position: while left != 0 {
            for test in self.ready(left) {
                for way in 0..self.assignments[test].len() {
                    if let Some(next) = self.follow((left, &situation, to_come), (test, way), effort)? {
                        (situation, to_come) = next;
                        left &= !(1 << test);
                        sequence.order.push(test);
                        sequence.assignments[test].clone_from(&self.assignments[test][way]);
                        continue 'position;
                    }
                }
            }
            unreachable!("the optimum is the cost of some order");
        }
        Ok(sequence)
    }

    /// Builds the graph of the orders that cost `optimum`, a position at a time.
    pub fn all_ties(&mut self, optimum: Cost, effort: &mut Effort) -> Exact<Ties> {
        let mut ties = Ties::without_twins(self.problem.len(), true);
        let numbers: Vec<Vec<u32>> =
            self.assignments.iter().map(|own| own.iter().map(|way| ties.assignment(way)).collect()).collect();
        let start = vec![(Situation::at_start(self.problem), optimum)];
        let mut layer = vec![Node { index: 0, left: self.all_tests(), situations: start }];
        for _ in 0..self.problem.len() {
            let mut next_layer = Vec::new();
            let mut node_of: FxHashMap<Vec<u128>, usize> = FxHashMap::default();
            for node in &layer {
                for test in self.ready(node.left) {
                    let reached = self.reached_by(node, test, &numbers[test], effort)?;
                    if reached.is_empty() {
                        continue;
                    }
                    let keys = reached.keys().copied().collect();
                    let (origins, situations): (Vec<Origin>, Vec<_>) = reached.into_values().unzip();
                    let to = *node_of.entry(keys).or_insert_with(|| {
                        let index = ties.add_node();
                        next_layer.push(Node { index, left: node.left & !(1 << test), situations });
                        index
                    });
                    ties.add_edge(node.index, test, to, &origins);
                }
                if ties.size() > MOST_EDGES {
                    return Err(Unfinished::TooLarge);
                }
            }
            layer = next_layer;
        }
        Ok(ties)
    }

    /// `numbers` are those that the graph has given to the assignments of `test`.
    fn reached_by(&mut self, node: &Node<'a>, test: usize, numbers: &[u32], effort: &mut Effort) -> Exact<Reached<'a>> {
        let mut reached = Reached::new();
        for (from, (situation, to_come)) in node.situations.iter().enumerate() {
            for (way, &number) in numbers.iter().enumerate() {
                if let Some(next) = self.follow((node.left, situation, *to_come), (test, way), effort)? {
                    let key = self.key(node.left & !(1 << test), &next.0);
                    reached.entry(key).or_insert(((from as u32, number), next));
                }
            }
        }
        Ok(reached)
    }
}

/// Situations by their keys, each with where it came from and the cost still to come.
type Reached<'a> = BTreeMap<u128, (Origin, (Situation<'a>, Cost))>;
