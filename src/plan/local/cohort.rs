//! Several walks that cool side by side. At each temperature the dearer half give way to copies of the cheaper.

use rand::seq::IndexedMutRandom;
use rand::{RngExt, SeedableRng};

use super::anneal::Best;
use super::strand::Strand;
use super::walk::Walk;
use crate::plan::Rng;
use crate::plan::effort::Stop;
use crate::plan::kernel::Kernel;
use crate::plan::problem::Sequence;

const STAGES: usize = 20;
/// From here on the large shape of an order is frozen, and two walks are enough.
const FROZEN: usize = 14;
/// Below this many seconds for each pair of tests, a walk gains more from time than from company.
const SECONDS_A_PAIR: f64 = 3e-5;
const MOST_WALKS: f64 = 6.0;
const STEPS_BETWEEN_WEAVES: usize = 50;

/// Cools one cohort, in all the time left or in a share of it. `report` hears of good orders, and may end it.
pub fn cool(kernel: &Kernel, from: Best, rng: &mut Rng, stop: &Stop, report: &mut dyn FnMut(&Best) -> bool) {
    let walks = stop.time_left().as_secs_f64() / (SECONDS_A_PAIR * (kernel.len() as f64).powi(2));
    // Company favours the broadest valley, which need not be the deepest. So with time to spare, half go alone.
    let most = if walks > 1.5 * MOST_WALKS && !rng.random_bool(1.0 / MOST_WALKS) { 1.0 } else { MOST_WALKS };
    let (stop, mut strands) = (stop.share(1.0 / (walks / most).round().max(1.0)), Strand::all(kernel, rng));
    let mut walk_from = |sequence: Sequence| Walk::new(kernel, sequence, Rng::from_rng(rng));
    let mut first = walk_from(from.sequence.clone());
    let (heat, mut best) = (first.heat().for_time(walks), from.cost);
    let mut living = vec![(0.0, first)];
    living.resize_with(walks.clamp(1.0, most) as usize, || (0.0, walk_from(from.sequence.clone())));
    for stage in 0..STAGES {
        let (stop, count) = (stop.share(1.0 / (STAGES - stage) as f64), living.len());
        let temperature = heat.first * (heat.last / heat.first).powf(stage as f64 / (STAGES - 1) as f64);
        for (index, (mean, walk)) in living.iter_mut().enumerate() {
            let (mut effort, mut steps) = (stop.share(1.0 / (count - index) as f64).all_the_time(), 0usize);
            while effort.spend(walk.step(temperature)) {
                steps += 1;
                if steps.is_multiple_of(STEPS_BETWEEN_WEAVES)
                    && let Some(strand) = strands.choose_mut(&mut walk.rng)
                {
                    let order = strand.good_order(&mut walk.rng, &stop);
                    walk.weave(&order, temperature);
                }
                // Later steps weigh more, since the walk is still settling.
                *mean += 2.0 / (steps + 1) as f64 * (walk.now.cost as f64 - *mean);
                if walk.now.cost < best && steps.is_multiple_of(walk.moves_between_copies()) {
                    best = walk.now.cost;
                    if !report(&walk.here()) {
                        return;
                    }
                }
            }
            if !report(&walk.here()) {
                return;
            }
        }
        living.sort_by(|a, b| a.0.total_cmp(&b.0));
        living.truncate(count.div_ceil(2));
        let copies = if stage < FROZEN { count / 2 } else { usize::from(count == 2) };
        (0..copies).for_each(|index| living.push((0.0, walk_from(living[index].1.now.sequence.clone()))));
    }
}
