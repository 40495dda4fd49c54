//! Simulated annealing with the parameters in the user's hands.

use crate::core::cooling::Cooling;
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::Best;
use crate::core::random::rng;
use crate::core::stop::Stop;
use crate::error::{Result, refuse};

/// The parameters of simulated annealing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Annealing {
    /// The first temperature, in seconds of preparation. `None` finds one that suits the tests.
    pub temperature: Option<f64>,
    /// The share of the temperature that is lost at each step.
    pub cooling_rate: f64,
    /// Cools over the whole time limit, whatever the rate.
    pub by_time: bool,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { temperature: None, cooling_rate: 0.01, by_time: false }
    }
}

impl Annealing {
    pub(super) const PUBLISHED: Self = Self { temperature: Some(1000.0), cooling_rate: 0.9, by_time: false };

    pub(super) fn check(&self) -> Result<()> {
        if self.temperature.is_some_and(|temperature| !(0.001..=1e9).contains(&temperature)) {
            refuse!("the temperature must be from 0.001 to 1,000,000,000");
        }
        if !(self.cooling_rate > 0.0 && self.cooling_rate < 1.0) {
            refuse!("the cooling rate must be above 0 and below 1");
        }
        Ok(())
    }

    pub(super) fn search(&self, group: &Group, seed: u64, stop: &Stop) {
        const WORK_A_TEST_A_STEP: f64 = 4_000.0;
        let suited = group.cooling(group.best().sequence, rng(seed, 0));
        let cooling = self
            .temperature
            .map_or(suited, |seconds| Cooling { first: seconds * 1000.0, last: suited.last.min(seconds) / 10.0 });
        let steps = ((cooling.last / cooling.first).ln() / (1.0 - self.cooling_rate).ln()).ceil();
        let work = if self.by_time { u64::MAX } else { (steps * WORK_A_TEST_A_STEP * group.len() as f64) as u64 };
        let bound = group.cost_and_bound().1;
        let report = &mut |best: &Best| {
            group.offer(best);
            best.cost > bound
        };
        group.offer(&group.anneal(group.best().sequence, cooling, rng(seed, 1), &mut stop.work(work), report));
    }
}
