//! Plans groups with recipes, values or waits, whose cost does not add up item by item.
//!
//! Patterns bound such a group and the exact search proves it, while an annealing on the evaluator improves it.

pub mod annealing;
pub mod bound;
#[cfg(test)]
mod circle_tests;
pub mod exact;
mod halving;
mod numbered;
mod pattern;
mod projection;
mod script;
pub mod space;
mod stretches;
#[cfg(test)]
mod tests;
pub mod timed_bench;

use rayon::prelude::*;

use super::ablation::is_off;
use super::group::Group;
use super::local::anneal::Best;
use super::technique::auto;
use super::technique::rounds::{self, Rounds};
use crate::core::random::rng;
use crate::core::stop::Stop;

/// Times the square of the tests: the seconds of one annealing. Set by trials on synthetic suites of 40 to 300 tests.
const SECONDS_A_RUN: f64 = 1.5e-4;
/// With no time for a whole run, cooling begins at this share of the first temperature.
const HASTY_START: f64 = 0.67;
/// With time for less than this share of a run, what warming melts would not freeze again.
const TOO_HASTY_TO_WARM: f64 = 0.005;
/// A stretch is as long as lets it have this share of a whole run's time. Fewer stretches than these gain nothing.
const SHARE_OF_A_RUN_FOR_A_STRETCH: f64 = 0.1;
const SHORTEST_STRETCH: usize = 50;
const FEWEST_STRETCHES: usize = 4;
/// Shares of the time left.
const SHARE_OF_THE_FAST_SEARCH: f64 = 0.03;
const SHARE_OF_THE_STRETCHES: f64 = 0.85;
const SHARE_OF_A_LARGE_BOUND: f64 = 0.02;

/// Proves where it can, and otherwise gives the best found. `patience` is as for [`rounds::until_idle`].
pub fn search(group: &Group, seed: u64, patience: u64, stop: &Stop) {
    group.raise_bound(&mut stop.work(0));
    if group.len() <= rounds::MOST_TESTS {
        rounds::until_idle(group, seed, patience, stop);
    } else {
        group.raise_bound(&mut stop.share(SHARE_OF_A_LARGE_BOUND).all_the_time());
    }
    if group.is_settled() || stop.is_due() {
        return;
    }
    start_from_the_fast_search(group, seed, &stop.share(SHARE_OF_THE_FAST_SEARCH));
    anneal_in_stretches(group, seed, &stop.share(SHARE_OF_THE_STRETCHES));
    anneal_by_the_clock(group, seed, stop);
    if group.gap() == 0 {
        auto::find_again(group, seed, stop);
    }
}

/// The exact search, with annealing only for an order to beat.
pub fn prove(group: &Group, seed: u64, stop: &Stop) {
    let mut rounds = Rounds::new(group, seed);
    rounds.run_one(stop);
    while group.can_be_proved() && !stop.is_due() {
        rounds.run_one(stop);
    }
}

/// Orders the group as if it had no recipes and no waits.
fn start_from_the_fast_search(group: &Group, seed: u64, stop: &Stop) {
    let best = group.best().sequence;
    let uncoupled = Group::new(group.problem.uncoupled(), best);
    auto::first_pass(&[&uncoupled], seed, stop);
    let sequence = group.problem.with_best_devices(uncoupled.best().sequence);
    group.offer(&Best { cost: group.problem.cost(&sequence), sequence });
}

/// Does nothing where the time is enough to anneal the whole order.
fn anneal_in_stretches(group: &Group, seed: u64, stop: &Stop) {
    let seconds_a_test = stop.time_left().as_secs_f64() * rayon::current_num_threads() as f64 / group.len() as f64;
    let length = ((seconds_a_test / (SHARE_OF_A_RUN_FOR_A_STRETCH * SECONDS_A_RUN)) as usize).max(SHORTEST_STRETCH);
    if group.len() / length < FEWEST_STRETCHES {
        return;
    }
    // Authors often list the tests of a feature together, which the best order so far may have pulled apart.
    let best = group.best().sequence;
    let spread = |order: &[usize]| stretches::spread(&group.problem, order, length);
    let from = if spread(&group.first.order) <= spread(&best.order) { &group.first } else { &best };
    if let Some(found) = stretches::anneal(&group.problem, from, length, seed, stop) {
        group.offer(&found);
    }
}

/// Takes all the time left, unless an order meets the bound.
fn anneal_by_the_clock(group: &Group, seed: u64, stop: &Stop) {
    let affordable = stop.time_left().as_secs_f64() / (SECONDS_A_RUN * (group.len() as f64).powi(2));
    let mut cooling = annealing::cooling(&group.problem);
    if affordable < TOO_HASTY_TO_WARM {
        cooling.first = cooling.last;
    } else if affordable < 1.0 {
        cooling.first *= HASTY_START;
    }
    (0..rayon::current_num_threads() as u64).into_par_iter().for_each(|thread| {
        let mut rng = rng(seed, thread);
        if halving::suits(group, stop) && !is_off("coupled_halving") {
            halving::run(group, &mut rng, stop);
        } else {
            halving::anneal(group, group.best(), cooling, &mut rng, stop);
        }
    });
}
