//! Proves where it can, and otherwise gives the best found.
//!
//! An opening, paced by work, settles the easy groups. The push, paced by the clock, has one thread bound and prove
//! while the others improve. A search ends early only with orders that do not depend on how those threads ran.

use rayon::prelude::*;

use crate::core::plan::group::{Group, MOST_SITUATIONS};
use crate::core::plan::local::anneal::{Best, Temperatures};
use crate::core::plan::local::cooling;
use crate::core::plan::local::map::Map;
use crate::core::plan::local::tours::breed;
use crate::core::plan::local::walk::Walk;
use crate::core::plan::price::Cost;
use crate::core::random::{Rng, rng};
use crate::core::stop::{Cancel, Effort, Stop};

const OPENING_WORK: u64 = 3_000_000;
const FIRST_POPULATION: usize = 8;
/// The share of its time that the first thread gives to bounds and proofs that do not look promising.
const TRIAL: f64 = 0.2;

pub fn search(groups: &[&Group], seed: u64, stop: &Stop) {
    open(groups, seed, stop);
    let groups: Vec<&Group> = groups.iter().copied().filter(|group| !group.is_done()).collect();
    if groups.is_empty() {
        return;
    }
    let (groups, all_done) = (&groups[..], &Cancel::default());
    let stop = &stop.clone().or(all_done);
    let lane = move |index: u64| {
        let mut rng = rng(seed, 100 + index);
        if index == 0 {
            prove(groups, stop);
        }
        improve_by_gap(groups, index, &mut rng, stop);
        if index == 0 {
            prove(groups, stop);
            groups.iter().filter(|group| !group.is_done()).for_each(|group| find_again(group, seed, stop));
            all_done.cancel();
        }
    };
    // Not the pool's threads: with only one, the first lane would use up the time.
    std::thread::scope(|scope| {
        (1..rayon::current_num_threads().max(2) as u64).for_each(|index| drop(scope.spawn(move || lane(index))));
        lane(0);
    });
}

/// A quick order and bound for every group, and a proof for the small ones.
pub fn open(groups: &[&Group], seed: u64, stop: &Stop) {
    groups.par_iter().for_each(|group| {
        let tests = group.len() as u64;
        group.raise_bound(&mut stop.work(0));
        let work = (2_000 * tests * tests).min(OPENING_WORK.max(3_000 * tests));
        let cold = |temperatures: Temperatures| {
            if tests > 200 { Temperatures { first: temperatures.last, ..temperatures } } else { temperatures }
        };
        anneal(group, group.best(), cold, rng(seed, 0), &mut stop.share(0.5).work(work));
        group.raise_bound(&mut stop.share(0.2).work(work.min(OPENING_WORK)));
        if tests <= 16 {
            group.prove(MOST_SITUATIONS, &mut stop.work(OPENING_WORK));
        }
        if group.gap() == 0 && !group.can_be_proved() && !group.is_done() {
            group.finish_with(group.best());
        }
    });
}

fn anneal(
    group: &Group,
    from: Best,
    temperatures: impl FnOnce(Temperatures) -> Temperatures,
    rng: Rng,
    effort: &mut Effort,
) {
    if group.gap() > 0 {
        let mut walk = Walk::new(group.kernel(), from.sequence, rng);
        let temperatures = temperatures(walk.temperatures());
        let report = &mut |best: &Best| {
            group.offer(best);
            group.gap() > 0
        };
        group.offer(&walk.anneal(temperatures, effort, report));
    }
}

/// Raises bounds and proves, in turns of growing length, for as long as that promises more than improving would.
fn prove(groups: &[&Group], stop: &Stop) {
    let first_gaps: Vec<Cost> = groups.iter().map(|group| group.gap()).collect();
    let (trial, mut work) = (stop.share(TRIAL), OPENING_WORK);
    let mut can_be_raised = vec![true; groups.len()];
    loop {
        let provable = groups.iter().filter(|group| group.can_be_proved()).count();
        let mut is_busy = false;
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| !group.is_done()) {
            let (cost, bound) = group.cost_and_bound();
            let is_close = group.len() <= 50 && 8 * (cost - bound) <= cost;
            let is_promising = group.len() <= 32 || is_close || group.gap() <= first_gaps[index] / 3;
            let stop = if is_promising && group.can_be_proved() { stop } else { &trial };
            if can_be_raised[index] && !stop.is_due() {
                can_be_raised[index] = group.raise_bound(&mut stop.work(work / if group.len() <= 45 { 4 } else { 1 }));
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
fn improve_by_gap(groups: &[&Group], lane: u64, rng: &mut Rng, stop: &Stop) {
    while !stop.is_due() && groups.iter().any(|group| group.gap() > 0) {
        let mut gaps: Vec<(Cost, &Group)> =
            groups.iter().map(|&group| (group.gap(), group)).filter(|&(gap, _)| gap > 0).collect();
        // Lanes begin at opposite ends, so that they seldom work on the same group at once.
        gaps.sort_by_key(|&(gap, _)| if lane.is_multiple_of(2) { -gap } else { gap });
        let mut gaps_left: Cost = gaps.iter().map(|(gap, _)| gap).sum();
        for (gap, group) in gaps {
            improve(group, rng, &stop.share(gap as f64 / gaps_left as f64));
            gaps_left -= gap;
        }
    }
}

fn improve(group: &Group, rng: &mut Rng, stop: &Stop) {
    let (kernel, mut population) = (group.kernel(), FIRST_POPULATION);
    let report = &mut |best: &Best| {
        group.offer(best);
        group.gap() > 0
    };
    // The tolls tell which arcs are worth trying.
    let mut has_tours = Map::suits(kernel);
    if has_tours {
        group.raise_bound(&mut stop.share(0.15).all_the_time());
    }
    // Breeding knows little of clusters, so with them it has only part of the time.
    let breeding = stop.share(if kernel.chains.rules.has_clusters() { 0.6 } else { 1.0 });
    while !stop.is_due() && group.gap() > 0 {
        has_tours &= !breeding.is_due();
        let Some(map) = has_tours.then(|| Map::of(kernel, &group.rises()?, rng)).flatten() else {
            cooling::cool(kernel, group.best(), &group.race, rng, stop, report);
            continue;
        };
        breed(&map, population, &group.best().sequence.order, rng, &mut breeding.all_the_time(), &mut |order| {
            let sequence = kernel.chains.with_own_devices(order);
            !kernel.chains.rules.allow(&sequence.order) || report(&Best { cost: kernel.cost(&sequence), sequence })
        });
        population = (population * 4 / 3).min(300);
    }
}

/// The order that met the bound was found by the clock. Finds one by work alone, so that the answer repeats.
fn find_again(group: &Group, seed: u64, stop: &Stop) {
    for round in 0.. {
        if stop.is_due() {
            return;
        }
        let (mut walk, bound) =
            (Walk::new(group.kernel(), group.first.clone(), rng(seed, round)), group.cost_and_bound().1);
        let temperatures = walk.temperatures();
        let found =
            walk.anneal(temperatures, &mut stop.work(OPENING_WORK << round.min(30)), &mut |best| best.cost > bound);
        if found.cost == bound {
            return group.finish_with(found);
        }
    }
}
