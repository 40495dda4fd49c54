//! Improves one group by one run of annealing, or by successive halving of many.

use rand::SeedableRng;
use rand::seq::IndexedMutRandom;

use super::anneal::Best;
use super::subproblem::Subproblem;
use super::successive_halving::SuccessiveHalving;
use super::walk::Walk;
use crate::core::cooling::Cooling;
use crate::core::plan::kernel::Kernel;
use crate::core::random::Rng;
use crate::core::stop::Stop;

/// Times the cube of the tests: past this many seconds, a longer run finds less than further runs do.
const SECONDS_A_RUN: f64 = 4e-7;
/// A smaller group gets as long a run as one of this size.
const FEWEST_TESTS_TIMED: f64 = 40.0;
/// Times the square of the tests: with fewer seconds, melting loses more than cooling can win back.
const SECONDS_TO_MELT: f64 = 2.5e-6;

/// Takes all the time left, or a share of it. `report` hears of the best so far, and may end the run.
pub fn by_annealing(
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
    let stop = stop.share(1.0 / runs);
    let mut subproblems = Subproblem::all(kernel, rng);
    let reinsert = &mut |walk: &mut Walk, temperature| {
        if let Some(subproblem) = subproblems.choose_mut(&mut walk.rng) {
            let order = subproblem.good_order(&mut walk.rng, &stop);
            walk.reinsert(&order, temperature);
        }
    };
    let mut walk = Walk::new(kernel, from.sequence, Rng::from_rng(rng));
    let whole = walk.cooling();
    let melt = (seconds / (SECONDS_TO_MELT * tests * tests)).min(1.0).sqrt();
    let cooling = Cooling { first: (whole.first * melt).max(whole.last), ..whole };
    let best = if SuccessiveHalving::suits(&walk, &stop) {
        halving.run(walk, cooling, &stop, reinsert, report)
    } else {
        walk.anneal_with(cooling, &mut stop.all_the_time(), reinsert, report)
    };
    report(&best);
}
