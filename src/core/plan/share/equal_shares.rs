//! What a team would spend with no plan: the listed order, cut into equal shares.

use super::lanes;
use crate::core::plan::price::Cost;
use crate::core::plan::suite::{Begin, Suite};

impl Suite {
    /// The setup, preparation and waiting of one setup group that runs in `order`.
    pub fn cost_on_a_fresh_bench(&self, order: &[usize]) -> Cost {
        let steps = self.steps_in_order(order, Begin::Fresh);
        self.setup_cost(order.iter().copied()) + steps.into_iter().map(|step| step.total()).sum::<Cost>()
    }

    /// Of all testers together.
    pub fn cost_in_equal_shares(&self, testers: usize) -> Cost {
        lanes::first(self, testers).iter().flatten().map(|order| self.cost_on_a_fresh_bench(order)).sum()
    }
}
