//! Takes out the tests of a subproblem, and puts them back in a given order.
//!
//! All their gaps are drawn at once, by dynamic programming on what each test would cost alone. The true cost then decides.

use rand::RngExt;

use super::walk::Walk;
use crate::core::plan::price::Cost;

impl Walk<'_> {
    pub fn reinsert(&mut self, tests: &[usize], temperature: f64) {
        let dearest = self.now.cost + self.tolerance(temperature);
        let mut taken: Vec<usize> = tests.iter().map(|&test| self.now.place[test] as usize).collect();
        taken.sort_unstable();
        self.snapshot.set(&mut self.now, tests);
        for &test in tests.iter() {
            self.now.set_aside(test);
        }
        let positions = self.draw_positions(tests, self.now.kernel.len(), temperature / 2.0);
        for (&test, anchor) in tests.iter().zip(self.anchors(&positions, &taken)) {
            self.now.take_up(test);
            self.now.drop_at(self.now.gap_before(anchor));
        }
        if self.now.cost > dearest {
            self.snapshot.go_back(&mut self.now);
        }
    }

    /// For each test, the position that it goes before. None is earlier than the one before it.
    fn draw_positions(&mut self, tests: &[usize], length: usize, temperature: f64) -> Vec<usize> {
        // For each test and each position: the weight of all ways to place it and those before it, up to there.
        let mut weights = Vec::with_capacity((tests.len() + 1) * (length + 1));
        weights.resize(length + 1, 1.0);
        for &test in tests {
            let at = self.now.place[test] as usize;
            let above = weights.len() - length - 1;
            let prices = self.price_everywhere(test);
            let least = prices.iter().copied().min().unwrap_or(0);
            let scale = 1.0 / weights[above + length];
            let mut sum = 0.0;
            let mut known = (least, scale);
            for (position, &price) in prices[..=at].iter().chain(&prices[at..]).enumerate() {
                if price != known.0 {
                    // The floor keeps a way open, whatever the others cost; but not into a cluster.
                    let weight = (least.saturating_sub(price) as f64 / temperature).max(-200.0).exp();
                    known = (price, if price == Cost::MAX { 0.0 } else { scale * weight });
                }
                sum += known.1 * weights[above + position];
                weights.push(sum);
            }
        }
        self.now.work += 2 * weights.len();
        let mut positions = vec![0; tests.len()];
        let mut last = length;
        for (position, weights) in positions.iter_mut().rev().zip(weights.rchunks(length + 1)) {
            let drawn = self.rng.random::<f64>() * weights[last];
            last = weights[..last].partition_point(|&sum| sum <= drawn);
            *position = last;
        }
        positions
    }

    /// For each position, the first test from there on that is not at one of the `taken` positions.
    fn anchors(&self, positions: &[usize], taken: &[usize]) -> Vec<usize> {
        let order = &self.now.sequence.order;
        let anchor = |&from: &usize| {
            (from..order.len()).find(|at| taken.binary_search(at).is_err()).map_or(order.len(), |at| order[at])
        };
        positions.iter().map(anchor).collect()
    }
}
