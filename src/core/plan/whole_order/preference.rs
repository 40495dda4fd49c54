//! What a tester wants done early. A preference and the moment at which each test ends in; a sum to make small out.

use rustc_hash::FxHashMap;

use crate::core::model::Key;
use crate::core::plan::price::Cost;
use crate::core::plan::suite::Suite;

/// Weights are held in millionths, so that ties are exact.
const WEIGHT_UNIT: f64 = 1e6;
const LARGEST_WEIGHT: f64 = 1e12;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Preference {
    #[default]
    Listed,
    Priority,
    /// The weight of each test that failed lately, by its id.
    Failed(FxHashMap<Key, f64>),
    Coverage,
}

/// A preference as weighted items, each of which is done when the first test that has it ends.
#[derive(Debug, Default)]
pub(super) struct Weights {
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
                Preference::Priority => weights.add_own_item(index, case.test.priority()),
                Preference::Failed(failures) => {
                    weights.add_own_item(index, failures.get(&Key::of(&case.test.id)).copied().unwrap_or(0.0));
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
}
