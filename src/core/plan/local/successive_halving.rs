//! Successive halving: many short annealings, of which the best are warmed and cooled again.
//!
//! The runs of a setting freeze early and by luck, so picking among several layouts gains more than polishing one.

use std::sync::Mutex;

use rand::SeedableRng;

use super::anneal::Best;
use super::walk::Walk;
use crate::core::cooling::Cooling;
use crate::core::plan::ablation::is_off;
use crate::core::plan::locked;
use crate::core::random::Rng;
use crate::core::stop::Stop;

struct Stage {
    /// How many coolings each thread makes, and from how many of the last round's best.
    coolings: usize,
    entrants: usize,
    /// Its first and last temperatures, as multiples of a whole cooling's.
    first: f64,
    last: f64,
}

const ROUNDS: [Stage; 4] = [
    Stage { coolings: 8, entrants: 0, first: 1.0, last: 2.0 },
    Stage { coolings: 4, entrants: 2, first: 0.5, last: 2.0 },
    Stage { coolings: 2, entrants: 1, first: 0.4, last: 2.0 },
    Stage { coolings: 1, entrants: 1, first: 0.3, last: 1.0 },
];
/// The first round begins this many times too hot, to forget the order that it was given.
const MELTING: f64 = 3.0;
/// With more tests, or a smaller share of entries of settings, luck evens out and one long cooling does better.
const MOST_TESTS: usize = 400;
const FEWEST_SETTINGS: f64 = 0.25;
/// Times the square of the tests: with fewer seconds, the first round is too hasty to tell layouts apart.
const FEWEST_SECONDS: f64 = 1.6e-5;

/// Successive halving on one group. Threads share it, so each goes on from the best that any has found.
#[derive(Default)]
pub struct SuccessiveHalving(Mutex<Standings>);

#[derive(Default)]
struct Standings {
    /// For each round, the orders that have earned a place in it, the best first.
    entrants: [Vec<Best>; ROUNDS.len()],
    is_over: bool,
}

impl SuccessiveHalving {
    pub fn suits(walk: &Walk, stop: &Stop) -> bool {
        let tests = walk.now.kernel.len();
        tests <= MOST_TESTS
            && !is_off("successive_halving")
            && walk.of_settings >= FEWEST_SETTINGS
            && stop.time_left().as_secs_f64() >= FEWEST_SECONDS * (tests * tests) as f64
    }

    /// Takes all the time left. `also` and `report` are as for `Walk::anneal_with`.
    pub fn run(
        &self,
        mut start: Walk,
        cooling: Cooling,
        stop: &Stop,
        also: &mut dyn FnMut(&mut Walk, f64),
        report: &mut dyn FnMut(&Best) -> bool,
    ) -> Best {
        let kernel = start.now.kernel;
        let mut best = start.here();
        locked(&self.0).join();
        for (index, round) in ROUNDS.iter().enumerate() {
            let stop = stop.share(1.0 / (ROUNDS.len() - index) as f64);
            let entrants = locked(&self.0).entrants[index].clone();
            for run in 0..round.coolings {
                let from = entrants.iter().cycle().nth(run).unwrap_or(&best);
                let mut walk = Walk::new(kernel, from.sequence.clone(), Rng::from_rng(&mut start.rng));
                if index == 0 {
                    for _ in 0..2 * kernel.len() {
                        walk.step(cooling.first * MELTING);
                    }
                }
                let cooling = Cooling { first: cooling.first * round.first, last: cooling.last * round.last };
                let effort = &mut stop.share(1.0 / (round.coolings - run) as f64).all_the_time();
                let found = walk.anneal_with(cooling, effort, also, report);
                locked(&self.0).finish(index, &found);
                best = best.min(found);
                if !report(&best) {
                    return best;
                }
            }
        }
        best
    }
}

impl Standings {
    /// Earlier winners stay out of a new halving, or it would only polish them again.
    fn join(&mut self) {
        if self.is_over {
            *self = Self::default();
        }
    }

    /// Takes in what a cooling of this round found.
    fn finish(&mut self, round: usize, found: &Best) {
        let Some(next) = self.entrants.get_mut(round + 1) else {
            self.is_over = true;
            return;
        };
        if let Err(rank) = next.binary_search(found) {
            next.insert(rank, found.clone());
            next.truncate(ROUNDS[round + 1].entrants);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::plan::problem::Sequence;

    #[test]
    fn the_best_different_orders_go_on_until_a_new_start() {
        let found = |cost| Best { cost, sequence: Sequence { order: Vec::new(), assignments: Vec::new() } };
        let mut standings = Standings::default();
        [9, 4, 7, 4, 8].into_iter().for_each(|cost| standings.finish(0, &found(cost)));
        standings.join();
        assert_eq!(standings.entrants[1], [found(4), found(7)]);
        standings.finish(ROUNDS.len() - 1, &found(3));
        standings.join();
        assert_eq!(standings.entrants[1], []);
    }
}
