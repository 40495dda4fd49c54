//! The cost of an order that someone else chose.

use rustc_hash::FxHashMap;

use super::assignment;
use super::bench::Bench;
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::rules::listed;
use super::setup_groups::Flags;
use super::suite::{Begin, Suite};
use crate::error::{Result, refuse};

/// For choosing the devices of all the tests of a suite.
const CASTING_WORK: usize = 6_000_000;

#[derive(Debug, Clone, Default)]
pub struct Given {
    /// By position.
    pub steps: Vec<Cost>,
    pub setup: Cost,
    pub setup_groups: usize,
}

impl Suite {
    /// Costs all the tests in `order`, with a new setup group wherever the flags conflict.
    pub fn given(&self, order: &[usize]) -> Result<Given> {
        if let Some((test, earlier)) = self.rules.broken_after(order) {
            refuse!("{} must run after {}", self.id(test), self.id(earlier));
        }
        if let Some(cluster) = self.rules.broken_cluster(order) {
            refuse!("the order splits the cluster {}: {}", self.cases[cluster[0]].test.cluster, self.ids(cluster));
        }
        let (mut groups, mut flags) = (vec![Vec::new()], Flags::default());
        for unit in order.chunk_by(|&a, &b| self.rules.unit[a] == self.rules.unit[b]) {
            let wanted = Flags::of(self, unit);
            if !flags.admit(&wanted) {
                groups.push(Vec::new());
                flags = Flags::default();
            }
            flags.add(&wanted);
            groups.last_mut().into_iter().for_each(|group| group.extend(unit));
        }
        let steps =
            groups.iter().enumerate().flat_map(|(index, group)| self.in_order(group, Begin::of_setup_group(index)).0);
        let setup = groups.iter().map(|group| self.setup_cost(group.iter().copied())).sum();
        Ok(Given { steps: steps.collect(), setup, setup_groups: groups.len() })
    }

    /// The listed order of one setup group, mended for clusters and `after`.
    pub fn as_listed(&self, members: &[usize]) -> Vec<usize> {
        let order = self.rules.among(members, true).sorted(&listed(members.len())).unwrap_or_default();
        order.into_iter().map(|index| members[index]).collect()
    }

    /// One setup group run in `order`: the cost of each step, and each closure group with its part of the order.
    pub fn in_order(&self, order: &[usize], begin: Begin) -> (Vec<Cost>, Vec<(Problem, Sequence)>) {
        let place: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
        let mut members = order.to_vec();
        members.sort_unstable();
        let mut costs = vec![0; order.len()];
        let groups = self.closure_groups(&members).into_iter().map(|group| {
            let problem = self.problem(&group, begin);
            let mut own = listed(group.len());
            own.sort_by_key(|&test| place[&group[test]]);
            let sequence = assignment::for_order(&problem, own, CASTING_WORK * group.len() / self.cases.len());
            let (mut bench, mut next) = (Bench::new(&problem), None);
            let assignments_matter_later = problem.assignments_matter_later();
            for &test in &sequence.order {
                let at = place[&group[test]];
                if next.replace(at + 1).is_some_and(|next| next != at) {
                    bench.forget();
                }
                let assignment = if assignments_matter_later {
                    sequence.assignments[test].clone()
                } else {
                    bench.cheapest_assignment(test)
                };
                costs[at] = bench.run(test, &assignment);
            }
            (problem, sequence)
        });
        let groups = groups.collect();
        (costs, groups)
    }
}
