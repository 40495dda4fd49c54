//! Successive halving on the evaluator: many short annealings, of which the best are warmed and cooled again.
//!
//! Which settings run together freezes early and by luck, so this finds more than a few long runs do.

use rand::SeedableRng;

use super::annealing;
use crate::core::cooling::Cooling;
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::Best;
use crate::core::random::Rng;
use crate::core::stop::Stop;

// These were set by trials on synthetic suites of 40 to 300 tests.
/// Times the square of the tests: the seconds that a halving takes for each entrant.
const SECONDS_AN_ENTRANT: f64 = 1.8e-5;
const FEWEST_ENTRANTS: f64 = 3.0;
const MOST_ENTRANTS: f64 = 54.0;
const SHARE_OF_THE_FIRST_ROUND: f64 = 0.35;
const LATER_ROUNDS: usize = 3;
const ONE_IN_GOES_ON: usize = 3;
/// The last entrants run several times a round, once for so many that began. Shorter runs would be too hasty.
const ENTRANTS_A_RUN: usize = 6;
const MOST_RUNS_OF_THE_WINNER: usize = 3;
/// As a share of the first temperature: enough to melt a flaw, and too little to melt the whole.
const WARMED_TO: f64 = 0.55;

fn affordable_entrants(group: &Group, stop: &Stop) -> f64 {
    stop.time_left().as_secs_f64() / (SECONDS_AN_ENTRANT * (group.len() as f64).powi(2))
}

pub fn suits(group: &Group, stop: &Stop) -> bool {
    affordable_entrants(group, stop) >= FEWEST_ENTRANTS
}

/// Takes all the time left, unless an order meets the bound.
pub fn run(group: &Group, rng: &mut Rng, stop: &Stop) {
    let affordable = affordable_entrants(group, stop).max(FEWEST_ENTRANTS);
    let halvings = (affordable / MOST_ENTRANTS).ceil();
    for left in (1..=halvings as usize).rev() {
        if stop.is_due() || group.gap() == 0 {
            return;
        }
        halve(group, (affordable / halvings) as usize, rng, &stop.share(1.0 / left as f64));
    }
}

fn halve(group: &Group, count: usize, rng: &mut Rng, stop: &Stop) {
    let whole = annealing::cooling(&group.problem);
    // From the best order so far, a run that found nothing better would give that order back.
    let first = Best { cost: group.problem.cost(&group.first), sequence: group.first.clone() };
    let mut entrants = vec![first; count];
    run_round(group, &mut entrants, count, whole, rng, &stop.share(SHARE_OF_THE_FIRST_ROUND));
    let warm = Cooling { first: WARMED_TO * whole.first, ..whole };
    for left in (1..=LATER_ROUNDS).rev() {
        entrants.sort();
        entrants.truncate(entrants.len().div_ceil(ONE_IN_GOES_ON));
        let runs = entrants.len().max((count / ENTRANTS_A_RUN).min(MOST_RUNS_OF_THE_WINNER));
        run_round(group, &mut entrants, runs, warm, rng, &stop.share(1.0 / left as f64));
    }
}

fn run_round(group: &Group, entrants: &mut [Best], runs: usize, cooling: Cooling, rng: &mut Rng, stop: &Stop) {
    for run in 0..runs {
        if stop.is_due() || group.gap() == 0 {
            return;
        }
        let entrant = &mut entrants[run % entrants.len()];
        *entrant = anneal(group, entrant.clone(), cooling, rng, &stop.share(1.0 / (runs - run) as f64));
    }
}

/// One run that takes all the time left, and offers what it finds to the group.
pub fn anneal(group: &Group, from: Best, cooling: Cooling, rng: &mut Rng, stop: &Stop) -> Best {
    let report = &mut |best: &Best| {
        group.offer(best);
        group.gap() > 0
    };
    let best = group.anneal(from.sequence, cooling, Rng::from_rng(rng), &mut stop.all_the_time(), report);
    group.offer(&best);
    best
}
