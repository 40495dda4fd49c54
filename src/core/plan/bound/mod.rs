//! Lower bounds. Each is true whenever it is read, and grows with the effort that it is given.

pub mod crossings;
mod gilmore;
mod parts;
pub mod tolls;
mod tree;

use super::kernel::Kernel;
use super::price::Cost;
use crate::core::stop::Effort;
use parts::Parts;
use tolls::Tolls;

pub struct Bound {
    parts: Parts,
    /// Of the cost between neighbours.
    floor: Cost,
    pub tolls: Option<Tolls>,
}

impl Bound {
    pub fn new(kernel: &Kernel) -> Self {
        let neighbours = kernel.neighbours.as_ref();
        Self {
            parts: Parts::new(&kernel.chains),
            floor: neighbours.map_or(0, |them| crossings::of_tracks(&them.problem).into_iter().sum()),
            tolls: neighbours.filter(|them| them.is_tabled()).map(Tolls::new),
        }
    }

    pub fn least(&self, kernel: &Kernel) -> Cost {
        let of_neighbours = self.floor.max(self.tolls.as_ref().map_or(0, |tolls| tolls.least));
        kernel.round_up(kernel.fixed + self.parts.least() + of_neighbours)
    }

    /// Says whether more effort could raise it further. `best` is the cost of a known order.
    pub fn raise(&mut self, kernel: &Kernel, best: Cost, order: &[usize], effort: &mut Effort) -> bool {
        let tolls_go_on = self
            .tolls
            .as_mut()
            .is_some_and(|tolls| tolls.raise(best - kernel.fixed - self.parts.least(), order, effort));
        let enough = best - (self.least(kernel) - self.parts.least());
        self.parts.raise(&kernel.chains, enough, effort) || tolls_go_on
    }
}
