//! Gives some of one tester's tests to another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::prerequisites::with_prerequisites;
use crate::core::plan::solution::Solution;
use crate::core::plan::suite::Suite;
use crate::error::{Result, refuse};

pub struct Transfer {
    pub source: Solution,
    /// The tests that it has gained stand last, at `arrivals`.
    pub target: Solution,
    pub arrivals: Vec<usize>,
}

impl Suite {
    /// `source` and `target` are lanes of this suite, and `positions` are in `source`.
    pub fn transfer(
        &self,
        source: &Solution,
        positions: &[usize],
        target: &Solution,
        may_repeat: bool,
    ) -> Result<Transfer> {
        let index: FxHashMap<&str, usize> = (0..self.cases.len()).map(|test| (self.id(test), test)).collect();
        let order_of = |lane: &Solution| -> Vec<usize> { lane.tests().map(|test| index[test.id.as_str()]).collect() };
        let source_order = order_of(source);
        let mut target_order = order_of(target);
        let mut is_moved = vec![false; self.cases.len()];
        for &position in positions {
            is_moved[source_order[position]] = true;
        }
        let (moved, others): (Vec<usize>, Vec<usize>) = source_order.iter().partition(|&&test| is_moved[test]);
        if let Some(&test) = moved.iter().find(|&&test| self.rules.cluster_of(test).iter().any(|&mate| !is_moved[mate]))
        {
            refuse!("the cluster {} stays with one tester", self.cases[test].test.cluster);
        }
        let staying = with_prerequisites(self, &others);
        let mut travelling = with_prerequisites(self, &moved);
        travelling.retain(|test| !target_order.contains(test));
        let in_both: Vec<usize> =
            travelling.iter().copied().filter(|test| staying.binary_search(test).is_ok()).collect();
        if !may_repeat && !in_both.is_empty() {
            refuse!("both testers would have to run {}", self.ids(&in_both));
        }
        let first_arrival = target_order.len();
        target_order.extend(source_order.iter().filter(|test| travelling.binary_search(test).is_ok()));
        let kept: Vec<usize> = source_order.into_iter().filter(|test| staying.binary_search(test).is_ok()).collect();
        Ok(Transfer {
            source: self.lane_in(&kept)?,
            target: self.lane_in(&target_order)?,
            arrivals: (first_arrival..target_order.len()).collect(),
        })
    }

    fn lane_in(&self, order: &[usize]) -> Result<Solution> {
        let mut members = order.to_vec();
        members.sort_unstable();
        let own = self.only(&members);
        let order: Vec<usize> = order.iter().filter_map(|test| members.binary_search(test).ok()).collect();
        let orders = own.cut_into_setup_groups(&order)?;
        Ok(Solution::new(Arc::new(own), Default::default(), Vec::new(), 0, Default::default()).rearranged(&orders))
    }
}
