//! One run of annealing with all three moves, as long as suits the group.

use rand::SeedableRng;
use rand::seq::IndexedMutRandom;

use super::anneal::{Best, Heat};
use super::strand::Strand;
use super::walk::Walk;
use crate::plan::Rng;
use crate::plan::effort::Stop;
use crate::plan::kernel::Kernel;

/// Past this many seconds for each pair of tests, several runs find more than one longer one.
const SECONDS_A_PAIR: f64 = 2.5e-5;

/// Takes all the time left, or a share of it. `report` hears of the best so far, and may end the run.
pub fn cool(kernel: &Kernel, from: Best, rng: &mut Rng, stop: &Stop, report: &mut dyn FnMut(&Best) -> bool) {
    let runs = stop.time_left().as_secs_f64() / (SECONDS_A_PAIR * (kernel.len() as f64).powi(2));
    let (stop, mut strands) = (stop.share(1.0 / runs.floor().max(1.0)), Strand::all(kernel, rng));
    let mut walk = Walk::new(kernel, from.sequence, Rng::from_rng(rng));
    let heat = walk.heat();
    // With time for only a small share of one run, melting loses more than cooling can win back.
    let heat = Heat { first: (heat.first * (10.0 * runs).min(1.0).sqrt()).max(heat.last), ..heat };
    let weave = &mut |walk: &mut Walk, temperature| {
        if let Some(strand) = strands.choose_mut(&mut walk.rng) {
            let order = strand.good_order(&mut walk.rng, &stop);
            walk.weave(&order, temperature);
        }
    };
    let best = walk.anneal_with(heat, &mut stop.all_the_time(), weave, report);
    report(&best);
}
