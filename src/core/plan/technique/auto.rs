//! Proves where it can, and otherwise gives the best found.
//!
//! First, each group gets a fixed number of moves. That solves the easy ones, the same way on every machine. Rounds that
//! go by work then settle the groups that soon stop gaining. For the rest, one thread raises bounds and proves while the
//! others improve, until the time is up. A search ends early only with orders that do not depend on how threads ran.

use std::time::Duration;

use rayon::prelude::*;

use super::rounds;
use crate::core::cooling::Cooling;
use crate::core::plan::group::{Group, MOST_SITUATIONS};
use crate::core::plan::local::anneal::Best;
use crate::core::plan::local::distances::Distances;
use crate::core::plan::local::edge_assembly::breed;
use crate::core::plan::local::improve::by_annealing;
use crate::core::plan::local::walk::Walk;
use crate::core::plan::price::Cost;
use crate::core::random::{Rng, rng};
use crate::core::stop::{Cancel, Effort, Stop};

const FIRST_PASS_WORK: u64 = 3_000_000;
const FIRST_PASS_WORK_A_PAIR: u64 = 2_000;
const FIRST_PASS_WORK_A_TEST: u64 = 3_000;
// These sizes were set by trials on the synthetic suites of the benchmarks.
/// The first pass is too short to cool a larger group, so it only descends.
const MOST_TESTS_WARMED: u64 = 200;
const MOST_TESTS_PROVED_AT_ONCE: u64 = 16;
/// Up to here the exact search does more than the bounds do with the same work.
const MOST_TESTS_PROVED_BEFORE_BOUNDED: usize = 45;
const MOST_TESTS_PROVED_IF_CLOSE: usize = 50;
const FIRST_POPULATION: usize = 8;
const LARGEST_POPULATION: usize = 300;
/// The share of its time that the first thread gives to bounds and proofs that do not look promising.
const TRIAL: f64 = 0.2;
/// With less time, ending early would spare the user little, and trying to would take from the search.
const SHORTEST_TIME_FOR_ROUNDS: Duration = Duration::from_secs(4);

/// `patience` is as for [`rounds::until_idle`].
pub fn search(groups: &[&Group], seed: u64, patience: u64, stop: &Stop) {
    first_pass(groups, seed, stop);
    if stop.time_left() >= SHORTEST_TIME_FOR_ROUNDS {
        let is_past_proving = |group: &Group| group.len() > MOST_TESTS_PROVED_IF_CLOSE || !group.can_be_proved();
        let suited = groups.par_iter().filter(|group| group.len() <= rounds::MOST_TESTS && is_past_proving(group));
        suited.for_each(|group| rounds::until_idle(group, seed, patience, stop));
    }
    let groups: Vec<&Group> = groups.iter().copied().filter(|group| !group.is_settled()).collect();
    if groups.is_empty() {
        return;
    }
    let (groups, all_done) = (&groups[..], &Cancel::default());
    let stop = &stop.clone().or(all_done);
    let thread = move |index: u64| {
        let mut rng = rng(seed, 100 + index);
        if index == 0 {
            prove(groups, stop);
        }
        improve_by_gap(groups, index, &mut rng, stop);
        if index == 0 {
            prove(groups, stop);
            for group in groups.iter().filter(|group| !group.is_done()) {
                find_again(group, seed, stop);
            }
            all_done.cancel();
        }
    };
    // Not the pool's threads: with only one, the first would use up the time.
    std::thread::scope(|scope| {
        for index in 1..rayon::current_num_threads().max(2) as u64 {
            drop(scope.spawn(move || thread(index)));
        }
        thread(0);
    });
}

/// A quick order and bound for every group, and a proof for the small ones.
pub fn first_pass(groups: &[&Group], seed: u64, stop: &Stop) {
    groups.par_iter().for_each(|group| {
        let tests = group.len() as u64;
        group.raise_bound(&mut stop.work(0));
        let work = (FIRST_PASS_WORK_A_PAIR * tests * tests).min(FIRST_PASS_WORK.max(FIRST_PASS_WORK_A_TEST * tests));
        let cold = |cooling: Cooling| {
            if tests > MOST_TESTS_WARMED { Cooling { first: cooling.last, ..cooling } } else { cooling }
        };
        anneal(group, group.best(), cold, rng(seed, 0), &mut stop.share(0.5).work(work));
        group.raise_bound(&mut stop.share(0.2).work(work.min(FIRST_PASS_WORK)));
        if tests <= MOST_TESTS_PROVED_AT_ONCE {
            group.prove(MOST_SITUATIONS, &mut stop.work(FIRST_PASS_WORK));
        }
        if group.gap() == 0 && !group.can_be_proved() && !group.is_done() {
            group.finish_with(group.best());
        }
    });
}

fn anneal(group: &Group, from: Best, cooling: impl FnOnce(Cooling) -> Cooling, rng: Rng, effort: &mut Effort) {
    if group.gap() > 0 {
        let mut walk = Walk::new(group.kernel(), from.sequence, rng);
        let cooling = cooling(walk.cooling());
        let report = &mut |best: &Best| {
            group.offer(best);
            group.gap() > 0
        };
        group.offer(&walk.anneal(cooling, effort, report));
    }
}

/// Raises bounds and proves, in turns of growing length, for as long as that promises more than improving would.
fn prove(groups: &[&Group], stop: &Stop) {
    let first_gaps: Vec<Cost> = groups.iter().map(|group| group.gap()).collect();
    let trial = stop.share(TRIAL);
    let mut work = FIRST_PASS_WORK;
    let mut can_be_raised = vec![true; groups.len()];
    loop {
        let provable = groups.iter().filter(|group| group.can_be_proved()).count();
        let mut is_busy = false;
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| !group.is_done()) {
            let is_close = group.len() <= MOST_TESTS_PROVED_IF_CLOSE && group.has_a_close_bound();
            let is_promising = group.is_usually_proved() || is_close || group.gap() <= first_gaps[index] / 3;
            let stop = if is_promising && group.can_be_proved() { stop } else { &trial };
            if can_be_raised[index] && !stop.is_due() {
                let bounding_work = if group.len() <= MOST_TESTS_PROVED_BEFORE_BOUNDED { work / 4 } else { work };
                can_be_raised[index] = group.raise_bound(&mut stop.work(bounding_work));
                is_busy = true;
            }
            if group.can_be_proved() && !stop.is_due() {
                group.prove(MOST_SITUATIONS / provable, &mut stop.work(work));
                is_busy = true;
            }
        }
        if !is_busy {
            return;
        }
        work = work.saturating_mul(2);
    }
}

/// Shares the time left among the groups by what each has to gain, until none has anything.
fn improve_by_gap(groups: &[&Group], thread: u64, rng: &mut Rng, stop: &Stop) {
    while !stop.is_due() && groups.iter().any(|group| group.gap() > 0) {
        let mut gaps: Vec<(Cost, &Group)> =
            groups.iter().map(|&group| (group.gap(), group)).filter(|&(gap, _)| gap > 0).collect();
        // Threads begin at opposite ends, so that they seldom work on the same group at once.
        gaps.sort_by_key(|&(gap, _)| if thread.is_multiple_of(2) { -gap } else { gap });
        let mut gaps_left: Cost = gaps.iter().map(|(gap, _)| gap).sum();
        for (gap, group) in gaps {
            improve(group, rng, &stop.share(gap as f64 / gaps_left as f64));
            gaps_left -= gap;
        }
    }
}

fn improve(group: &Group, rng: &mut Rng, stop: &Stop) {
    let kernel = group.kernel();
    let mut population = FIRST_POPULATION;
    let report = &mut |best: &Best| {
        group.offer(best);
        group.gap() > 0
    };
    // The multipliers tell which arcs are worth trying.
    let mut has_tours = Distances::suits(kernel);
    if has_tours {
        group.raise_bound(&mut stop.share(0.15).all_the_time());
    }
    // Breeding knows little of clusters, so with them it has only part of the time.
    let breeding = stop.share(if kernel.chains.rules.has_clusters() { 0.6 } else { 1.0 });
    while !stop.is_due() && group.gap() > 0 {
        has_tours &= !breeding.is_due();
        let Some(distances) = has_tours.then(|| Distances::of(kernel, &group.reduced_costs()?, rng)).flatten() else {
            by_annealing(kernel, group.best(), &group.halving, rng, stop, report);
            continue;
        };
        breed(&distances, population, &group.best().sequence.order, rng, &mut breeding.all_the_time(), &mut |order| {
            let sequence = kernel.chains.with_own_devices(order);
            !kernel.chains.rules.allow(&sequence.order) || report(&Best { cost: kernel.cost(&sequence), sequence })
        });
        population = (population * 4 / 3).min(LARGEST_POPULATION);
    }
}

/// The order that met the bound was found by the clock. Finds one by work alone, so that the answer repeats.
pub fn find_again(group: &Group, seed: u64, stop: &Stop) {
    let bound = group.cost_and_bound().1;
    for round in 0.. {
        if stop.is_due() {
            return;
        }
        let cooling = group.cooling(group.first.clone(), rng(seed, round));
        let effort = &mut stop.work(FIRST_PASS_WORK << round.min(30));
        let found = group.anneal(group.first.clone(), cooling, rng(seed, round), effort, &mut |best| best.cost > bound);
        if found.cost == bound {
            return group.finish_with(found);
        }
    }
}
