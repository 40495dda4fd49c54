//! The schedule and the acceptance rule that every simulated annealing shares.

use rand::RngExt;

use super::random::Rng;
use super::stop::Effort;

/// Geometric cooling, in the units of what is annealed.
#[derive(Debug, Clone, Copy)]
pub struct Cooling {
    pub first: f64,
    pub last: f64,
}

impl Cooling {
    /// `share` runs from 0 to 1.
    pub fn at(self, share: f64) -> f64 {
        self.first * (self.last / self.first).powf(share)
    }

    /// The temperature for the next few moves, for as long as `effort` lasts.
    pub fn next(self, effort: &mut Effort) -> Option<f64> {
        if effort.is_over() { None } else { Some(self.at(effort.share_used())) }
    }

    /// The temperatures of a run with a fixed number of steps.
    pub fn in_steps(self, steps: usize) -> impl Iterator<Item = f64> {
        (0..steps).map(move |step| self.at(step as f64 / steps as f64))
    }

    pub fn times(self, factor: f64) -> Self {
        Self { first: self.first * factor, last: self.last * factor }
    }
}

/// How much worse one move may come out and still be taken (the Metropolis rule).
#[inline]
pub fn tolerance(temperature: f64, rng: &mut Rng) -> f64 {
    /// It keeps a draw of 0 from giving infinity.
    const HIGHEST: f64 = 1e13;
    (-temperature * f64::from(rng.random::<f32>().ln())).min(HIGHEST)
}
