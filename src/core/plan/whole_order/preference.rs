//! What a tester wants done early, and what a time box keeps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::model::Key;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Suite;

/// Weights are held in millionths, so that ties are exact.
const WEIGHT_UNIT: f64 = 1e6;
const LARGEST_WEIGHT: f64 = 1e12;

/// `Priority`, `Failed` and `Risk` all go by the weights that the suite's tests have been given.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Preference {
    #[default]
    Listed,
    Priority,
    Failed,
    Risk,
    Coverage,
}

/// A preference as weighted items, each of which is done when the first test that has it ends.
#[derive(Debug, Default)]
pub struct Weights {
    items_of_test: Vec<Vec<usize>>,
    weight_of_item: Vec<i64>,
}

impl Weights {
    pub fn new(suite: &Suite, preference: &Preference) -> Self {
        let mut weights = Self { items_of_test: vec![Vec::new(); suite.cases.len()], weight_of_item: Vec::new() };
        let mut requirements: FxHashMap<Key, usize> = FxHashMap::default();
        for (index, case) in suite.cases.iter().enumerate() {
            match preference {
                Preference::Listed => {}
                Preference::Priority | Preference::Failed | Preference::Risk => {
                    weights.add_own_item(index, case.weight)
                }
                Preference::Coverage => {
                    for requirement in &case.test.covers {
                        let new_item = requirements.len();
                        weights.items_of_test[index]
                            .push(*requirements.entry(Key::of(requirement)).or_insert(new_item));
                    }
                    weights.weight_of_item.resize(requirements.len(), WEIGHT_UNIT as i64);
                }
            }
        }
        weights
    }

    /// A time box has weights to go by even where the order has none.
    pub fn for_time_box(suite: &Suite, preference: &Preference) -> Self {
        Self::new(suite, if *preference == Preference::Listed { &Preference::Priority } else { preference })
    }

    fn add_own_item(&mut self, test: usize, weight: f64) {
        if weight > 0.0 {
            self.items_of_test[test].push(self.weight_of_item.len());
            self.weight_of_item.push((weight.min(LARGEST_WEIGHT) * WEIGHT_UNIT).ceil() as i64);
        }
    }

    /// No order is better than another by these weights.
    pub fn is_empty(&self) -> bool {
        self.weight_of_item.is_empty()
    }

    pub fn total(&self) -> f64 {
        self.weight_of_item.iter().map(|&weight| weight as f64).sum()
    }

    /// The weight of all that `tests` have, each item once.
    pub fn of_tests(&self, tests: impl IntoIterator<Item = usize>) -> f64 {
        let mut items: Vec<usize> =
            tests.into_iter().flat_map(|test| self.items_of_test[test].iter().copied()).collect();
        items.sort_unstable();
        items.dedup();
        items.into_iter().map(|item| self.weight_of_item[item] as f64).sum()
    }

    /// The sum of each item's weight times the moment at which it is done. `ends` are the tests in order.
    pub fn weighted_moments(&self, ends: &[(usize, Cost)]) -> i128 {
        let mut is_done = vec![false; self.weight_of_item.len()];
        let mut sum: i128 = 0;
        for &(test, end) in ends {
            for &item in &self.items_of_test[test] {
                if !is_done[item] {
                    is_done[item] = true;
                    sum = sum.saturating_add(i128::from(self.weight_of_item[item]) * i128::from(end));
                }
            }
        }
        sum
    }

    /// By test, its weight for each moment of its steps, scaled to at most 1 (Smith's rule).
    pub fn urgencies(&self, suite: &Suite) -> Vec<f64> {
        let urgency = |test: usize| self.of_tests([test]) / (suite.cases[test].test.duration().0 + 1) as f64;
        let urgencies: Vec<f64> = (0..suite.cases.len()).map(urgency).collect();
        let highest = urgencies.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        urgencies.into_iter().map(|urgency| urgency / highest).collect()
    }

    /// The tests by their urgency, each after all that it must follow.
    pub fn most_urgent_first(&self, suite: &Suite) -> Vec<usize> {
        let urgencies = self.urgencies(suite);
        let mut ranked = listed(suite.cases.len());
        ranked.sort_by(|&one, &other| urgencies[other].total_cmp(&urgencies[one]));
        let mut is_taken = vec![false; ranked.len()];
        let wish: Vec<usize> =
            ranked.into_iter().flat_map(|test| suite.take_with_prerequisites(test, &mut is_taken)).collect();
        suite.rules.sorted(&wish).unwrap_or(wish)
    }
}

impl Suite {
    /// Gives each test the number of requirements that it adds, when the one that adds most for its time is always taken next.
    pub fn weigh_by_coverage(&mut self) {
        let mut covered: FxHashSet<Key> = FxHashSet::default();
        let mut waiting: BinaryHeap<(u64, Reverse<usize>)> =
            (0..self.cases.len()).map(|test| (u64::MAX, Reverse(test))).collect();
        // What a test adds only shrinks, so just the one on top has to be counted again.
        while let Some((counted_before, Reverse(test))) = waiting.pop() {
            let mut added: Vec<Key> = self.cases[test].test.covers.iter().map(|name| Key::of(name)).collect();
            added.retain(|requirement| !covered.contains(requirement));
            // The bits of numbers that are not negative sort as the numbers do.
            let for_its_time = (added.len() as f64 / (self.duration(test) + 1) as f64).to_bits();
            if for_its_time < counted_before {
                waiting.push((for_its_time, Reverse(test)));
            } else {
                self.cases[test].weight = added.len() as f64;
                covered.extend(added);
            }
        }
    }
}
