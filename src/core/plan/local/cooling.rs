//! Improves one group with all the moves. An order comes in; better ones are reported as they are found.
//!
//! First comes one run of annealing, or successive halving of many. Then the order that it found is perturbed.

use rand::SeedableRng;
use rand::seq::IndexedMutRandom;

use super::anneal::{Best, Temperatures};
use super::perturbation::Perturbations;
use super::subproblem::Subproblem;
use super::successive_halving::SuccessiveHalving;
use super::walk::Walk;
use crate::core::plan::kernel::Kernel;
use crate::core::random::Rng;
use crate::core::stop::Stop;

/// Times the cube of the tests: past this many seconds, a longer run finds less than perturbations and further runs do.
const SECONDS_A_RUN: f64 = 4e-7;
/// Perturbations go on for this many times as long as the run.
const PERTURBATIONS_A_RUN: f64 = 5.0;
/// Times the square of the tests: with fewer seconds, melting loses more than cooling can win back.
const SECONDS_TO_MELT: f64 = 2.5e-6;
/// A perturbed order is annealed between these multiples of a whole run's temperatures, which trials found best.
const SETTLING_FIRST: f64 = 0.45;
const SETTLING_LAST: f64 = 1.5;
/// A smaller group gets as long a run as one of this size.
const FEWEST_TESTS_TIMED: f64 = 40.0;
const WORK_A_TEST_TO_SETTLE: u64 = 12_000;

/// Takes all the time left, or a share of it. `report` hears of the best so far, and may end the run.
pub fn cool(
    kernel: &Kernel,
    from: Best,
    halving: &SuccessiveHalving,
    rng: &mut Rng,
    stop: &Stop,
    report: &mut dyn FnMut(&Best) -> bool,
) {
    let tests = kernel.len() as f64;
    let seconds = stop.time_left().as_secs_f64();
    let runs = (seconds / (SECONDS_A_RUN * tests.max(FEWEST_TESTS_TIMED).powi(3))).floor().max(1.0);
    let first = stop.share(1.0 / runs);
    let mut subproblems = Subproblem::all(kernel, rng);
    let stop = stop.share(1.0 / (runs / (1.0 + PERTURBATIONS_A_RUN)).floor().max(1.0));
    let reinsert = &mut |walk: &mut Walk, temperature| {
        if let Some(subproblem) = subproblems.choose_mut(&mut walk.rng) {
            let order = subproblem.good_order(&mut walk.rng, &stop);
            walk.reinsert(&order, temperature);
        }
    };
    let mut walk = Walk::new(kernel, from.sequence, Rng::from_rng(rng));
    let temperatures = walk.temperatures();
    let melt = (seconds / (SECONDS_TO_MELT * tests * tests)).min(1.0).sqrt();
    let whole = Temperatures { first: (temperatures.first * melt).max(temperatures.last), ..temperatures };
    let mut kept = if SuccessiveHalving::suits(&walk, &first) {
        halving.run(walk, whole, &first, reinsert, report)
    } else {
        walk.anneal_with(whole, &mut first.all_the_time(), reinsert, report)
    };
    let Some(perturbations) = report(&kept).then(|| Perturbations::of(kernel)).flatten() else { return };
    let settling = Temperatures { first: temperatures.first * SETTLING_FIRST, last: temperatures.last * SETTLING_LAST };
    while !stop.is_due() {
        let mut walk = Walk::new(kernel, kept.sequence.clone(), Rng::from_rng(rng));
        perturbations.perturb(&mut walk, temperatures.last);
        let effort = &mut stop.work(WORK_A_TEST_TO_SETTLE * kernel.len() as u64);
        let found = walk.anneal_with(settling, effort, reinsert, &mut |_| true);
        if !report(&found) {
            return;
        }
        if found.cost - kept.cost <= walk.slack(temperatures.first) {
            kept = found;
        }
    }
}
