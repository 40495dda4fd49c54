//! The exact search for a group with recipes or waits: depth first over the tests left, the bench and the clocks.
//!
//! A budget cuts off what cannot beat the best known order. Patterns bound the search without the waits, and that bounds
//! the one with them.

use rustc_hash::FxHashMap;

use super::pattern::{self, Mapping, Pattern};
use super::space::{Situation, Space, Step, each};
use crate::core::plan::exact::{Exact, Known, Unfinished, check_room_for_ties, spend};
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Problem, Sequence};
use crate::core::plan::rules::listed;
use crate::core::plan::ties::{Origin, Ties};
use crate::core::stop::Effort;

const WORK_TO_LOOK_UP: usize = 10;
const WORK_A_MOVE: usize = 6;

/// What the search keeps from one turn to the next.
pub struct Memory {
    space: Space,
    known: FxHashMap<Situation, Known>,
}

impl Memory {
    pub fn new(problem: &Problem) -> Exact<Self> {
        Ok(Self { space: Space::new(problem)?, known: FxHashMap::default() })
    }
}

pub struct Solver<'a> {
    problem: &'a Problem,
    space: &'a mut Space,
    known: &'a mut FxHashMap<Situation, Known>,
    most_known: usize,
    patterns: &'a mut [Pattern],
    mappings: Vec<Mapping>,
}

/// Every situation that one order can have left on its way to a tie, with the cost still to come.
type Node = Vec<(Situation, Cost)>;

impl<'a> Solver<'a> {
    pub fn new(problem: &'a Problem, memory: &'a mut Memory, patterns: &'a mut [Pattern], most_known: usize) -> Self {
        let tests_by_bit: Vec<_> = (0..problem.len()).map(|test| Some((test, 1))).collect();
        let cells = listed(problem.start.len());
        let mappings = patterns.iter().map(|pattern| Mapping::new(pattern, &tests_by_bit, &cells)).collect();
        Self { problem, space: &mut memory.space, known: &mut memory.known, most_known, patterns, mappings }
    }

    /// The least that any order costs if that is within `budget`; otherwise a bound that is over the budget.
    pub fn optimum(&mut self, budget: Cost, effort: &mut Effort) -> Exact<Cost> {
        self.least(self.space.start, budget, effort)
    }

    fn least(&mut self, situation: Situation, budget: Cost, effort: &mut Effort) -> Exact<Cost> {
        if situation.left == 0 || budget < 0 {
            return Ok(0);
        }
        spend(effort, WORK_TO_LOOK_UP)?;
        let known = self.known.get(&situation).copied().unwrap_or_default();
        if known.is_exact || known.bound > budget {
            return Ok(known.bound);
        }
        if self.known.len() >= self.most_known {
            return Err(Unfinished::TooLarge);
        }
        let bound = known.bound.max(self.relaxed(situation, budget, effort)?);
        if bound > budget {
            // It comes again with other clocks, and the patterns are dear to ask.
            if !situation.has_waits_ahead() {
                self.known.insert(situation, Known { bound, is_exact: false });
            }
            return Ok(bound);
        }
        let ready = self.space.ready(self.problem, situation.left);
        let steps = self.space.steps_from(self.problem, situation.bench, effort)?;
        let mut best = Cost::MAX;
        for step in steps.iter().filter(|step| ready >> step.test & 1 == 1) {
            let to_beat = budget.min(best - 1);
            if step.preparation > to_beat || best <= bound {
                best = best.min(step.preparation.max(bound));
                break;
            }
            spend(effort, WORK_A_MOVE)?;
            let (cost, next) = self.space.after(self.problem, situation, step);
            best = best.min(cost.saturating_add(self.least(next, to_beat - cost, effort)?));
        }
        let bound = best.max(bound);
        self.known.insert(situation, Known { bound, is_exact: bound <= budget });
        Ok(bound)
    }

    /// A bound from the next simpler problem.
    fn relaxed(&mut self, situation: Situation, budget: Cost, effort: &mut Effort) -> Exact<Cost> {
        if !situation.has_waits_ahead() {
            let bench = (situation.bench, self.space.values(situation.bench));
            return pattern::sum(self.patterns, &mut self.mappings, situation.left, bench, budget, effort);
        }
        let unfilled = self.space.unfilled_wait(self.problem, situation);
        if unfilled > budget {
            return Ok(unfilled);
        }
        Ok(unfilled.max(self.least(situation.without_waits(), budget, effort)?))
    }

    /// The situation after a step and the cost still to come, if the step lies on an order that costs just `to_come`.
    fn follow(
        &mut self,
        (situation, to_come): (Situation, Cost),
        step: &Step,
        effort: &mut Effort,
    ) -> Exact<Option<(Situation, Cost)>> {
        if step.preparation > to_come {
            return Ok(None);
        }
        spend(effort, WORK_A_MOVE)?;
        let (cost, next) = self.space.after(self.problem, situation, step);
        let rest = to_come - cost;
        if rest >= 0 && self.least(next, rest, effort)? <= rest {
            return Ok(Some((next, rest)));
        }
        Ok(None)
    }

    /// Of the orders that cost `optimum`, the one that always takes the first listed test it can.
    pub fn first_order(&mut self, optimum: Cost, effort: &mut Effort) -> Exact<Sequence> {
        let mut sequence = self.problem.with_own_devices(Vec::new());
        let mut here = (self.space.start, optimum);
        'position: while here.0.left != 0 {
            let steps = self.space.steps_from(self.problem, here.0.bench, effort)?;
            for test in each(self.space.ready(self.problem, here.0.left)) {
                for step in steps.iter().filter(|step| usize::from(step.test) == test) {
                    if let Some(next) = self.follow(here, step, effort)? {
                        here = next;
                        sequence.order.push(test);
                        sequence.assignments[test].clone_from(&self.space.assignments[test][usize::from(step.way)]);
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
        let mut ties = Ties::of_twins(&self.space.twins, true);
        let mut numbers: Vec<Vec<u32>> = Vec::new();
        for assignments in &self.space.assignments {
            numbers.push(assignments.iter().map(|assignment| ties.assignment(assignment)).collect());
        }
        let mut layer: Vec<(usize, Node)> = vec![(0, vec![(self.space.start, optimum)])];
        for position in 0..self.problem.len() {
            let mut next_layer = Vec::new();
            let mut index_of: FxHashMap<Node, usize> = FxHashMap::default();
            for (index, node) in &layer {
                let reached = self.reached_from(node, &numbers, effort)?;
                for by_one_test in reached.chunk_by(|one, other| one.test == other.test) {
                    let node: Node = by_one_test.iter().map(|reached| reached.next).collect();
                    let origins: Vec<Origin> = by_one_test.iter().map(|reached| reached.origin).collect();
                    let to = *index_of.entry(node).or_insert_with_key(|node| {
                        let to = ties.add_node();
                        next_layer.push((to, node.clone()));
                        to
                    });
                    ties.add_edge(*index, by_one_test[0].test, to, &origins);
                }
                spend(effort, 30 * (1 + reached.len()))?;
                check_room_for_ties(&ties, next_layer.len(), self.problem.len() - position)?;
            }
            layer = next_layer;
        }
        Ok(ties)
    }

    /// Sorted by test. `numbers` are those that the graph has given to the assignments of each test.
    fn reached_from(&mut self, node: &Node, numbers: &[Vec<u32>], effort: &mut Effort) -> Exact<Vec<Reached>> {
        let ready = self.space.ready(self.problem, node[0].0.left);
        let mut reached = Vec::new();
        for (from, &here) in node.iter().enumerate() {
            let steps = self.space.steps_from(self.problem, here.0.bench, effort)?;
            for step in steps.iter().filter(|step| ready >> step.test & 1 == 1) {
                if let Some(next) = self.follow(here, step, effort)? {
                    let test = usize::from(step.test);
                    reached.push(Reached { test, next, origin: (from as u32, numbers[test][usize::from(step.way)]) });
                }
            }
        }
        reached.sort_unstable();
        reached.dedup_by_key(|reached| (reached.test, reached.next));
        Ok(reached)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reached {
    test: usize,
    next: (Situation, Cost),
    origin: Origin,
}
