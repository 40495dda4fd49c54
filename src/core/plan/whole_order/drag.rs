//! Moving tests by hand: the price of every gap, and the solution after a move.
//!
//! Gap `g` lies in front of the test that now stands at position `g`.

use std::ops::Range;

use super::instance::parts_of;
use crate::core::plan::price::Cost;
use crate::core::plan::replay::{Change, Replay};
use crate::core::plan::rules::places;
use crate::core::plan::setup_groups::Flags;
use crate::core::plan::solution::{SetupGroup, Solution};
use crate::core::plan::suite::Begin;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// What dropping there adds to setup, preparation and waiting. It may be negative.
    Price(Cost),
    BreaksAfter,
    SplitsCluster,
    ClashesWithFlags,
    PartsAWait,
}

struct Drag<'a> {
    solution: &'a Solution,
    /// The tests that move, in their present order.
    block: Vec<usize>,
    is_in_block: Vec<bool>,
    /// The positions of each setup group, and the first of those that the block has a test of.
    spans: Vec<Range<usize>>,
    source: usize,
}

impl Solution {
    /// One for each gap, the end included.
    pub fn gaps_for(&self, positions: &[usize]) -> Vec<Gap> {
        let drag = Drag::new(self, positions);
        let rest: Vec<Vec<usize>> = self.setup_groups.iter().map(|group| drag.without_block(group)).collect();
        let old_costs: Vec<Cost> = self.setup_groups.iter().map(|group| drag.whole_cost(group)).collect();
        // What each setup group gains by losing its tests of the block.
        let mut savings = vec![0; rest.len()];
        for (index, order) in rest.iter().enumerate() {
            if rest.len() > 1 && order.len() < drag.spans[index].len() {
                savings[index] = old_costs[index] - drag.whole_cost(&drag.setup_group(index, order));
            }
        }
        let mut gaps = vec![Gap::Price(0); drag.is_in_block.len() + 1];
        for (index, order) in rest.iter().enumerate() {
            let costs = drag.costs_at_each_place(index, order);
            let base = old_costs[index] + savings.iter().sum::<Cost>() - savings[index];
            let mut place = 0;
            let span = &drag.spans[index];
            for (gap, price) in gaps.iter_mut().enumerate().take(span.end + 1).skip(span.start) {
                if drag.setup_group_at(gap) == index {
                    *price = costs.as_ref().map_or_else(|refusal| *refusal, |costs| Gap::Price(costs[place] - base));
                }
                let step = self.setup_groups[index].steps.get(gap - span.start);
                place += usize::from(step.is_some_and(|step| !drag.is_in_block[step.test]));
            }
        }
        drag.mark_broken_rules(&mut gaps);
        gaps
    }

    /// With the tests at `positions` dropped at a gap that has a price.
    pub fn moved(&self, positions: &[usize], gap: usize) -> Self {
        let drag = Drag::new(self, positions);
        let target = drag.setup_group_at(gap);
        let in_front = self.setup_groups[target].tests().take(gap - drag.spans[target].start);
        let place = in_front.filter(|&test| !drag.is_in_block[test]).count();
        let mut orders: Vec<Vec<usize>> = self.setup_groups.iter().map(|group| drag.without_block(group)).collect();
        orders[target].splice(place..place, drag.block);
        self.rearranged(&orders)
    }
}

impl<'a> Drag<'a> {
    fn new(solution: &'a Solution, positions: &[usize]) -> Self {
        let order = solution.order();
        let mut is_in_block = vec![false; order.len()];
        for &position in positions {
            is_in_block[order[position]] = true;
        }
        let mut spans: Vec<Range<usize>> = Vec::new();
        for group in &solution.setup_groups {
            let start = spans.last().map_or(0, |span| span.end);
            spans.push(start..start + group.steps.len());
        }
        let source = spans.iter().position(|span| positions.iter().any(|position| span.contains(position)));
        let block = order.into_iter().filter(|&test| is_in_block[test]).collect();
        Self { solution, block, is_in_block, spans, source: source.unwrap_or(0) }
    }

    /// A gap between two setup groups is the block's own if it can be, and otherwise the later one's.
    fn setup_group_at(&self, gap: usize) -> usize {
        if gap == self.spans[self.source].end {
            return self.source;
        }
        self.spans.partition_point(|span| span.end <= gap).min(self.spans.len() - 1)
    }

    fn without_block(&self, group: &SetupGroup) -> Vec<usize> {
        group.tests().filter(|&test| !self.is_in_block[test]).collect()
    }

    fn setup_group(&self, index: usize, order: &[usize]) -> SetupGroup {
        SetupGroup::of_order(&self.solution.suite, order, Begin::of_setup_group(index))
    }

    fn whole_cost(&self, group: &SetupGroup) -> Cost {
        group.cost() + self.solution.suite.setup_cost(group.tests())
    }

    /// What a setup group costs with the block behind none, one, two and so on of its `other` tests.
    fn costs_at_each_place(&self, index: usize, others: &[usize]) -> Result<Vec<Cost>, Gap> {
        let suite = &self.solution.suite;
        let order = [&self.block, others].concat();
        let old = &self.solution.setup_groups[index];
        let keeps_its_tests = order.len() == old.steps.len();
        if !keeps_its_tests && Flags::clash_among(suite, &order).is_some() {
            return Err(Gap::ClashesWithFlags);
        }
        let mut members = order.clone();
        members.sort_unstable();
        let is_member = |test: usize| members.binary_search(&test).is_ok();
        if suite.waits.all.iter().any(|wait| wait.after.is_some_and(|after| is_member(after) != is_member(wait.test))) {
            return Err(Gap::PartsAWait);
        }
        let group = if keeps_its_tests { old.clone() } else { self.setup_group(index, &order) };
        let number_of = |test: usize| members.partition_point(|&other| other < test);
        let parts = parts_of(group.groups.iter(), number_of);
        let mut replay = Replay::new(&parts, order.into_iter().map(number_of).collect());
        let setup = suite.setup_cost(members.iter().copied());
        let mut costs = vec![setup + replay.cost()];
        let mut change = Change::default();
        for place in 0..others.len() {
            let end = place + self.block.len();
            change.set_to_trade(replay.order(), place..end, end..end + 1);
            replay.apply(&change);
            costs.push(setup + replay.cost());
        }
        Ok(costs)
    }

    fn mark_broken_rules(&self, gaps: &mut [Gap]) {
        let rules = &self.solution.suite.rules;
        let order = self.solution.order();
        let position_of = places(&order);
        let linked = |edges: &'a [Vec<usize>]| {
            let tests = self.block.iter().flat_map(|&test| &edges[test]).filter(|&&other| !self.is_in_block[other]);
            tests.map(|&other| position_of[other]).collect::<Vec<_>>()
        };
        let first = linked(&rules.earlier).into_iter().max().map_or(0, |position| position + 1);
        let last = linked(&rules.later).into_iter().min().unwrap_or(order.len());

        // With all clusters whole, the tests change cluster as seldom as can be.
        let border = |one: Option<&usize>, other: Option<&usize>| match (one, other) {
            (Some(&one), Some(&other)) => usize::from(rules.unit[one] != rules.unit[other]),
            _ => 0,
        };
        let borders_in =
            |tests: &[usize]| tests.windows(2).map(|pair| border(pair.first(), pair.last())).sum::<usize>();
        let rest: Vec<usize> = order.iter().copied().filter(|&test| !self.is_in_block[test]).collect();
        let inner_borders = borders_in(&rest) + borders_in(&self.block);
        let mut place = 0;
        for (index, gap) in gaps.iter_mut().enumerate() {
            let (before, behind) = (rest[..place].last(), rest.get(place));
            let borders = inner_borders + border(before, self.block.first()) + border(self.block.last(), behind);
            if index < first || index > last {
                *gap = Gap::BreaksAfter;
            } else if borders - border(before, behind) >= rules.units.len() {
                *gap = Gap::SplitsCluster;
            }
            place += usize::from(order.get(index).is_some_and(|&test| !self.is_in_block[test]));
        }
    }
}
