//! The matrix with items that the same tests cover merged into one, which weighs as many.

use fixedbitset::FixedBitSet;
use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Subject;

pub struct Merged<'a> {
    pub rows: Vec<FixedBitSet>,
    pub weights: Vec<u32>,
    pub costs: &'a [f64],
}

impl<'a> Merged<'a> {
    pub fn of(subject: &'a Subject) -> Self {
        let matrix = &subject.coverage;
        let mut rng = crate::core::random::rng(0, 0);
        // The sum of 128 random bits a test stands for the set of tests that cover an item.
        let mut prints = vec![0u128; matrix.width()];
        for row in &matrix.rows {
            let print: u128 = rng.random();
            for item in row.ones() {
                prints[item] ^= print;
            }
        }
        let mut known = FxHashMap::default();
        let mut weights = Vec::new();
        let mut kept = Vec::new();
        for (item, print) in prints.into_iter().enumerate().filter(|&(_, print)| print != 0) {
            let merged = *known.entry(print).or_insert(kept.len());
            if merged == kept.len() {
                kept.push(item);
                weights.push(0);
            }
            weights[merged] += 1;
        }
        let narrow = |row: &FixedBitSet| {
            let word = |items: &[usize]| items.iter().rev().fold(0, |word, &item| word << 1 | usize::from(row[item]));
            FixedBitSet::with_capacity_and_blocks(kept.len(), kept.chunks(usize::BITS as usize).map(word))
        };
        Self { rows: matrix.rows.par_iter().map(narrow).collect(), weights, costs: &subject.costs }
    }

    /// The sum over all items of the cost spent when each is first covered, and how many tests that takes.
    pub fn wait(&self, order: &[usize]) -> (f64, usize) {
        let mut covered = vec![0usize; self.rows[0].as_slice().len()];
        let mut open = self.weights.len();
        let mut spent = 0.0;
        let mut wait = 0.0;
        for (position, &test) in order.iter().enumerate() {
            let mut gain = 0;
            for (at, (covered, word)) in covered.iter_mut().zip(self.rows[test].as_slice()).enumerate() {
                let mut new = word & !*covered;
                *covered |= word;
                while new != 0 {
                    gain += self.weights[at * usize::BITS as usize + new.trailing_zeros() as usize];
                    new = new & (new - 1);
                    open -= 1;
                }
            }
            wait += f64::from(gain) * (spent + self.costs[test] / 2.0);
            spent += self.costs[test];
            if open == 0 {
                return (wait, position + 1);
            }
        }
        (f64::INFINITY, order.len())
    }
}
