//! Selects a small group of tests that reveals nearly all faults, from how whole groups did in earlier rounds.

pub mod direct;
mod learning;
pub mod live;
mod published;
#[cfg(test)]
mod tests;

use rand::seq::SliceRandom;

use crate::core::matrix::Matrix;
use crate::core::model::{counted, limits};
use crate::core::random::{Rng, rng};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Strategy {
    #[default]
    Auto,
    Feedback,
    Random,
}

/// All that a strategy is told: which tests, numbered from 0, stood together, and each group's rate.
#[derive(Debug, Clone, PartialEq)]
pub struct Round {
    pub groups: Vec<Vec<usize>>,
    pub rates: Vec<f64>,
}

impl Round {
    /// The groups' indices, the best first. Of equal groups the earlier is the better.
    pub fn ranking(&self) -> Vec<usize> {
        let mut groups: Vec<usize> = (0..self.groups.len()).collect();
        groups.sort_by(|&a, &b| self.rates[b].total_cmp(&self.rates[a]));
        groups
    }

    pub fn best_rate(&self) -> f64 {
        self.rates.iter().copied().fold(0.0, f64::max)
    }
}

/// The round and the group with the highest rate of all.
pub fn best_of(rounds: &[Round]) -> Option<(usize, usize)> {
    let (index, round) = rounds.iter().enumerate().rev().max_by(|a, b| a.1.best_rate().total_cmp(&b.1.best_rate()))?;
    Some((index, *round.ranking().first()?))
}

pub use published::feedback_set;

impl Strategy {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Feedback, Self::Random];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Feedback => "feedback",
            Self::Random => "random",
        }
    }

    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|known| known.name() == name).unwrap_or_default()
    }

    /// Splits all the tests evenly. The first round depends on the seed alone.
    pub fn next_groups(self, tests: usize, groups: usize, earlier: &[Round], seed: u64) -> Vec<Vec<usize>> {
        let mut rng = rng(seed, earlier.len() as u64 + 1);
        let places = tests.div_ceil(groups);
        let first = match self {
            _ if earlier.is_empty() => Vec::new(),
            Self::Random => Vec::new(),
            Self::Feedback => published::first_group(earlier, places, &mut rng),
            Self::Auto => learning::first_group(tests, earlier, places, &mut rng),
        };
        let mut all = filled_up(first, (0..tests).collect(), tests, &mut rng).into_iter();
        let mut deal = |group: usize| {
            let mut dealt: Vec<usize> =
                all.by_ref().take(tests / groups + usize::from(group < tests % groups)).collect();
            dealt.sort_unstable();
            dealt
        };
        (0..groups).map(&mut deal).collect()
    }
}

/// `chosen`, then others of `from` at random, up to `size`.
fn filled_up(mut chosen: Vec<usize>, mut from: Vec<usize>, size: usize, rng: &mut Rng) -> Vec<usize> {
    let taken: rustc_hash::FxHashSet<usize> = chosen.iter().copied().collect();
    from.retain(|test| !taken.contains(test));
    from.shuffle(rng);
    chosen.extend(from.into_iter().take(size.saturating_sub(chosen.len())));
    chosen
}

pub fn check_groups(tests: usize, groups: usize) -> Result<()> {
    if groups == 0 || groups > tests {
        refuse!(
            "{} cannot be split into {}: there must be from 1 group to as many as there are tests",
            counted(tests, "test"),
            counted(groups, "group")
        );
    }
    Ok(())
}

/// Rounds played out on a matrix of known faults.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Simulation {
    pub strategy: Strategy,
    pub groups: usize,
    pub target: f64,
    pub rounds: usize,
    /// How many of the tests are in play.
    pub sample: Option<usize>,
    pub seed: u64,
}

#[derive(Debug, Clone)]
pub struct Simulated {
    /// The matrix's row for each test of the rounds.
    pub in_play: Vec<usize>,
    pub faults: usize,
    pub rounds: Vec<Round>,
    pub selected: Vec<usize>,
    pub rate: f64,
    pub is_reached: bool,
}

/// One strategy over many seeds.
#[derive(Debug, Clone)]
pub struct Averaged {
    pub strategy: Strategy,
    pub seeds: usize,
    /// By round, the mean and the standard deviation of the best rate so far.
    pub rates: Vec<(f64, f64)>,
    /// A seed that never reaches the target counts as the limit.
    pub mean_rounds: f64,
    pub reached: usize,
}

impl Simulation {
    pub fn in_play(&self, faults: &Matrix) -> Result<Vec<usize>> {
        let all = faults.tests.len();
        if self.sample.is_some_and(|sample| sample == 0 || sample > all) {
            refuse!("the sample must be from 1 to the {} of the matrix", counted(all, "test"));
        }
        let mut tests = filled_up(Vec::new(), (0..all).collect(), self.sample.unwrap_or(all), &mut rng(self.seed, 0));
        tests.sort_unstable();
        if faults.covered_by(tests.iter().copied()).is_clear() {
            refuse!("no test in play reveals a fault, so there is no rate to raise");
        }
        Ok(tests)
    }

    pub fn run(&self, matrix: &Matrix, cancel: &Cancel) -> Result<Simulated> {
        if !(0.0..=1.0).contains(&self.target) {
            refuse!("the target must be from 0 to 1, as in 0.95");
        } else if !(1..=limits::ROUNDS).contains(&self.rounds) {
            refuse!(OverLimit: "the limit is 1 to {} rounds", limits::with_commas(limits::ROUNDS));
        }
        let in_play = self.in_play(matrix)?;
        check_groups(in_play.len(), self.groups)?;
        let faults = matrix.covered_by(in_play.iter().copied()).count_ones(..);
        let rate = |group: &[usize]| {
            matrix.covered_by(group.iter().map(|&test| in_play[test])).count_ones(..) as f64 / faults as f64
        };
        let rounds = self.play(in_play.len(), rate, cancel);
        let (round, group) = best_of(&rounds).unwrap_or_default();
        let selected = rounds[round].groups[group].clone();
        let rate = rounds[round].rates[group];
        Ok(Simulated { in_play, faults, rounds, selected, rate, is_reached: rate >= self.target })
    }

    fn play(&self, tests: usize, mut rate: impl FnMut(&[usize]) -> f64, cancel: &Cancel) -> Vec<Round> {
        let mut rounds: Vec<Round> = Vec::new();
        while rounds.len() < self.rounds
            && rounds.last().is_none_or(|last| last.best_rate() < self.target && !cancel.is_cancelled())
        {
            let groups = self.strategy.next_groups(tests, self.groups, &rounds, self.seed);
            rounds.push(Round { rates: groups.iter().map(|group| rate(group)).collect(), groups });
        }
        rounds
    }

    /// Every strategy on the same seeds, from this one's on.
    pub fn averaged(&self, matrix: &Matrix, seeds: usize, cancel: &Cancel) -> Result<Vec<Averaged>> {
        use rayon::prelude::*;
        if !(1..=10_000).contains(&seeds) {
            refuse!(OverLimit: "the limit is 1 to 10,000 seeds");
        }
        let average = |strategy| {
            let best_rates = |index: usize| {
                let simulated =
                    Self { strategy, seed: self.seed.wrapping_add(index as u64), ..*self }.run(matrix, cancel)?;
                Ok(simulated.rounds.iter().map(Round::best_rate).collect())
            };
            let runs: Vec<Vec<f64>> = (0..seeds).into_par_iter().map(best_rates).collect::<Result<_>>()?;
            let mean = |value: &dyn Fn(&Vec<f64>) -> f64| runs.iter().map(value).sum::<f64>() / seeds as f64;
            let by_round = |round: usize| {
                let best = |rates: &Vec<f64>| rates.iter().take(round + 1).copied().fold(0.0, f64::max);
                let middle = mean(&best);
                (middle, mean(&|rates| (best(rates) - middle).powi(2)).sqrt())
            };
            let reached = runs.iter().filter(|rates| rates.last().is_some_and(|&rate| rate >= self.target)).count();
            Ok(Averaged {
                strategy,
                seeds,
                rates: (0..self.rounds).map(by_round).collect(),
                mean_rounds: mean(&|rates| rates.len() as f64),
                reached,
            })
        };
        let averages = Strategy::ALL.into_iter().map(average).collect();
        if cancel.is_cancelled() { refuse!("the simulation was cancelled") } else { averages }
    }
}
