//! Simulated annealing: the walk, from warm to cold.

use super::walk::Walk;
use crate::core::cooling::Cooling;
use crate::core::plan::price::{Cost, FORBIDDEN};
use crate::core::plan::problem::Sequence;
use crate::core::stop::Effort;

// As shares of the median smallest worsening move. They were set by trials on the synthetic suites of the benchmarks.
const FIRST_TEMPERATURE: f64 = 0.36;
const LAST_TEMPERATURE: f64 = 0.045;
/// Times the share of the entries that are of settings, whose runs freeze early.
const MORE_FOR_SETTINGS: f64 = 0.8;
const SAMPLED_MOVES: usize = 128;
const MOST_WORK_SAMPLING: usize = 3_000_000;
const MOVES_AT_A_TEMPERATURE: usize = 48;
const MOVES_BETWEEN_REPORTS: usize = 100 * MOVES_AT_A_TEMPERATURE;
const MOST_TESTS_ALWAYS_COPIED: usize = 200;

/// The best that a walk has seen.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Best {
    pub cost: Cost,
    pub sequence: Sequence,
}

impl Walk<'_> {
    pub fn here(&self) -> Best {
        Best { sequence: self.now.sequence.clone(), cost: self.now.cost }
    }

    /// Copying a long order at every improvement would cost more than finding them.
    fn moves_between_copies(&self) -> usize {
        let tests = self.now.kernel.len();
        if tests > MOST_TESTS_ALWAYS_COPIED { tests / 2 } else { 1 }
    }

    /// The range in which this problem freezes, judged by how dear its smallest worsening moves are.
    pub fn cooling(&mut self) -> Cooling {
        let mut rises: Vec<Cost> = Vec::new();
        let work_before = self.now.work;
        for _ in 0..SAMPLED_MOVES {
            rises.extend(self.smallest_rise().filter(|&rise| rise < FORBIDDEN / 2));
            if self.now.work - work_before > MOST_WORK_SAMPLING {
                break;
            }
        }
        rises.sort_unstable();
        let typical = rises.get(rises.len() / 2).copied().unwrap_or(self.now.kernel.grain) as f64;
        Cooling {
            first: typical * (FIRST_TEMPERATURE + MORE_FOR_SETTINGS * self.of_settings),
            last: typical * LAST_TEMPERATURE,
        }
    }

    /// Cools geometrically while `effort` lasts. `report` hears of the best so far now and then, and may end the run.
    pub fn anneal(&mut self, cooling: Cooling, effort: &mut Effort, report: &mut dyn FnMut(&Best) -> bool) -> Best {
        self.anneal_with(cooling, effort, &mut |_, _| {}, report)
    }

    /// The same, with a turn for one more move after every few steps.
    pub fn anneal_with(
        &mut self,
        cooling: Cooling,
        effort: &mut Effort,
        also: &mut dyn FnMut(&mut Walk, f64),
        report: &mut dyn FnMut(&Best) -> bool,
    ) -> Best {
        let mut best = self.here();
        let moves_between_copies = self.moves_between_copies();
        let mut moves = 0;
        let mut reported = best.cost;
        while let Some(temperature) = cooling.next(effort) {
            also(self, temperature);
            for _ in 0..MOVES_AT_A_TEMPERATURE {
                let goes_on = effort.spend(self.step(temperature));
                moves += 1;
                if self.now.cost < best.cost && (moves % moves_between_copies == 0 || !goes_on) {
                    best.sequence.order.clone_from(&self.now.sequence.order);
                    best.sequence.assignments.clone_from(&self.now.sequence.assignments);
                    best.cost = self.now.cost;
                }
                if !goes_on {
                    break;
                }
            }
            if (best.cost < reported || moves % MOVES_BETWEEN_REPORTS == 0) && !report(&best) {
                break;
            }
            reported = best.cost;
        }
        debug_assert_eq!(best.cost, self.now.kernel.cost(&best.sequence));
        best
    }
}
