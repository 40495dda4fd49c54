//! The second move of the local search: take some tests out together, and put each back where it then fits best. So a
//! run of one value can dissolve, which no one of its tests gains by leaving.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::walk::Walk;
use crate::plan::price::Cost;

const MOST_TESTS: usize = 20;
/// In temperatures of the walk: how carelessly a test is put back, and how much dearer the whole may come out.
const CARELESSNESS: f64 = 0.3;
const TOLERANCE: f64 = 2.0;

impl Walk<'_> {
    /// A run of one cell, or one end of it; or now and then some neighbours.
    fn pick_tests(&mut self) -> Vec<usize> {
        let (at, some) = (self.rng.random_range(self.span.clone()), self.rng.random_range(2..=MOST_TESTS));
        let Some((cell, run)) = self.run_at(at).filter(|_| self.rng.random_bool(0.9)) else {
            return self.now.sequence.order[at..(at + some).min(self.span.end)].to_vec();
        };
        let run = match run.len() {
            ..=MOST_TESTS => run,
            _ if self.rng.random() => run.start..run.start + some,
            _ => run.end - some..run.end,
        };
        self.now.chains[cell].links[run].iter().map(|link| link.test as usize).collect()
    }

    pub(super) fn rebuild(&mut self, temperature: f64) {
        let (mut tests, rules) = (self.pick_tests(), &self.now.kernel.chains.rules);
        tests.retain(|&test| rules.cluster_of(test).len() == 1 && self.span.contains(&(self.now.place[test] as usize)));
        tests.shuffle(&mut self.rng);
        let dearest = self.now.cost + (-temperature * TOLERANCE * self.rng.random::<f64>().ln()).min(1e13) as Cost;
        // Only the chains lose the tests: what they cost their neighbours stays until each is taken up.
        let gives_up_early = self.now.kernel.neighbours.is_none();
        tests.iter().for_each(|&test| self.now.set_aside(test));
        let mut moves = Vec::new();
        for &test in &tests {
            let at = self.now.place[test] as usize;
            let gaps = self.allowed_gaps(&(at..at + 1), None).0;
            self.now.take_up(test);
            let gap = if gives_up_early && self.now.cost > dearest {
                at
            } else {
                let gaps = self.window(&(at..at + 1), gaps);
                self.draw_open_gap(gaps, temperature * CARELESSNESS).unwrap_or(at)
            };
            self.now.drop_at(gap);
            moves.push((at, gap));
        }
        if self.now.cost > dearest {
            for (at, gap) in moves.into_iter().rev().filter(|(at, gap)| at != gap) {
                self.now.lift(gap..gap + 1);
                self.now.drop_at(at);
            }
        }
    }
}
