//! The listed order, cut into equal shares: what a team would do with no plan, and where the search begins.

use super::Lane;
use super::limits::Limits;
use super::prerequisites::linked_sets;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::{Begin, Suite};
use crate::error::Result;

/// The tests cut into lanes of about equal duration, as listed.
pub(super) fn cut(suite: &Suite, limits: &Limits, testers: usize) -> Result<Vec<Lane>> {
    let all = listed(suite.cases.len());
    let duration = |tests: &[usize]| tests.iter().map(|&test| suite.duration(test) + 1).sum::<Cost>();
    let whole = duration(&all);
    let mut lane_of = vec![0; all.len()];
    let mut so_far = 0;
    for together in linked_sets(suite, &all) {
        let middle = so_far + duration(&together) / 2;
        for &test in &together {
            lane_of[test] = (middle * testers as Cost / (whole + 1)) as usize;
        }
        so_far += duration(&together);
    }
    if !limits.all.is_empty() {
        lane_of = limits.owners(suite, &lane_of, testers, |_, _| true)?;
    }
    let setup_groups = suite.fewest_setup_groups();
    let mut lanes = vec![vec![Vec::new(); setup_groups.len()]; testers];
    for (index, members) in setup_groups.iter().enumerate() {
        for test in suite.as_listed(members) {
            lanes[lane_of[test]][index].push(test);
        }
    }
    Ok(lanes)
}

impl Suite {
    /// The setup, preparation and waiting of one setup group that runs in `order`.
    pub fn cost_of_setup_group(&self, order: &[usize], begin: Begin) -> Cost {
        let steps = self.steps_in_order(order, begin);
        self.setup_cost(order.iter().copied()) + steps.into_iter().map(|step| step.total()).sum::<Cost>()
    }

    /// Of all testers together.
    pub fn cost_in_equal_shares(&self, testers: usize) -> Cost {
        // With no limits, none can be broken.
        let lanes = cut(self, &Limits::default(), testers).unwrap_or_default();
        lanes.iter().flatten().map(|order| self.cost_on_a_fresh_bench(order)).sum()
    }

    pub fn cost_on_a_fresh_bench(&self, order: &[usize]) -> Cost {
        self.cost_of_setup_group(order, Begin::Fresh)
    }
}
