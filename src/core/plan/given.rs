//! The cost of an order that someone else chose.

use rustc_hash::FxHashMap;

use super::assignment;
use super::bench::{Bench, StepCost};
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::rules::listed;
use super::setup_groups::Flags;
use super::suite::{Begin, Suite};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Default)]
pub struct Given {
    /// By position.
    pub steps: Vec<StepCost>,
    pub setup: Cost,
    pub setup_groups: usize,
}

impl Suite {
    /// Costs all the tests in `order`, with a new setup group wherever the flags conflict.
    pub fn given(&self, order: &[usize]) -> Result<Given> {
        let groups = self.cut_into_setup_groups(order)?;
        let mut given = Given { setup_groups: groups.len(), ..Given::default() };
        for (index, group) in groups.iter().enumerate() {
            given.steps.extend(self.steps_in_order(group, Begin::of_setup_group(index)));
            given.setup += self.setup_cost(group.iter().copied());
        }
        Ok(given)
    }

    /// Refuses an order that breaks a rule.
    pub fn cut_into_setup_groups(&self, order: &[usize]) -> Result<Vec<Vec<usize>>> {
        self.cut_further(order, &vec![0; self.cases.len()])
    }

    /// The same, with a cut also wherever the number in `part_of`, by test, changes.
    pub fn cut_further(&self, order: &[usize], part_of: &[usize]) -> Result<Vec<Vec<usize>>> {
        if let Some((test, earlier)) = self.rules.broken_after(order) {
            refuse!("{} must run after {}", self.id(test), self.id(earlier));
        }
        if let Some(cluster) = self.rules.broken_cluster(order) {
            refuse!("the order splits the cluster {}: {}", self.cases[cluster[0]].test.cluster, self.ids(cluster));
        }
        let mut groups: Vec<Vec<usize>> = vec![Vec::new()];
        let mut group_of = vec![0; self.cases.len()];
        let mut flags = Flags::default();
        for unit in order.chunk_by(|&one, &other| self.rules.unit[one] == self.rules.unit[other]) {
            let wanted = Flags::of(self, unit);
            let begins_a_part = groups[groups.len() - 1].last().is_some_and(|&last| part_of[last] != part_of[unit[0]]);
            if begins_a_part || !flags.admit(&wanted) {
                groups.push(Vec::new());
                flags = Flags::default();
            }
            flags.add(&wanted);
            let last = groups.len() - 1;
            for &test in unit {
                groups[last].push(test);
                group_of[test] = last;
            }
        }
        for wait in &self.waits.all {
            if let Some(awaited) = wait.after.filter(|&awaited| group_of[awaited] != group_of[wait.test]) {
                refuse!(
                    "{} waits for {}, and the order changes a flag between them",
                    self.id(wait.test),
                    self.id(awaited)
                );
            }
        }
        Ok(groups)
    }

    /// The listed order of one setup group, mended for clusters and `after`.
    pub fn as_listed(&self, members: &[usize]) -> Vec<usize> {
        let order = self.rules.among(members, true).sorted(&listed(members.len())).unwrap_or_default();
        order.into_iter().map(|index| members[index]).collect()
    }

    /// The closure groups of one setup group, each with its part of `order`.
    pub fn groups_in_order(&self, order: &[usize], begin: Begin) -> Vec<(Problem, Sequence)> {
        let position_of: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
        let mut members = order.to_vec();
        members.sort_unstable();
        let mut groups = Vec::new();
        for group in self.closure_groups(&members) {
            let problem = self.problem(&group, begin);
            let mut own_order = listed(group.len());
            own_order.sort_by_key(|&member| position_of[&group[member]]);
            let work = self.work_to_assign_devices * group.len();
            let sequence = assignment::for_order(&problem, own_order, work);
            groups.push((problem, sequence));
        }
        groups
    }

    /// The steps of one setup group that runs in `order`.
    pub fn steps_in_order(&self, order: &[usize], begin: Begin) -> Vec<StepCost> {
        steps_among(order, self.groups_in_order(order, begin).iter().map(|(problem, sequence)| (problem, sequence)))
    }
}

/// The steps of `order`, which has the tests of each of `groups` in that group's sequence.
pub fn steps_among<'a>(order: &[usize], groups: impl Iterator<Item = (&'a Problem, &'a Sequence)>) -> Vec<StepCost> {
    let position_of: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let mut steps = vec![StepCost::default(); order.len()];
    for (problem, sequence) in groups {
        let positions: Vec<usize> =
            sequence.order.iter().map(|&member| position_of[&problem.members[member]]).collect();
        let is_interrupted = positions.windows(2).any(|pair| pair[1] != pair[0] + 1);
        let own_steps =
            if is_interrupted { steps_with_gaps(problem, sequence, &positions) } else { problem.steps(sequence) };
        for (position, step) in positions.into_iter().zip(own_steps) {
            steps[position] = step;
        }
    }
    steps
}

/// A test of another group in between wipes what is not kept. A group with waits has no other beside it.
fn steps_with_gaps(problem: &Problem, sequence: &Sequence, positions: &[usize]) -> Vec<StepCost> {
    let mut bench = Bench::new(problem);
    let keeps_assignments = problem.assignments_matter_later();
    let mut steps = Vec::new();
    for (index, &test) in sequence.order.iter().enumerate() {
        if index > 0 && positions[index] != positions[index - 1] + 1 {
            bench.forget();
        }
        let assignment =
            if keeps_assignments { sequence.assignments[test].clone() } else { bench.cheapest_assignment(test) };
        steps.push(StepCost { preparation: bench.run(test, &assignment), waiting: 0 });
    }
    steps
}
