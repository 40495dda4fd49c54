//! The largest move: take out every test that touches a much-used track or two, and put each back. That lays out the
//! track's runs anew around the other tests, which no series of small moves does once the order has cooled.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::walk::Walk;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Price;

/// A track is much used if one test in this many touches it.
const SPARSEST: usize = 10;

pub struct Upheavals {
    /// For each much-used track, its tests that are in no cluster.
    tracks: Vec<Vec<usize>>,
}

impl Upheavals {
    pub fn of(kernel: &Kernel) -> Option<Self> {
        let (problem, fewest) = (&kernel.chains, (kernel.len() / SPARSEST).max(4));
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

    pub fn stir(&self, walk: &mut Walk, temperature: f64) {
        let count = walk.rng.random_range(1..=2);
        let mut tests: Vec<usize> = self.tracks.sample(&mut walk.rng, count).flatten().copied().collect();
        tests.sort_unstable();
        tests.dedup();
        tests.shuffle(&mut walk.rng);
        tests.iter().for_each(|&test| walk.now.set_aside(test));
        tests.iter().for_each(|&test| walk.put_back(test, temperature));
    }
}
