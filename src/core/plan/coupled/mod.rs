//! Plans groups with recipes, values or waits, whose cost does not add up item by item.
//!
//! The fast search orders the group as if it had none of those. The general annealing goes on from there, and the exact
//! search proves a small group.

pub mod annealing;
pub mod bound;
#[cfg(test)]
mod circle_tests;
pub mod exact;
pub mod situation;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::group::Group;
use super::local::anneal::Best;
use super::technique::auto;
use crate::core::random::rng;
use crate::core::stop::Stop;

/// It is fixed, so that an answer does not depend on the number of threads.
const QUICK_RUNS: u64 = 2;
/// Times the square of the tests: the work of a quick annealing.
const QUICK_WORK: u64 = 10_000;
/// Up to here a quick annealing takes little of the limit, and may meet the bound at once.
const MOST_TESTS_ANNEALED_QUICKLY: usize = 30;
/// Times the square of the tests: the seconds of one round. Set by trials on synthetic suites of 40 to 300 tests.
const SECONDS_A_ROUND: f64 = 1.5e-4;
/// With no time for a whole round, cooling begins at this share of the first temperature.
const HASTY_START: f64 = 0.67;
/// Shares of the time left.
const SHARE_OF_THE_FAST_SEARCH: f64 = 0.03;
const SHARE_OF_A_HOPELESS_PROOF: f64 = 0.3;
/// Up to here the exact search usually ends, so it gets all the time.
const MOST_TESTS_USUALLY_PROVED: usize = 15;

/// Proves where it can, and otherwise gives the best found.
pub fn search(group: &Group, seed: u64, stop: &Stop) {
    if group.can_be_proved() {
        let share = if group.len() <= MOST_TESTS_USUALLY_PROVED { 1.0 } else { SHARE_OF_A_HOPELESS_PROOF };
        prove(group, seed, &stop.share(share));
    } else {
        group.raise_bound(&mut stop.work(0));
        start_from_the_fast_search(group, seed, &stop.share(SHARE_OF_THE_FAST_SEARCH));
        if group.len() <= MOST_TESTS_ANNEALED_QUICKLY && group.gap() > 0 {
            anneal_quickly(group, seed, &stop.share(0.5));
        }
    }
    if !stop.is_due() && group.gap() > 0 {
        anneal_in_rounds(group, seed, stop);
        if group.gap() == 0 {
            auto::find_again(group, seed, stop);
        }
    }
}

/// The exact search, with a quick annealing for an order to beat.
pub fn prove(group: &Group, seed: u64, stop: &Stop) {
    group.raise_bound(&mut stop.work(0));
    anneal_quickly(group, seed, &stop.share(0.5));
    group.prove(super::group::MOST_SITUATIONS, &mut stop.all_the_time());
}

fn start_from_the_fast_search(group: &Group, seed: u64, stop: &Stop) {
    let best = group.best().sequence;
    let uncoupled = Group::new(group.problem.uncoupled(), best);
    auto::first_pass(&[&uncoupled], seed, stop);
    let sequence = group.problem.with_best_devices(uncoupled.best().sequence);
    group.offer(&Best { cost: group.problem.cost(&sequence), sequence });
}

/// Which settings run together freezes early and by luck, so many short runs find more than one long run.
/// Takes all the time left, unless an order meets the bound.
fn anneal_in_rounds(group: &Group, seed: u64, stop: &Stop) {
    let affordable = stop.time_left().as_secs_f64() / (SECONDS_A_ROUND * (group.len() as f64).powi(2));
    let mut cooling = annealing::cooling(&group.problem);
    if affordable < 1.0 {
        cooling.first *= HASTY_START;
    }
    let rounds = (affordable.round() as u64).max(1);
    let threads = rayon::current_num_threads() as u64;
    for round in 0..rounds {
        if stop.is_due() || group.gap() == 0 {
            return;
        }
        let end_of_round = stop.share(1.0 / (rounds - round) as f64);
        (0..threads).into_par_iter().for_each(|thread| {
            let rng = rng(seed, QUICK_RUNS + round * threads + thread);
            let effort = &mut end_of_round.all_the_time();
            let best = group.anneal(group.best().sequence, cooling, rng, effort, &mut |best| {
                group.offer(best);
                group.gap() > 0
            });
            group.offer(&best);
        });
    }
}

/// It goes by work, so its answer repeats.
fn anneal_quickly(group: &Group, seed: u64, stop: &Stop) {
    let from = group.best().sequence;
    let cooling = annealing::cooling(&group.problem);
    let work = QUICK_WORK * (group.len() as u64).pow(2);
    let bound = group.cost_and_bound().1;
    let run = |run: u64| {
        group.anneal(from.clone(), cooling, rng(seed, run), &mut stop.work(work), &mut |best| {
            group.offer(best);
            best.cost > bound
        })
    };
    if let Some(best) = (0..QUICK_RUNS).into_par_iter().map(run).min() {
        group.offer(&best);
    }
}
