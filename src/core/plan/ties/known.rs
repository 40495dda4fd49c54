//! The ties that can be had without proof: orders that differ from a found one only in tests that do not interact.
//!
//! All of those would be too many to hold, so the order is cut into windows, each as long as a share of nodes allows.

use rustc_hash::FxHashMap;

use super::Ties;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Touch;
use crate::core::plan::problem::{Problem, Sequence};
use crate::core::plan::rules::Rules;

const MOST_NODES: usize = 24_000;

/// Some tests in a row: for each, as bits, the earlier ones that it may not pass; and every set that can have run.
pub(super) struct Window {
    stays_behind: Vec<u64>,
    done: Vec<u64>,
}

impl Ties {
    /// Just this one order.
    pub fn only(sequence: &Sequence) -> Self {
        let each_alone: Vec<Vec<usize>> = (0..sequence.order.len()).map(|test| vec![test]).collect();
        let mut ties = Self::of_twins(&each_alone, false);
        let mut node = 0;
        for &test in &sequence.order {
            node = ties.add_step(node, test, sequence);
        }
        ties
    }

    fn add_step(&mut self, from: usize, test: usize, sequence: &Sequence) -> usize {
        let to = self.add_node();
        let assignment = self.assignment(&sequence.assignments[test]);
        self.add_edge(from, test, to, &[(0, assignment)]);
        to
    }

    /// The orders known to cost what `sequence` does.
    pub fn near(problem: &Problem, sequence: &Sequence) -> Self {
        if problem.is_coupled() {
            Self::by_replay(problem, sequence)
        } else {
            Self::around(&Kernel::new(problem), std::slice::from_ref(sequence))
        }
    }

    /// The orders known to cost what all of `found` do.
    pub fn around(kernel: &Kernel, found: &[Sequence]) -> Self {
        // Orders that begin differently cannot be counted twice.
        let mut found: Vec<&Sequence> = found.iter().collect();
        found.sort_by_key(|sequence| kernel.class[sequence.order[0]]);
        found.dedup_by_key(|sequence| kernel.class[sequence.order[0]]);
        found.truncate((4 * MOST_NODES / kernel.len()).max(1));
        let most_sets = most_sets_for(found.len() * kernel.len());
        let mut ties = Self::of_twins(&kernel.twins, false);
        for sequence in &found {
            let mut node = 0;
            let mut rest = &sequence.order[..];
            if found.len() > 1 {
                node = ties.add_step(0, rest[0], sequence);
                rest = &rest[1..];
            }
            while !rest.is_empty() {
                let window = Window::at_start_of(rest, kernel, sequence, most_sets);
                let tests;
                (tests, rest) = rest.split_at(window.len());
                node = ties.add_window(node, tests, &window, sequence);
            }
        }
        ties
    }

    pub(super) fn add_window(&mut self, first: usize, tests: &[usize], window: &Window, sequence: &Sequence) -> usize {
        let nodes: Vec<usize> =
            std::iter::once(first).chain(window.done[1..].iter().map(|_| self.add_node())).collect();
        let mut as_listed: Vec<(usize, usize, u32)> = tests
            .iter()
            .enumerate()
            .map(|(bit, &test)| (test, bit, self.assignment(&sequence.assignments[test])))
            .collect();
        as_listed.sort_unstable();
        for (&done, &from) in window.done.iter().zip(&nodes) {
            for &(test, bit, assignment) in
                as_listed.iter().filter(|(_, bit, _)| done >> bit & 1 == 0 && window.stays_behind[*bit] & !done == 0)
            {
                let to = window.done.partition_point(|&other| other < done | 1 << bit);
                self.add_edge(from, test, nodes[to], &[(0, assignment)]);
            }
        }
        nodes[nodes.len() - 1]
    }
}

impl Window {
    /// The sets are the bits of one word.
    pub(super) const MOST_TESTS: usize = 64;

    pub(super) fn empty() -> Self {
        Self { stays_behind: Vec::new(), done: vec![0] }
    }

    pub(super) fn len(&self) -> usize {
        self.stays_behind.len()
    }

    /// Adds a test that may not pass those in `behind`, unless that would make too many sets.
    pub(super) fn admit(&mut self, behind: u64, most_sets: usize) -> bool {
        let bit = self.len();
        let more: Vec<u64> =
            self.done.iter().filter(|&&done| behind & !done == 0).map(|done| done | 1 << bit).collect();
        if self.done.len() + more.len() > most_sets {
            return false;
        }
        self.done.extend(more);
        self.stays_behind.push(behind);
        true
    }

    fn at_start_of(tests: &[usize], kernel: &Kernel, sequence: &Sequence, most_sets: usize) -> Self {
        let problem = &kernel.chains;
        let mut window = Self::empty();
        let mut touched: FxHashMap<usize, Vec<(usize, Touch)>> = FxHashMap::default();
        let most_tests = if kernel.neighbours.is_some() { 1 } else { Self::MOST_TESTS };
        for (bit, &test) in tests.iter().enumerate().take(most_tests) {
            let mut behind = 0;
            for (other_bit, &other) in tests[..bit].iter().enumerate() {
                if rules_keep_behind(&problem.rules, test, other) || kernel.class[test] == kernel.class[other] {
                    behind |= 1 << other_bit;
                }
            }
            for effect in &problem.effects[test] {
                let earlier = touched.entry(problem.cell(effect, &sequence.assignments[test])).or_default();
                for (other, _) in earlier.iter().filter(|(_, touch)| !commute(*touch, effect.touch)) {
                    behind |= 1 << other;
                }
                earlier.push((bit, effect.touch));
            }
            if !window.admit(behind, most_sets) {
                break;
            }
        }
        window
    }
}

/// The sets that each window may have, where the windows of all orders hold `tests` between them.
pub(super) fn most_sets_for(tests: usize) -> usize {
    (12 * MOST_NODES / tests).clamp(8, 4096)
}

/// Whether a pin, a cluster or `after` keeps `test` from passing the `earlier` one.
pub(super) fn rules_keep_behind(rules: &Rules, test: usize, earlier: usize) -> bool {
    let is_held = |one: usize, other: usize| {
        rules.is_pinned(one) || (rules.cluster_of(one).len() > 1 && rules.unit[one] != rules.unit[other])
    };
    is_held(test, earlier) || is_held(earlier, test) || rules.earlier[test].contains(&earlier)
}

fn commute(one: Touch, other: Touch) -> bool {
    let only_tops_up = |touch: Touch| !touch.exact && touch.only_reads();
    one == other || (only_tops_up(one) && only_tops_up(other))
}
