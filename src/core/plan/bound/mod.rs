//! Lower bounds. Each is true whenever it is read, and grows with the effort that it is given.

mod arborescence;
pub mod crossings;
mod gilmore_gomory;
pub mod held_karp;
mod parts;

use super::kernel::Kernel;
use super::price::Cost;
use crate::core::stop::Effort;
use held_karp::HeldKarp;
use parts::Parts;

pub struct Bound {
    parts: Parts,
    /// Of the cost between neighbours.
    floor: Cost,
    pub held_karp: Option<HeldKarp>,
}

impl Bound {
    pub fn new(kernel: &Kernel) -> Self {
        let neighbours = kernel.neighbours.as_ref();
        Self {
            parts: Parts::new(&kernel.chains),
            floor: neighbours.map_or(0, |them| crossings::of_tracks(&them.problem).into_iter().sum()),
            held_karp: neighbours.filter(|them| them.is_tabled()).map(HeldKarp::new),
        }
    }

    pub fn least(&self, kernel: &Kernel) -> Cost {
        let of_neighbours = self.floor.max(self.held_karp.as_ref().map_or(0, |bound| bound.least));
        kernel.round_up(kernel.fixed + self.parts.least() + of_neighbours)
    }

    /// Says whether more effort could raise it further. `best` is the cost of a known order.
    pub fn raise(&mut self, kernel: &Kernel, best: Cost, order: &[usize], effort: &mut Effort) -> bool {
        let multipliers_go_on = self
            .held_karp
            .as_mut()
            .is_some_and(|bound| bound.raise(best - kernel.fixed - self.parts.least(), order, effort));
        let enough = best - (self.least(kernel) - self.parts.least());
        self.parts.raise(&kernel.chains, enough, effort) || multipliers_go_on
    }
}
