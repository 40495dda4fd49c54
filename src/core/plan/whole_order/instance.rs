//! What stays the same while a whole order is rearranged: tables by test, and the checks and counts that need no bench.

use std::ops::{AddAssign, Range};

use super::reliance::reliance;
use super::{doubt, may_interleave};
use crate::core::model::some_of;
use crate::core::plan::price::Cost;
use crate::core::plan::replay::{Part, Replay};
use crate::core::plan::rules::places;
use crate::core::plan::solution::{ClosureGroup, Solution};
use crate::core::plan::suite::Suite;
use crate::error::{Result, refuse};

pub(super) struct Instance<'a> {
    pub suite: &'a Suite,
    pub parts: Vec<Part>,
    /// The positions of each setup group, and its tests in listed order.
    pub setup_groups: Vec<(Range<usize>, Vec<usize>)>,
    /// By position.
    pub setup_before: Vec<Cost>,
    /// A position and its test; sorted.
    pub locks: Vec<(usize, usize)>,
    /// By test.
    pub durations: Vec<Cost>,
    closure_group: Vec<usize>,
    /// Its position in its closure group, if it is pinned. Empty where no test is.
    pinned_at: Vec<Option<usize>>,
    section: Vec<usize>,
    doubt: Vec<Cost>,
    pub has_drafts: bool,
    may_interleave: bool,
}

/// `number_of` tells what a test of the suite is called in the order that is replayed.
pub(super) fn parts_of<'a>(
    groups: impl Iterator<Item = &'a ClosureGroup>,
    number_of: impl Fn(usize) -> usize,
) -> Vec<Part> {
    let part = |group: &ClosureGroup| {
        Part::new(&group.problem, &group.sequence, group.problem.members.iter().map(|&test| number_of(test)).collect())
    };
    groups.map(part).collect()
}

/// What is counted between neighbours.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Seams {
    pub jumps: usize,
    pub doubt: Cost,
    /// Changes of cluster, and of closure group where those may not interleave. A legal order has the fewest possible.
    pub borders: usize,
}

impl AddAssign for Seams {
    fn add_assign(&mut self, other: Self) {
        self.jumps += other.jumps;
        self.doubt += other.doubt;
        self.borders += other.borders;
    }
}

/// Decides between orders of equal cost and jumps. Lower is better, field by field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Untidiness {
    reliance: i128,
    section_changes: usize,
    distance_behind_afters: usize,
    distance_from_listed: usize,
}

impl<'a> Instance<'a> {
    pub fn new(solution: &'a Solution, locks: &[(usize, usize)]) -> Result<Self> {
        let suite = &*solution.suite;
        let tests = suite.cases.len();
        let mut instance = Self {
            suite,
            parts: parts_of(solution.groups(), |test| test),
            setup_groups: Vec::new(),
            setup_before: vec![0; tests],
            locks: Vec::new(),
            durations: (0..tests).map(|test| suite.duration(test)).collect(),
            closure_group: vec![0; tests],
            pinned_at: Vec::new(),
            // A lock may lie in the middle of another closure group.
            may_interleave: may_interleave(suite) || !locks.is_empty(),
            section: suite.sections(),
            doubt: doubt::prices(suite),
            has_drafts: suite.cases.iter().any(|case| case.test.drafted),
        };
        instance.add_setup_groups(solution);
        instance.add_closure_groups(solution);
        for &(test, position) in locks {
            instance.add_lock(test, position)?;
        }
        Ok(instance)
    }

    fn add_setup_groups(&mut self, solution: &Solution) {
        let mut start = 0;
        for setup_group in solution.setup_groups.iter().filter(|group| !group.steps.is_empty()) {
            let mut members: Vec<usize> = setup_group.tests().collect();
            members.sort_unstable();
            self.setup_before[start] = self.suite.setup_cost(setup_group.tests());
            self.setup_groups.push((start..start + members.len(), members));
            start += setup_group.steps.len();
        }
    }

    pub fn setup_group_at(&self, position: usize) -> Range<usize> {
        self.setup_groups[self.setup_groups.partition_point(|(span, _)| span.end <= position)].0.clone()
    }

    fn add_closure_groups(&mut self, solution: &Solution) {
        for (index, group) in solution.groups().enumerate() {
            for &test in &group.problem.members {
                self.closure_group[test] = index;
            }
            for &(position, member) in &group.problem.rules.pins {
                self.pinned_at.resize(self.durations.len(), None);
                self.pinned_at[group.problem.members[member]] = Some(position);
            }
        }
    }

    fn add_lock(&mut self, test: usize, position: usize) -> Result<()> {
        let id = self.suite.id(test);
        for (span, members) in &self.setup_groups {
            if members.binary_search(&test).is_ok() && !span.contains(&position) {
                let (first, last) = (span.start + 1, span.end);
                refuse!("{id} cannot be locked at {}: its setup group has positions {first} to {last}", position + 1);
            }
        }
        match self.locks.binary_search_by_key(&position, |&(locked_at, _)| locked_at) {
            Ok(index) => refuse!("{} and {id} are both locked at {}", self.suite.id(self.locks[index].1), position + 1),
            Err(index) => self.locks.insert(index, (position, test)),
        }
        Ok(())
    }

    pub fn has_doubts(&self) -> bool {
        self.doubt.iter().any(|&price| price > 0)
    }

    /// An order near `wish` that obeys clusters, `after` and the locks, if one is found. It may break a pin.
    pub fn mended(&self, wish: &[usize]) -> Option<Vec<usize>> {
        let rank = places(wish);
        let mut order = Vec::with_capacity(wish.len());
        for (span, members) in &self.setup_groups {
            let mut own_wish: Vec<usize> = (0..members.len()).collect();
            own_wish.sort_unstable_by_key(|&member| rank[members[member]]);
            let mut rules = self.suite.rules.among(members, true);
            for &(position, test) in self.locks.iter().filter(|(position, _)| span.contains(position)) {
                rules.pins.push((position - span.start, members.binary_search(&test).ok()?));
            }
            order.extend(rules.mended(&own_wish).ok()?.into_iter().map(|member| members[member]));
        }
        Some(order)
    }

    pub fn refuse_locks<T>(&self) -> Result<T> {
        let locks = self.locks.iter().map(|&(position, test)| format!("{} at {}", self.suite.id(test), position + 1));
        refuse!("no order was found that obeys the locks with the clusters, pins and \"after\": {}", some_of(locks))
    }

    pub fn obeys_pins(&self, order: &[usize]) -> bool {
        if self.pinned_at.is_empty() {
            return true;
        }
        let mut done_in_group = vec![0; self.parts.len()];
        for &test in order {
            let done = &mut done_in_group[self.closure_group[test]];
            if self.pinned_at[test].is_some_and(|position| position != *done) {
                return false;
            }
            *done += 1;
        }
        true
    }

    /// Between `test` and the one before it, if any is.
    #[inline]
    pub fn seam(&self, before: Option<usize>, test: usize) -> Seams {
        let Some(before) = before else {
            return Seams { jumps: 0, doubt: if test == 0 { 0 } else { self.doubt[test] }, borders: 0 };
        };
        let is_jump = test != before + 1;
        let leaves_cluster = self.suite.rules.unit[before] != self.suite.rules.unit[test];
        let leaves_group = !self.may_interleave && self.closure_group[before] != self.closure_group[test];
        Seams {
            jumps: usize::from(is_jump),
            doubt: if is_jump { self.doubt[test] } else { 0 },
            borders: usize::from(leaves_cluster) + usize::from(leaves_group),
        }
    }

    /// Before each of `tests`, and before the test that comes `after` them.
    pub fn seams(&self, mut before: Option<usize>, tests: &[usize], after: Option<usize>) -> Seams {
        let mut seams = Seams::default();
        for &test in tests {
            seams += self.seam(before, test);
            before = Some(test);
        }
        if let Some(after) = after {
            seams += self.seam(before, after);
        }
        seams
    }

    pub fn reliance(&self, order: &[usize]) -> i128 {
        if self.has_drafts { reliance(self.suite, order) } else { 0 }
    }

    pub fn untidiness(&self, replay: &Replay) -> Untidiness {
        let order = replay.order();
        let mut distance_behind_afters = 0;
        let mut distance_from_listed = 0;
        for (position, &test) in order.iter().enumerate() {
            distance_from_listed += position.abs_diff(test);
            for &earlier in &self.suite.rules.earlier[test] {
                distance_behind_afters += position.abs_diff(replay.position_of(earlier));
            }
        }
        let section_changes = order.windows(2).filter(|pair| self.section[pair[0]] != self.section[pair[1]]).count();
        Untidiness { reliance: self.reliance(order), section_changes, distance_behind_afters, distance_from_listed }
    }
}
