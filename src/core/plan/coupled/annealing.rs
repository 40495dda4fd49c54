//! Simulated annealing on the evaluator, for any group.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::core::cooling::{Cooling, tolerance};
use crate::core::plan::assignment;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Problem, Sequence};
use crate::core::plan::replay::{Change, Part, Replay};
use crate::core::plan::rules::listed;
use crate::core::random::Rng;
use crate::core::stop::Effort;

// These were set by trials on synthetic suites of 40 to 300 tests.
/// The temperatures, as shares of the mean time of one job.
const FIRST_TEMPERATURE: f64 = 0.75;
const LAST_TEMPERATURE: f64 = 0.07;
const CHANCE_OF_ONE_TEST: f64 = 0.65;
const CHANCE_TO_AIM: f64 = 0.85;
/// In a short order a gap that is drawn blindly is often a good one, and one that aiming would never try.
const MOST_TESTS_OF_A_SHORT_ORDER: usize = 60;
const CHANCE_TO_AIM_IN_A_SHORT_ORDER: f64 = 0.5;
const CHANCE_TO_EXCHANGE: f64 = 0.1;
const CHANCE_TO_CUT_AT_WORK: f64 = 0.2;
const MOVES_AT_A_TEMPERATURE: usize = 20;
/// A walk among ties has the temperature of a run that is this far on, and goes back after so many dearer orders.
const COOLED_FOR_WANDERING: f64 = 0.8;
const MOST_MOVES_ASTRAY: usize = 300;
const WORK_TO_DRAW: usize = 20;
const WORK_TO_CHOOSE_DEVICES: usize = 300_000;

pub fn cooling(problem: &Problem) -> Cooling {
    let times: Vec<Cost> =
        problem.effects.iter().flatten().map(|effect| problem.track(effect).price.times()[0]).collect();
    let mean = (times.iter().sum::<Cost>() as f64 / times.len().max(1) as f64).max(1000.0);
    Cooling { first: FIRST_TEMPERATURE * mean, last: LAST_TEMPERATURE * mean }
}

/// `report` hears of the best so far now and then, and may end the run.
pub fn anneal(
    problem: &Problem,
    from: Sequence,
    cooling: Cooling,
    rng: Rng,
    effort: &mut Effort,
    report: &mut dyn FnMut(&Best) -> bool,
) -> Best {
    let parts = [Part::new(problem, &from, listed(problem.len()))];
    let mut replay = Replay::new(&parts, from.order.clone());
    let mut moves = Moves::new(problem, rng);
    let mut cost = replay.cost();
    let mut best = Best { cost, sequence: from };
    let mut reported = cost;
    while problem.len() > 1
        && let Some(temperature) = cooling.next(effort)
    {
        for _ in 0..MOVES_AT_A_TEMPERATURE {
            if !effort.spend(WORK_TO_DRAW + std::mem::take(&mut replay.work)) {
                break;
            }
            cost = moves.trade(&mut replay, cost, temperature);
            if cost < best.cost {
                best.cost = cost;
                replay.order().clone_into(&mut best.sequence.order);
            }
        }
        if best.cost < reported {
            reported = best.cost;
            if !report(&best) {
                break;
            }
        }
    }
    // The tests have kept their devices, and the new order may suit others.
    let sequence = assignment::for_order(problem, best.sequence.order.clone(), WORK_TO_CHOOSE_DEVICES);
    best.min(Best { cost: problem.cost(&sequence), sequence })
}

/// Walks among the orders that cost about what `from` does, and calls `visit` with those that cost just that.
pub fn wander(problem: &Problem, from: &Sequence, rng: Rng, effort: &mut Effort, mut visit: impl FnMut(&[usize])) {
    let parts = [Part::new(problem, from, listed(problem.len()))];
    let mut replay = Replay::new(&parts, from.order.clone());
    let mut moves = Moves::new(problem, rng);
    let temperature = cooling(problem).at(COOLED_FOR_WANDERING);
    let cost_of_a_tie = replay.cost();
    let mut cost = cost_of_a_tie;
    let mut last_tie = Change { first: 0, tests: from.order.clone() };
    let mut moves_astray = 0;
    visit(&from.order);
    while problem.len() > 1 && effort.spend(WORK_TO_DRAW + std::mem::take(&mut replay.work)) {
        cost = moves.trade(&mut replay, cost, temperature);
        moves_astray = if cost == cost_of_a_tie { 0 } else { moves_astray + 1 };
        if moves_astray > MOST_MOVES_ASTRAY {
            replay.apply(&last_tie);
            cost = cost_of_a_tie;
        } else if cost == cost_of_a_tie && replay.order() != last_tie.tests {
            replay.order().clone_into(&mut last_tie.tests);
            replay.work += problem.len();
            visit(replay.order());
        }
    }
}

/// Where a move may cut the order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    Anywhere,
    /// Only before a test that needs work, so that the tests which reuse it move along.
    AtWork,
}

impl Cut {
    fn is_allowed(self, replay: &Replay, gap: usize) -> bool {
        self == Self::Anywhere || replay.order().get(gap).is_none_or(|&test| replay.needs_work(test))
    }

    fn at_or_before(self, replay: &Replay, gap: usize) -> usize {
        (0..=gap).rfind(|&gap| self.is_allowed(replay, gap)).unwrap_or(0)
    }
}

struct Moves<'a> {
    problem: &'a Problem,
    rng: Rng,
    /// By test, others that name the same data alike, or its rarest data at all.
    akin: Vec<Vec<usize>>,
    lists: Vec<Vec<usize>>,
    has_afters: bool,
    is_waiting: Vec<bool>,
    change: Change,
}

impl<'a> Moves<'a> {
    fn new(problem: &'a Problem, rng: Rng) -> Self {
        let mut akin = vec![Vec::new(); problem.len()];
        let mut lists = Vec::new();
        for mut users in problem.users() {
            let is_rare = users.len() <= problem.len() / 4;
            users.sort_by_key(|(_, effect)| if is_rare { 0 } else { effect.touch.need });
            for alike in users.chunk_by(|one, other| is_rare || one.1.touch.need == other.1.touch.need) {
                for &(test, _) in alike {
                    akin[test].push(lists.len());
                }
                lists.push(alike.iter().map(|&(test, _)| test).collect());
            }
        }
        let is_waiting = vec![false; problem.len()];
        Self {
            problem,
            rng,
            akin,
            lists,
            has_afters: problem.rules.has_afters(),
            is_waiting,
            change: Change::default(),
        }
    }

    fn is_legal(&mut self, order: &[usize]) -> bool {
        let rules = &self.problem.rules;
        (!self.has_afters || self.change.keeps_afters(rules, &mut self.is_waiting))
            && (!rules.has_clusters() || self.change.keeps_clusters(order, rules))
    }

    fn block(&mut self, replay: &Replay) -> (Cut, Range<usize>) {
        let cut = if self.rng.random_bool(CHANCE_TO_CUT_AT_WORK) { Cut::AtWork } else { Cut::Anywhere };
        let start = cut.at_or_before(replay, self.rng.random_range(0..replay.order().len()));
        (cut, start..self.end_of_block(replay, cut, start))
    }

    /// Takes a block to one gap, or exchanges it with another, if that does not cost too much. Gives the new cost.
    fn trade(&mut self, replay: &mut Replay, cost: Cost, temperature: f64) -> Cost {
        if !self.draw_trade(replay) {
            return cost;
        }
        let tolerated = cost + tolerance(temperature, &mut self.rng) as Cost;
        replay.apply(&self.change);
        let new_cost = if replay.preparation() > tolerated { Cost::MAX } else { replay.cost() };
        if new_cost > tolerated {
            replay.undo();
            return cost;
        }
        new_cost
    }

    /// Says whether the rules allow the change that it has drawn.
    fn draw_trade(&mut self, replay: &Replay) -> bool {
        let order = replay.order();
        let (cut, block) = self.block(replay);
        let gap = cut.at_or_before(replay, self.gap_for(replay, &block));
        if self.rng.random_bool(CHANCE_TO_EXCHANGE) && gap < order.len() {
            let other = gap..self.end_of_block(replay, cut, gap);
            if other.start >= block.end {
                self.change.set_to_trade(order, block, other);
            } else if other.end <= block.start {
                self.change.set_to_trade(order, other, block);
            } else {
                return false;
            }
        } else if gap > block.end {
            self.change.set_to_trade(order, block.clone(), block.end..gap);
        } else if gap < block.start {
            self.change.set_to_trade(order, gap..block.start, block);
        } else {
            return false;
        }
        self.change.keep_in_place(&self.problem.rules.pins);
        self.is_legal(order)
    }

    /// Lengths follow a power law, so that every scale gets some of the work.
    fn end_of_block(&mut self, replay: &Replay, cut: Cut, start: usize) -> usize {
        let is_short = self.rng.random_bool(CHANCE_OF_ONE_TEST);
        let pieces = if is_short { 1 } else { (2.0 / self.rng.random::<f64>().max(1e-6)) as usize };
        let mut ends = (start + 1..replay.order().len()).filter(|&gap| cut.is_allowed(replay, gap));
        ends.nth(pieces - 1).unwrap_or(replay.order().len())
    }

    /// Mostly beside a test that is akin to one at an end of the block.
    fn gap_for(&mut self, replay: &Replay, block: &Range<usize>) -> usize {
        let goes_behind = self.rng.random_bool(0.5);
        let test = replay.order()[if goes_behind { block.start } else { block.end - 1 }];
        let is_short = replay.order().len() <= MOST_TESTS_OF_A_SHORT_ORDER;
        if self.rng.random_bool(if is_short { CHANCE_TO_AIM_IN_A_SHORT_ORDER } else { CHANCE_TO_AIM })
            && let Some(&list) = self.akin[test].choose(&mut self.rng)
            && let Some(&other) = self.lists[list].choose(&mut self.rng)
        {
            return replay.position_of(other) + usize::from(goes_behind);
        }
        self.rng.random_range(0..=replay.order().len())
    }
}
