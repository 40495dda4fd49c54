//! Ruin and recreate: takes some tests out together, and puts each back where it then fits best.
//!
//! So a run of tests that need one value can dissolve, although none of them gains by leaving alone.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::walk::Walk;

const MOST_TESTS: usize = 14;
/// In temperatures of the walk: the noise with which a test is put back, and how much dearer the whole may come out.
const NOISE: f64 = 0.3;
const TOLERANCE: f64 = 2.0;

impl Walk<'_> {
    /// A run of one cell, or one end of it; or now and then some neighbours.
    fn pick_tests(&mut self) -> Vec<usize> {
        let at = self.rng.random_range(self.span.clone());
        let some = self.rng.random_range(2..=MOST_TESTS);
        let is_run = self.rng.random_bool(0.95);
        let is_front = self.rng.random();
        let mut tests = match is_run.then(|| self.run_at(at)).flatten() {
            None => (at..(at + some).min(self.span.end)).collect(),
            Some(run) if run.len() <= MOST_TESTS => run.to_vec(),
            Some(run) if is_front => run[..some].to_vec(),
            Some(run) => run[run.len() - some..].to_vec(),
        };
        for at in tests.iter_mut() {
            *at = self.now.sequence.order[*at];
        }
        tests
    }

    pub(super) fn ruin_and_recreate(&mut self, temperature: f64) {
        let mut tests = self.pick_tests();
        let rules = &self.now.kernel.chains.rules;
        // Taking a test out of a small cluster gains nothing that a plain move does not.
        tests.retain(|&test| {
            !(2..=MOST_TESTS).contains(&rules.cluster_of(test).len())
                && self.span.contains(&(self.now.place[test] as usize))
        });
        tests.shuffle(&mut self.rng);
        let dearest = self.now.cost + self.tolerance(temperature * TOLERANCE);
        // Only the chains lose the tests: what they cost their neighbours stays until each is taken up.
        let gives_up_early = self.now.kernel.neighbours.is_none();
        self.snapshot.set(&mut self.now, &tests);
        for &test in tests.iter() {
            self.now.set_aside(test);
        }
        for &test in &tests {
            self.put_back(test, temperature * NOISE);
            if gives_up_early && self.now.cost > dearest {
                break;
            }
        }
        if self.now.cost > dearest {
            self.snapshot.go_back(&mut self.now);
        }
    }

    /// Draws a gap for a test that is set aside.
    pub(super) fn put_back(&mut self, test: usize, temperature: f64) {
        let at = self.now.place[test] as usize;
        let cluster = self.cluster_span(at);
        let is_inside = if cluster.len() > 1 { Some(&cluster) } else { None };
        let gaps = self.allowed_gaps(&(at..at + 1), is_inside);
        self.now.take_up(test);
        let gaps = self.window(&(at..at + 1), gaps);
        let gap = match is_inside {
            Some(_) => self.draw_gap_in_cluster(gaps, temperature),
            None => self.draw_open_gap(gaps, temperature).unwrap_or(at),
        };
        self.now.drop_at(gap);
    }
}
