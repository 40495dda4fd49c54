//! Carbone's genetic algorithm on permutations. The slides give no parameters, so these are ours.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Found;
use super::merged::Merged;
use crate::core::random::{Rng, rng};
use crate::core::stop::Stop;

const POPULATION: usize = 100;
const GENERATIONS: usize = 2_000;
const MUTATION_RATE: f64 = 0.8;

struct Individual {
    order: Vec<usize>,
    wait: f64,
    /// Tests past this many change nothing, so cuts and swaps aim before it.
    full_after: usize,
}

/// The mother up to a cut, then the other tests as the father has them; and perhaps two tests swapped.
fn child(mother: &Individual, father: &Individual, rng: &mut Rng) -> Vec<usize> {
    let mut order = mother.order[..rng.random_range(0..=mother.full_after)].to_vec();
    let mut is_taken = vec![false; mother.order.len()];
    for &test in order.iter() {
        is_taken[test] = true;
    }
    order.extend(father.order.iter().filter(|&&test| !is_taken[test]));
    if rng.random_bool(MUTATION_RATE) {
        order.swap(rng.random_range(0..father.full_after), rng.random_range(0..is_taken.len()));
    }
    order
}

pub fn search(merged: &Merged, seeded: Option<Vec<usize>>, seed: u64, stop: &Stop) -> Found {
    let born = |order: Vec<usize>| {
        let (wait, full_after) = merged.wait(&order);
        Individual { order, wait, full_after }
    };
    let shuffled = |index: usize| {
        let mut order: Vec<usize> = (0..merged.rows.len()).collect();
        order.shuffle(&mut rng(seed, index as u64));
        order
    };
    let first = |index| match &seeded {
        Some(order) if index == 0 => born(order.clone()),
        _ => born(shuffled(index)),
    };
    let mut living: Vec<Individual> = (0..POPULATION).into_par_iter().map(first).collect();
    let mut log: Vec<(usize, f64)> = Vec::new();
    for generation in 0.. {
        living.sort_by(|a, b| a.wait.total_cmp(&b.wait));
        living.truncate(POPULATION / 2);
        if log.last().is_none_or(|last| living[0].wait < last.1) {
            log.push((generation, living[0].wait));
        }
        if generation == GENERATIONS || stop.is_due() {
            break;
        }
        let breed = |index: usize| {
            let mut rng = rng(seed, ((generation + 1) * POPULATION + index) as u64);
            born(child(&living[index], &living[rng.random_range(0..living.len())], &mut rng))
        };
        let children: Vec<Individual> = (0..living.len()).into_par_iter().with_min_len(8).map(breed).collect();
        living.extend(children);
    }
    (living.swap_remove(0).order, log)
}
