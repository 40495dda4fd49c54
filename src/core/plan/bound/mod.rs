//! Lower bounds. Each is true whenever it is read, and grows with the effort that it is given.

mod arborescence;
pub mod crossings;
mod gilmore_gomory;
pub mod held_karp;
mod hungarian;
mod parts;

use super::kernel::Kernel;
use super::price::Cost;
use crate::core::plan::ablation::is_off;
use crate::core::stop::Effort;
use held_karp::HeldKarp;
use hungarian::Hungarian;
use parts::Parts;

/// The assignment relaxation takes cubic time.
const MOST_TESTS_ASSIGNED: usize = 500;
/// Its work at one turn, for each pair of tests, so that it does not hold up the multipliers.
const WORK_TO_ASSIGN_A_PAIR: u64 = 100;

pub struct Bound {
    parts: Parts,
    /// Of the cost between neighbours.
    floor: Cost,
    pub held_karp: Option<HeldKarp>,
    hungarian: Option<Hungarian>,
}

impl Bound {
    pub fn new(kernel: &Kernel) -> Self {
        let neighbours = kernel.neighbours.as_ref();
        Self {
            parts: Parts::new(&kernel.chains),
            floor: neighbours.map_or(0, |them| crossings::of_tracks(&them.problem).into_iter().sum()),
            held_karp: neighbours.filter(|them| them.is_tabled()).map(HeldKarp::new),
            hungarian: (kernel.len() <= MOST_TESTS_ASSIGNED && !is_off("hungarian"))
                .then(|| Hungarian::new(kernel.len() + 1)),
        }
    }

    pub fn least(&self, kernel: &Kernel) -> Cost {
        let by_trees = self.held_karp.as_ref().filter(|_| !is_off("held_karp")).map_or(0, |bound| bound.least);
        let by_assignment = self.hungarian.as_ref().map_or(0, Hungarian::least);
        let of_neighbours = self.floor.max(by_trees).max(by_assignment);
        kernel.round_up(kernel.fixed + self.parts.least() + of_neighbours)
    }

    /// Says whether more effort could raise it further. `best` is the cost of a known order.
    pub fn raise(&mut self, kernel: &Kernel, best: Cost, order: &[usize], effort: &mut Effort) -> bool {
        if let (Some(hungarian), Some(held_karp)) = (&mut self.hungarian, &self.held_karp) {
            effort.lend(WORK_TO_ASSIGN_A_PAIR * (kernel.len() as u64).pow(2), |effort| {
                hungarian.raise(|test, before| held_karp.cost_of_pair(test, before), effort);
            });
        }
        let multipliers_go_on = self
            .held_karp
            .as_mut()
            .is_some_and(|bound| bound.raise(best - kernel.fixed - self.parts.least(), order, effort));
        let enough = best - (self.least(kernel) - self.parts.least());
        self.parts.raise(&kernel.chains, enough, effort) || multipliers_go_on
    }
}
