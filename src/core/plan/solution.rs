//! What a search gives: setup groups, each with its whole order and its closure groups, and those with their ties.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::given::steps_among;
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::suite::{Begin, Suite};
use super::technique::Technique;
use super::ties::{Narrowed, Ties};
use super::whole_order::{count_jumps, interleave};
use crate::core::model::{Device, Millis, Model, PlacedTest, TestCase};

#[derive(Debug, Clone)]
pub struct Solution {
    pub suite: Arc<Suite>,
    pub technique: Technique,
    pub setup_groups: Vec<SetupGroup>,
    /// The cost of the same setup groups, each in listed order.
    pub listed: Cost,
    pub search_time: Duration,
    /// The search ended before its limit with something unproved or uncounted, since more work gained nothing.
    pub stopped_gaining: bool,
}

#[derive(Debug, Clone)]
pub struct SetupGroup {
    pub groups: Vec<ClosureGroup>,
    /// What the tester follows. The closure groups may interleave in it.
    pub steps: Vec<WholeStep>,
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

/// One position of the whole order.
#[derive(Debug, Clone, Copy, Default)]
pub struct WholeStep {
    /// Its index in the suite.
    pub test: usize,
    /// Its closure group within the setup group, and its index in that group's problem.
    pub group: usize,
    pub member: usize,
    pub preparation: Cost,
    pub waiting: Cost,
}

impl WholeStep {
    pub fn cost(&self) -> Cost {
        self.preparation + self.waiting
    }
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
        let mut setup_groups = Vec::new();
        for groups in groups {
            let order = interleave(&suite, &groups);
            setup_groups.push(SetupGroup::new(groups, &order));
        }
        Self { suite, technique, setup_groups, listed, search_time, stopped_gaining: false }
    }

    /// The same tests in `orders`, one for each setup group. A setup group that keeps its tests keeps its bounds, and
    /// its tests keep their devices.
    pub fn rearranged(&self, orders: &[Vec<usize>]) -> Self {
        let mut old_by_members: FxHashMap<Vec<usize>, (usize, &SetupGroup)> = FxHashMap::default();
        for (index, old) in self.setup_groups.iter().enumerate() {
            old_by_members.insert(sorted(old.tests()), (index, old));
        }
        let mut setup_groups = Vec::new();
        let mut is_same_split = true;
        for (index, order) in orders.iter().filter(|order| !order.is_empty()).enumerate() {
            let has_same_start = |old_index: usize| self.suite.start.is_empty() || (old_index == 0) == (index == 0);
            match old_by_members.get(&sorted(order.iter().copied())) {
                Some(&(old_index, old)) if has_same_start(old_index) => setup_groups.push(old.rearranged(order)),
                _ => {
                    is_same_split = false;
                    setup_groups.push(SetupGroup::of_order(&self.suite, order, Begin::of_setup_group(index)));
                }
            }
        }
        let mut solution = Self { suite: self.suite.clone(), setup_groups, ..*self };
        if !is_same_split {
            solution.listed = solution.setup_groups_as_listed().iter().map(SetupGroup::cost).sum();
        }
        solution
    }

    /// The same setup groups, each in listed order.
    pub fn setup_groups_as_listed(&self) -> Vec<SetupGroup> {
        let mut listed = Vec::new();
        for (index, setup_group) in self.setup_groups.iter().enumerate() {
            let order = self.suite.as_listed(&sorted(setup_group.tests()));
            listed.push(SetupGroup::of_order(&self.suite, &order, Begin::of_setup_group(index)));
        }
        listed
    }

    /// The same order on the same devices, costed with state as the guide is. It has no bounds and no ties.
    pub fn with_state(&self) -> Self {
        let suite = Arc::new(Suite { model: Model::Stateful, ..Suite::clone(&self.suite) });
        let mut setup_groups = Vec::new();
        for (index, setup_group) in self.setup_groups.iter().enumerate() {
            let mut groups = Vec::new();
            for group in &setup_group.groups {
                let problem = suite.problem(&group.problem.members, Begin::of_setup_group(index));
                let cost = problem.cost(&group.sequence);
                groups.push(ClosureGroup::without_ties(Arc::new(problem), group.sequence.clone(), cost, 0));
            }
            setup_groups.push(SetupGroup::new(groups, &setup_group.tests().collect::<Vec<_>>()));
        }
        Self { suite, setup_groups, ..*self }
    }

    /// With another sequence for one closure group. Its tests take each other's positions where that does no harm.
    pub fn with_group(&self, setup_group: usize, index: usize, group: ClosureGroup) -> Self {
        let old = &self.setup_groups[setup_group];
        let mut in_place: Vec<usize> = old.tests().collect();
        let positions = (0..old.steps.len()).filter(|&position| old.steps[position].group == index);
        for (position, test) in positions.zip(group.tests()) {
            in_place[position] = test;
        }
        let mut groups = old.groups.clone();
        groups[index] = group;
        let interleaved = interleave(&self.suite, &groups);
        let mut best = SetupGroup::new(groups.clone(), &interleaved);
        if self.suite.rules.broken_cluster(&in_place).is_none() && count_jumps(&in_place) <= count_jumps(&interleaved) {
            let kept = SetupGroup::new(groups, &in_place);
            if kept.cost() == best.cost() {
                best = kept;
            }
        }
        let mut solution = self.clone();
        solution.setup_groups[setup_group] = best;
        solution
    }

    pub fn groups(&self) -> impl Iterator<Item = &ClosureGroup> {
        self.setup_groups.iter().flat_map(|setup_group| &setup_group.groups)
    }

    /// The whole order.
    pub fn steps(&self) -> impl Iterator<Item = &WholeStep> {
        self.setup_groups.iter().flat_map(|setup_group| &setup_group.steps)
    }

    /// The whole order, as indices into the suite.
    pub fn order(&self) -> Vec<usize> {
        self.steps().map(|step| step.test).collect()
    }

    /// The whole order of each setup group.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        self.setup_groups.iter().map(|setup_group| setup_group.tests().collect()).collect()
    }

    pub fn tests(&self) -> impl Iterator<Item = &Arc<TestCase>> {
        self.steps().map(|step| &self.suite.cases[step.test].test)
    }

    /// Preparation and waiting.
    pub fn cost(&self) -> Cost {
        self.groups().map(|group| group.cost).sum()
    }

    pub fn bound(&self) -> Cost {
        self.groups().map(|group| group.bound).sum()
    }

    pub fn waiting(&self) -> Cost {
        self.steps().map(|step| step.waiting).sum()
    }

    pub fn jumps(&self) -> usize {
        count_jumps(&self.order())
    }

    pub fn setup_cost(&self) -> Cost {
        self.setup_groups.iter().map(|setup_group| self.suite.setup_cost(setup_group.tests())).sum()
    }

    /// Setup, preparation, waiting and the tests' own steps.
    pub fn whole_time(&self) -> Cost {
        self.setup_cost() + self.cost() + self.tests().map(|test| test.duration().0).sum::<Cost>()
    }

    /// Every test, with how long after the start it is done.
    pub fn finishing_times(&self) -> Vec<(Arc<TestCase>, Millis)> {
        let mut times = Vec::new();
        let mut now = 0;
        for setup_group in &self.setup_groups {
            now += self.suite.setup_cost(setup_group.tests());
            for step in &setup_group.steps {
                let test = &self.suite.cases[step.test].test;
                now += step.cost() + test.duration().0;
                times.push((test.clone(), Millis(now)));
            }
        }
        times
    }

    /// Every test in its place.
    pub fn placed(&self) -> Vec<PlacedTest> {
        let mut placed = Vec::new();
        let mut groups_before = 0;
        for (index, setup_group) in self.setup_groups.iter().enumerate() {
            for step in &setup_group.steps {
                placed.push(PlacedTest {
                    test: self.suite.id(step.test).into(),
                    setup_group: index,
                    closure_group: groups_before + step.group,
                    devices: setup_group.groups[step.group].devices(&self.suite, step.member),
                });
            }
            groups_before += setup_group.groups.len();
        }
        placed
    }
}

fn sorted(tests: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut tests: Vec<usize> = tests.collect();
    tests.sort_unstable();
    tests
}

impl SetupGroup {
    /// `order` has the tests of each of `groups` in that group's sequence.
    fn new(mut groups: Vec<ClosureGroup>, order: &[usize]) -> Self {
        let costs = steps_among(order, groups.iter().map(|group| (&*group.problem, &*group.sequence)));
        let mut place_of: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
        for (index, group) in groups.iter().enumerate() {
            place_of.extend(group.problem.members.iter().enumerate().map(|(member, &test)| (test, (index, member))));
        }
        let mut steps = Vec::with_capacity(order.len());
        let mut group_costs = vec![0; groups.len()];
        for (&test, cost) in order.iter().zip(costs) {
            let (group, member) = place_of[&test];
            group_costs[group] += cost.total();
            steps.push(WholeStep { test, group, member, preparation: cost.preparation, waiting: cost.waiting });
        }
        for (group, cost) in groups.iter_mut().zip(group_costs).filter(|(group, cost)| group.cost != *cost) {
            // A stranger in between can wipe a stateless bench for nothing, which the bound does not foresee.
            let bound = if cost < group.bound { 0 } else { group.bound };
            *group = ClosureGroup::without_ties(group.problem.clone(), group.sequence.clone(), cost, bound);
        }
        Self { groups, steps }
    }

    /// With no bounds and no ties.
    pub(super) fn of_order(suite: &Suite, order: &[usize], begin: Begin) -> Self {
        let mut groups = Vec::new();
        for (problem, sequence) in suite.groups_in_order(order, begin) {
            let cost = problem.cost(&sequence);
            groups.push(ClosureGroup::without_ties(Arc::new(problem), Arc::new(sequence), cost, 0));
        }
        Self::new(groups, order)
    }

    fn rearranged(&self, order: &[usize]) -> Self {
        let step_of: FxHashMap<usize, &WholeStep> = self.steps.iter().map(|step| (step.test, step)).collect();
        let mut own_orders = vec![Vec::new(); self.groups.len()];
        for test in order {
            own_orders[step_of[test].group].push(step_of[test].member);
        }
        let groups = self.groups.iter().zip(own_orders).map(|(group, order)| group.rearranged(order));
        Self::new(groups.collect(), order)
    }

    /// The suite's tests, in the whole order.
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|step| step.test)
    }

    pub fn cost(&self) -> Cost {
        self.groups.iter().map(|group| group.cost).sum()
    }
}

impl ClosureGroup {
    pub fn new(problem: Arc<Problem>, cost: Cost, bound: Cost, ties: Arc<Narrowed>) -> Self {
        let sequence = Arc::new(problem.with_best_devices(ties.row(&BigUint::ZERO)));
        debug_assert_eq!(problem.cost(&sequence), cost);
        Self { problem, cost, bound, narrowed: ties.clone(), ties, sequence }
    }

    fn without_ties(problem: Arc<Problem>, sequence: Arc<Sequence>, cost: Cost, bound: Cost) -> Self {
        let ties = Arc::new(Narrowed::all(Arc::new(Ties::only(&sequence))));
        Self { problem, cost, bound, narrowed: ties.clone(), ties, sequence }
    }

    fn rearranged(&self, order: Vec<usize>) -> Self {
        if order == self.sequence.order {
            return self.clone();
        }
        let sequence =
            self.problem.with_best_devices(Sequence { order, assignments: self.sequence.assignments.clone() });
        let cost = self.problem.cost(&sequence);
        if cost == self.cost && self.ties.is_exact() && self.problem.rules.allow(&sequence.order) {
            return Self { sequence: Arc::new(sequence), narrowed: self.ties.clone(), ..self.clone() };
        }
        // Only an order that breaks a pin can come under the bound.
        let bound = if cost < self.bound { 0 } else { self.bound };
        Self::without_ties(self.problem.clone(), Arc::new(sequence), cost, bound)
    }

    /// The suite's tests, in the chosen order.
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.sequence.order.iter().map(|&member| self.problem.members[member])
    }

    /// The suite's tests that stand at a position of the group in some tie.
    pub fn choices_at(&self, position: usize) -> Vec<usize> {
        self.ties.choices(position).into_iter().map(|member| self.problem.members[member]).collect()
    }

    /// Each device of one of the group's tests, and the number of the bench device that plays it.
    pub fn devices(&self, suite: &Suite, member: usize) -> Vec<(Device, u8)> {
        let mut devices = Vec::new();
        for &(role, slot) in &suite.cases[self.problem.members[member]].slots {
            let on_bench = self.problem.role(role).device(&self.sequence.assignments[member], slot);
            devices.push((suite.device(role, slot.into()), on_bench as u8 + 1));
        }
        devices
    }

    /// The group with another of the orders that agree with its choices.
    pub fn with_row(&self, row: &BigUint) -> Self {
        Self { sequence: Arc::new(self.problem.with_best_devices(self.narrowed.row(row))), ..self.clone() }
    }

    pub fn with_random_row(&self) -> Self {
        self.with_row(&self.narrowed.random_row(&mut crate::core::random::rng(rand::random(), 0)))
    }

    /// The group under other choices, unless no order agrees with them. It keeps its order if that still agrees.
    pub fn narrowed_to(&self, chosen: Vec<Option<usize>>) -> Option<Self> {
        let agrees = |(choice, &member): (&Option<usize>, &usize)| choice.is_none_or(|chosen| chosen == member);
        let keeps_order = chosen.iter().zip(&self.sequence.order).all(agrees);
        let narrowed = Self { narrowed: Arc::new(self.ties.with(chosen)?), ..self.clone() };
        Some(if keeps_order { narrowed } else { narrowed.with_row(&BigUint::ZERO) })
    }
}
