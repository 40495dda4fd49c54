//! What a search gives: setup groups, their closure groups, and for each of those its ties and the one chosen.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::suite::Suite;
use super::technique::Technique;
use super::ties::Narrowed;
use crate::core::model::{Device, Millis, PlacedTest, TestCase};

#[derive(Debug, Clone)]
pub struct Solution {
    pub suite: Arc<Suite>,
    pub technique: Technique,
    pub setup_groups: Vec<SetupGroup>,
    pub listed: Cost,
    pub search_time: Duration,
}

#[derive(Debug, Clone)]
pub struct SetupGroup {
    pub groups: Vec<ClosureGroup>,
}

#[derive(Debug, Clone)]
pub struct ClosureGroup {
    pub problem: Arc<Problem>,
    pub cost: Cost,
    pub bound: Cost,
    /// All the ties, and those that agree with the tester's choices.
    pub ties: Arc<Narrowed>,
    pub narrowed: Arc<Narrowed>,
    pub sequence: Arc<Sequence>,
}

impl Solution {
    /// `groups` are the closure groups of each setup group.
    pub fn new(
        suite: Arc<Suite>,
        technique: Technique,
        groups: Vec<Vec<ClosureGroup>>,
        listed: Cost,
        search_time: Duration,
    ) -> Self {
        let setup_groups = groups.into_iter().map(|groups| SetupGroup { groups }).collect();
        Self { suite, technique, setup_groups, listed, search_time }
    }

    pub fn groups(&self) -> impl Iterator<Item = &ClosureGroup> {
        self.setup_groups.iter().flat_map(|setup_group| &setup_group.groups)
    }

    pub fn cost(&self) -> Cost {
        self.groups().map(|group| group.cost).sum()
    }

    pub fn bound(&self) -> Cost {
        self.groups().map(|group| group.bound).sum()
    }

    pub fn tests(&self) -> impl Iterator<Item = &Arc<TestCase>> {
        self.groups().flat_map(ClosureGroup::tests).map(|test| &self.suite.cases[test].test)
    }

    /// Setup, preparation and the tests' own steps.
    pub fn whole_time(&self) -> Cost {
        self.setup_cost() + self.cost() + self.tests().map(|test| test.duration().0).sum::<Cost>()
    }

    /// Every test, with how long after the start it is done.
    pub fn finishing_times(&self) -> Vec<(Arc<TestCase>, Millis)> {
        let (mut times, mut now) = (Vec::new(), 0);
        for setup_group in &self.setup_groups {
            now += self.suite.setup_cost(setup_group.tests());
            for (test, cost) in
                setup_group.groups.iter().flat_map(|group| group.tests().zip(group.problem.step_costs(&group.sequence)))
            {
                let test = &self.suite.cases[test].test;
                now += cost + test.duration().0;
                times.push((test.clone(), Millis(now)));
            }
        }
        times
    }

    /// Every test in its place.
    pub fn placed(&self) -> Vec<PlacedTest> {
        let groups = self
            .setup_groups
            .iter()
            .enumerate()
            .flat_map(|(index, setup_group)| setup_group.groups.iter().map(move |group| (index, group)));
        let placed = |(closure_group, (setup_group, group)): (usize, (usize, &ClosureGroup))| {
            let step = |&test: &usize| {
                let id = self.suite.id(group.problem.members[test]).to_owned();
                PlacedTest { test: id.into(), setup_group, closure_group, devices: group.devices(&self.suite, test) }
            };
            group.sequence.order.iter().map(step).collect::<Vec<_>>()
        };
        groups.enumerate().flat_map(placed).collect()
    }

    pub fn setup_cost(&self) -> Cost {
        self.setup_groups.iter().map(|setup_group| self.suite.setup_cost(setup_group.tests())).sum()
    }
}

impl SetupGroup {
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(ClosureGroup::tests)
    }
}

impl ClosureGroup {
    pub fn new(problem: Arc<Problem>, cost: Cost, bound: Cost, ties: Arc<Narrowed>) -> Self {
        let sequence = Arc::new(problem.with_best_devices(ties.row(&BigUint::ZERO)));
        debug_assert_eq!(problem.cost(&sequence), cost);
        Self { problem, cost, bound, narrowed: ties.clone(), ties, sequence }
    }

    /// The suite's tests, in the chosen order.
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.sequence.order.iter().map(|&test| self.problem.members[test])
    }

    /// Each device of one of the group's tests, and the number of the bench device that plays it.
    pub fn devices(&self, suite: &Suite, test: usize) -> Vec<(Device, u8)> {
        let cast = |&(role, slot): &(usize, u8)| {
            (
                suite.device(role, slot.into()),
                self.problem.role(role).device(&self.sequence.assignments[test], slot) as u8 + 1,
            )
        };
        suite.cases[self.problem.members[test]].slots.iter().map(cast).collect()
    }

    /// The group with another of the orders that agree with its choices.
    pub fn with_row(&self, row: &BigUint) -> Self {
        Self { sequence: Arc::new(self.problem.with_best_devices(self.narrowed.row(row))), ..self.clone() }
    }

    pub fn with_random_row(&self) -> Self {
        self.with_row(&self.narrowed.random_row(&mut crate::core::random::rng(rand::random(), 0)))
    }

    /// The group under other choices, with the first order that agrees with them; unless none does.
    pub fn narrowed_to(&self, chosen: Vec<Option<usize>>) -> Option<Self> {
        let narrowed = Arc::new(self.ties.with(chosen)?);
        Some(Self { ties: self.ties.clone(), ..Self::new(self.problem.clone(), self.cost, self.bound, narrowed) })
    }
}
