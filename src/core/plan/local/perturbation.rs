//! Perturbation, as in iterated local search: takes out every test that touches a much-used track, and puts each back.
//!
//! That lays out the track's runs anew, which no series of small moves does once the order has cooled.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::walk::Walk;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Price;

/// A track is much used if one test in this many touches it.
const SPARSEST: usize = 10;

pub struct Perturbations {
    /// For each much-used track, its tests that are in no cluster.
    tracks: Vec<Vec<usize>>,
}

impl Perturbations {
    pub fn of(kernel: &Kernel) -> Option<Self> {
        let problem = &kernel.chains;
        let fewest = (kernel.len() / SPARSEST).max(4);
        let mut used: Vec<_> = problem.tracks.iter().zip(problem.users()).collect();
        used.retain(|(_, users)| users.len() >= fewest && problem.rules.pins.is_empty());
        // Settings freeze first, so they have the most to gain.
        let is_setting = |price| matches!(price, Price::Setting { .. });
        if used.iter().filter(|(track, _)| is_setting(track.price)).count() > 2 {
            used.retain(|(track, _)| is_setting(track.price));
        }
        let is_free = |&test: &usize| problem.rules.cluster_of(test).len() == 1;
        let tracks: Vec<Vec<usize>> =
            used.iter().map(|(_, users)| users.iter().map(|&(test, _)| test).filter(is_free).collect()).collect();
        (!tracks.is_empty()).then_some(Self { tracks })
    }

    pub fn perturb(&self, walk: &mut Walk, temperature: f64) {
        let count = walk.rng.random_range(1..=2);
        let mut tests: Vec<usize> = self.tracks.sample(&mut walk.rng, count).flatten().copied().collect();
        tests.sort_unstable();
        tests.dedup();
        tests.shuffle(&mut walk.rng);
        for &test in tests.iter() {
            walk.now.set_aside(test);
        }
        for &test in tests.iter() {
            walk.put_back(test, temperature);
        }
    }
}
