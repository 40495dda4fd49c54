//! What a team would spend with no plan: the listed order, cut into equal shares.

use super::lanes;
use super::limits::Limits;
use crate::core::plan::price::Cost;
use crate::core::plan::suite::{Begin, Suite};

impl Suite {
    /// The setup, preparation and waiting of one setup group that runs in `order`.
    pub fn cost_of_setup_group(&self, order: &[usize], begin: Begin) -> Cost {
        let steps = self.steps_in_order(order, begin);
        self.setup_cost(order.iter().copied()) + steps.into_iter().map(|step| step.total()).sum::<Cost>()
    }

    /// Of all testers together.
    pub fn cost_in_equal_shares(&self, testers: usize) -> Cost {
        // With no limits, none can be broken.
        let lanes = lanes::first(self, &Limits::default(), testers).unwrap_or_default();
        lanes.iter().flatten().map(|order| self.cost_on_a_fresh_bench(order)).sum()
    }

    pub fn cost_on_a_fresh_bench(&self, order: &[usize]) -> Cost {
        self.cost_of_setup_group(order, Begin::Fresh)
    }
}
