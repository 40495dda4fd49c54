//! Rounds on a matrix of known faults.

use std::path::Path;

use super::{Averaged, Simulation};
use crate::core::feedback::{direct, feedback_set};
use crate::core::matrix::Matrix;
use crate::error::Result;
use crate::facade::Cancel;
use crate::facade::coverage::EXAMPLE_FAULTS;

/// The faults that each test reveals.
pub struct Faults(pub(super) Matrix);

/// Some tests, and the share of the faults that they reveal.
#[derive(Debug, Clone)]
pub struct Selected {
    pub tests: Vec<String>,
    pub rate: f64,
    pub is_proved: bool,
}

#[derive(Debug, Clone)]
pub struct PlayedRound {
    pub groups: Vec<Vec<String>>,
    pub rates: Vec<f64>,
    /// The tests that have stood in the best group of two rounds in a row, so far.
    pub feedback_set: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Played {
    pub rounds: Vec<PlayedRound>,
    /// The best group of any round.
    pub selected: Selected,
    pub is_reached: bool,
    pub faults: usize,
}

impl Faults {
    pub fn read(path: &Path) -> Result<Self> {
        Matrix::read(path).map(Self)
    }

    /// Of a made-up program with 100 tests.
    pub fn example() -> Result<Self> {
        Matrix::parse(EXAMPLE_FAULTS).map(Self)
    }

    /// A notice where the matrix could be read in another way too.
    pub fn doubt(&self) -> Option<String> {
        self.0.doubt()
    }

    pub fn play(&self, simulation: Simulation, cancel: &Cancel) -> Result<Played> {
        let simulated = simulation.run(&self.0, cancel)?;
        let names = |tests: &[usize]| tests.iter().map(|&test| self.0.tests[simulated.in_play[test]].clone()).collect();
        let mut rounds = Vec::new();
        let mut kept = std::collections::BTreeSet::new();
        for (index, round) in simulated.rounds.iter().enumerate() {
            kept.extend(feedback_set(&simulated.rounds[index.saturating_sub(1)..=index]));
            rounds.push(PlayedRound {
                groups: round.groups.iter().map(|group| names(group)).collect(),
                rates: round.rates.clone(),
                feedback_set: names(&kept.iter().copied().collect::<Vec<_>>()),
            });
        }
        let selected = Selected { tests: names(&simulated.selected), rate: simulated.rate, is_proved: false };
        Ok(Played { rounds, selected, is_reached: simulated.is_reached, faults: simulated.faults })
    }

    /// Every strategy on the same seeds.
    pub fn compare(&self, simulation: Simulation, seeds: usize, cancel: &Cancel) -> Result<Vec<Averaged>> {
        simulation.averaged(&self.0, seeds, cancel)
    }

    /// By each test's own results: the best set of `size`, or else the smallest set that reveals every fault.
    pub fn select_directly(&self, simulation: Simulation, size: Option<usize>) -> Result<Selected> {
        let found = direct::select(&self.0, &simulation.in_play(&self.0)?, size);
        let tests = found.tests.iter().map(|&test| self.0.tests[test].clone()).collect();
        Ok(Selected { tests, rate: found.rate, is_proved: found.is_proved })
    }
}
