//! Plans groups with recipes, values or waits, whose cost does not add up item by item.
//!
//! Patterns bound such a group and the exact search proves it, while an annealing on the evaluator improves it.

pub mod annealing;
pub mod bound;
#[cfg(test)]
mod circle_tests;
pub mod exact;
mod numbered;
mod pattern;
mod projection;
mod script;
pub mod space;
#[cfg(test)]
mod tests;
pub mod timed_bench;

use rayon::prelude::*;

use super::group::Group;
use super::local::anneal::Best;
use super::technique::rounds::{self, Rounds};
use super::technique::{auto, greedy};
use crate::core::random::rng;
use crate::core::stop::Stop;

/// Times the square of the tests: the seconds of one annealing. Set by trials on synthetic suites of 40 to 300 tests.
const SECONDS_A_RUN: f64 = 1.5e-4;
/// With no time for a whole run, cooling begins at this share of the first temperature.
const HASTY_START: f64 = 0.67;
/// With time for less than this share of a run, what warming melts would not freeze again.
const TOO_HASTY_TO_WARM: f64 = 0.005;
/// Shares of the time left.
const SHARE_OF_THE_FAST_SEARCH: f64 = 0.03;
const SHARE_OF_THE_GREEDY_ORDER: f64 = 0.5;
const SHARE_OF_A_LARGE_BOUND: f64 = 0.02;

/// Proves where it can, and otherwise gives the best found. `patience` is as for [`rounds::until_idle`].
pub fn search(group: &Group, seed: u64, patience: u64, stop: &Stop) {
    group.raise_bound(&mut stop.work(0));
    if group.len() <= rounds::MOST_TESTS {
        rounds::until_idle(group, seed, patience, stop);
    } else {
        if let Some(best) = greedy::in_one_pass(&group.problem, &stop.share(SHARE_OF_THE_GREEDY_ORDER)) {
            group.offer(&best);
        }
        group.raise_bound(&mut stop.share(SHARE_OF_A_LARGE_BOUND).all_the_time());
    }
    if group.is_settled() || stop.is_due() {
        return;
    }
    start_from_the_fast_search(group, seed, &stop.share(SHARE_OF_THE_FAST_SEARCH));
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

/// Which settings run together freezes early and by luck, so many short runs find more than one long run.
/// Takes all the time left, unless an order meets the bound.
fn anneal_by_the_clock(group: &Group, seed: u64, stop: &Stop) {
    let affordable = stop.time_left().as_secs_f64() / (SECONDS_A_RUN * (group.len() as f64).powi(2));
    let mut cooling = annealing::cooling(&group.problem);
    if affordable < TOO_HASTY_TO_WARM {
        cooling.first = cooling.last;
    } else if affordable < 1.0 {
        cooling.first *= HASTY_START;
    }
    let runs = (affordable.round() as u64).max(1);
    let threads = rayon::current_num_threads() as u64;
    for run in 0..runs {
        if stop.is_due() || group.gap() == 0 {
            return;
        }
        let end_of_run = stop.share(1.0 / (runs - run) as f64);
        (0..threads).into_par_iter().for_each(|thread| {
            let rng = rng(seed, run * threads + thread);
            let best = group.anneal(group.best().sequence, cooling, rng, &mut end_of_run.all_the_time(), &mut |best| {
                group.offer(best);
                group.gap() > 0
            });
            group.offer(&best);
        });
    }
}
