//! A genetic algorithm on orders. Each child settles by a short local search before it is judged.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::core::cooling::Cooling;
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::problem::Sequence;
use crate::core::random::{Rng, rng};
use crate::core::stop::Stop;
use crate::error::{Result, refuse};

/// The parameters of the genetic algorithm.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Genetic {
    /// How many orders live at a time.
    pub population: usize,
    /// The chance that a child has two parents.
    pub crossing_rate: f64,
    /// The chance that a child has two tests swapped.
    pub mutation_rate: f64,
    /// How many generations are bred.
    pub iterations: usize,
}

impl Default for Genetic {
    fn default() -> Self {
        Self { population: 12, crossing_rate: 0.6, mutation_rate: 0.5, iterations: 60 }
    }
}

impl Genetic {
    /// Table 6.1 of the thesis, by the nearest size of suite.
    pub(super) fn published(tests: usize) -> Self {
        let (population, mutation_rate, iterations) = match tests {
            0..=14 | 23..=50 => (50, 0.1, 10),
            15..=22 => (50, 0.2, 10),
            51..=86 => (80, 0.2, 20),
            _ => (60, 0.2, 30),
        };
        Self { population, crossing_rate: 0.5, mutation_rate, iterations }
    }

    pub(super) fn check(&self) -> Result<()> {
        if !(2..=1000).contains(&self.population) {
            refuse!("the population must be from 2 to 1,000");
        }
        if ![self.crossing_rate, self.mutation_rate].iter().all(|rate| (0.0..=1.0).contains(rate)) {
            refuse!("the crossing and mutation rates must be from 0 to 1");
        }
        Ok(())
    }

    pub(super) fn search(&self, group: &Group, seed: u64, stop: &Stop) {
        const WORK_A_TEST: u64 = 4_000;
        let suited = group.cooling(group.best().sequence, rng(seed, 0));
        let cooling = Cooling { first: (suited.first * suited.last).sqrt(), ..suited };
        let mut population = vec![group.best()];
        for generation in 0..=self.iterations {
            let breed = |index: usize| {
                let mut rng = rng(seed, (generation * self.population + index) as u64);
                if stop.is_due() {
                    return None;
                }
                let mut child = self.child(&population, &mut rng);
                if generation == 0 && index > 0 {
                    child.order.shuffle(&mut rng);
                }
                child.order = group.problem.rules.mended(&child.order).ok()?;
                Some(group.anneal(child, cooling, rng, &mut stop.work(WORK_A_TEST * group.len() as u64), &mut |_| true))
            };
            let children: Vec<Best> = (0..self.population).into_par_iter().filter_map(breed).collect();
            population.extend(children);
            population.sort();
            // Orders of one cost are mostly one order, and would crowd out the rest.
            population.dedup_by_key(|best| best.cost);
            population.truncate(self.population);
            group.offer(&population[0]);
            if stop.is_due() || group.gap() == 0 {
                break;
            }
        }
    }

    /// `population` is sorted, so the lower of two draws wins a tournament.
    fn child(&self, population: &[Best], rng: &mut Rng) -> Sequence {
        let mut parent =
            || &population[rng.random_range(0..population.len()).min(rng.random_range(0..population.len()))].sequence;
        let mut child = parent().clone();
        let other = parent();
        let tests = child.order.len();
        let mut two_places =
            |rate| rng.random_bool(rate).then(|| (rng.random_range(0..tests), rng.random_range(0..tests)));
        if let Some((one, another)) = two_places(self.crossing_rate) {
            // A stretch of one parent is put in the order that the other gives those tests.
            let place = crate::core::plan::rules::places(&other.order);
            let stretch = &mut child.order[one.min(another)..=one.max(another)];
            stretch.sort_by_key(|&test| place[test]);
            for &test in stretch.iter() {
                child.assignments[test].clone_from(&other.assignments[test]);
            }
        }
        if let Some((one, another)) = two_places(self.mutation_rate) {
            child.order.swap(one, another);
        }
        child
    }
}
