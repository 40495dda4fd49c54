//! Narrows a large suite down for a time box. The suite and the time come in; the tests worth weighing go out.

use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::{Begin, Suite};

/// The annealing fills a box of this many tests by itself. A larger one is filled beforehand.
pub const MOST_ADDED_ONE_BY_ONE: usize = 30;
/// The candidates would fill the box this many times over, and are never fewer than this.
const CANDIDATES_A_PLACE: Cost = 3;
const FEWEST_CANDIDATES: usize = 300;
/// The mean preparation is judged by this many tests.
const SAMPLED_TESTS: usize = 100;

/// Both lists are in listed order, hold the musts, and hold all that their tests run after.
pub struct TimeBox {
    /// They about fill the box.
    pub likely: Vec<usize>,
    pub candidates: Vec<usize>,
}

impl TimeBox {
    pub fn of(suite: &Suite, musts: &[usize], room: Cost) -> Self {
        let rules = &suite.rules;
        let sample = suite.problem(&listed(suite.cases.len().min(SAMPLED_TESTS)), Begin::Fresh);
        let preparation = sample.cost(&sample.with_own_devices(listed(sample.len()))) / sample.len() as Cost;
        let time_of = |test: usize| suite.duration(test) + preparation + 1;
        let worth = |test: usize| suite.cases[test].test.priority() / time_of(test) as f64;
        let mut best_first = listed(suite.cases.len());
        best_first.sort_by(|&one, &other| worth(other).total_cmp(&worth(one)));

        let mut time_box = Self { likely: Vec::new(), candidates: Vec::new() };
        let mut is_taken = vec![false; rules.units.len()];
        let mut spent = 0;
        for (rank, &wanted) in musts.iter().chain(&best_first).enumerate() {
            let is_must = rank < musts.len();
            if !is_must && spent / CANDIDATES_A_PLACE > room && time_box.candidates.len() >= FEWEST_CANDIDATES {
                break;
            }
            let first_new = time_box.candidates.len();
            let mut to_take = vec![rules.unit[wanted]];
            while let Some(unit) = to_take.pop() {
                if !std::mem::replace(&mut is_taken[unit], true) {
                    time_box.candidates.extend_from_slice(&rules.units[unit]);
                    to_take.extend(rules.linked_units(unit, &rules.earlier));
                }
            }
            spent += time_box.candidates[first_new..].iter().map(|&test| time_of(test)).sum::<Cost>();
            if is_must || spent <= room {
                time_box.likely.extend_from_slice(&time_box.candidates[first_new..]);
            }
        }
        time_box.likely.sort_unstable();
        time_box.candidates.sort_unstable();
        time_box
    }
}
