//! One change to an order: a stretch of it, rearranged.

use std::ops::Range;

use crate::core::plan::rules::Rules;

/// From `first` on, the positions get `tests`, which are those that stand there now.
#[derive(Debug, Default)]
pub struct Change {
    pub first: usize,
    pub tests: Vec<usize>,
}

impl Change {
    pub fn span(&self) -> Range<usize> {
        self.first..self.first + self.tests.len()
    }

    /// Makes it the change in which `left` and `right` trade places. What lies between them stays between them.
    pub fn set_to_trade(&mut self, order: &[usize], left: Range<usize>, right: Range<usize>) {
        self.first = left.start;
        self.tests.clear();
        self.tests.extend_from_slice(&order[right.clone()]);
        self.tests.extend_from_slice(&order[left.end..right.start]);
        self.tests.extend_from_slice(&order[left]);
    }

    /// Puts tests back where they are fixed. `fixed` has each position with its test, sorted.
    pub fn keep_in_place(&mut self, fixed: &[(usize, usize)]) {
        let span = self.span();
        let inside = || fixed.iter().filter(|(position, _)| span.contains(position));
        for (_, test) in inside() {
            self.tests.retain(|other| other != test);
        }
        for &(position, test) in inside() {
            self.tests.insert(position - self.first, test);
        }
    }

    /// `is_waiting` is room to work in: false for every test, before and after.
    pub fn keeps_afters(&self, rules: &Rules, is_waiting: &mut [bool]) -> bool {
        for &test in &self.tests {
            is_waiting[test] = true;
        }
        let mut keeps = true;
        for &test in &self.tests {
            keeps &= !rules.earlier[test].iter().any(|&earlier| is_waiting[earlier]);
            is_waiting[test] = false;
        }
        keeps
    }

    /// The pairs of neighbours in and around the stretch, before and after the change.
    pub fn neighbours<'a>(&'a self, order: &'a [usize]) -> [impl Iterator<Item = (usize, usize)> + 'a; 2] {
        let span = self.span();
        let before = &order[span.start.saturating_sub(1)..span.start];
        let behind = &order[span.end..order.len().min(span.end + 1)];
        [&order[span], &self.tests[..]].map(|stretch| {
            let tests = before.iter().chain(stretch).chain(behind).copied();
            tests.clone().zip(tests.skip(1))
        })
    }

    /// In an order that keeps its clusters whole, the tests change cluster as seldom as can be.
    pub fn keeps_clusters(&self, order: &[usize], rules: &Rules) -> bool {
        let [old, new] = self.neighbours(order);
        let leaves_cluster = |&(one, other): &(usize, usize)| rules.unit[one] != rules.unit[other];
        new.filter(leaves_cluster).count() <= old.filter(leaves_cluster).count()
    }

    /// The longest part of `tests` that follow each other now too.
    pub(super) fn longest_unchanged_run(&self, position_of: &[usize]) -> Range<usize> {
        let mut longest = 0..0;
        let mut start = 0;
        for run in self.tests.chunk_by(|&one, &next| position_of[next] == position_of[one] + 1) {
            if run.len() > longest.len() {
                longest = start..start + run.len();
            }
            start += run.len();
        }
        longest
    }
}
