//! Additional greedy: always the test that adds most for its cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::Subject;

/// Sorts as items for their cost do. Of tests that cost nothing, the one with more items is worth more.
fn worth(items: usize, cost: f64) -> (u64, usize) {
    if items == 0 { (0, 0) } else { ((items as f64 / cost.abs()).to_bits(), if cost == 0.0 { items } else { 0 }) }
}

/// The tests up to full coverage.
pub fn prefix(subject: &Subject) -> Vec<usize> {
    let rows = &subject.coverage.rows;
    let mut open: Vec<(usize, usize)> = subject.coverage.covered().as_slice().iter().copied().enumerate().collect();
    let entry = |test: usize, open: &[(usize, usize)]| {
        let words = rows[test].as_slice();
        (
            worth(open.iter().map(|&(at, bits)| (words[at] & bits).count_ones() as usize).sum(), subject.costs[test]),
            Reverse(test),
        )
    };
    let mut waiting: BinaryHeap<_> = (0..rows.len()).into_par_iter().map(|test| entry(test, &open)).collect();
    let mut order = Vec::new();
    // What a test adds only shrinks, so just the one on top has to be counted again.
    while !open.is_empty()
        && let Some((_, Reverse(test))) = waiting.pop()
    {
        let now = entry(test, &open);
        if now.0 == worth(0, 0.0) {
            continue;
        } else if waiting.peek().is_some_and(|next| now < *next) {
            waiting.push(now);
            continue;
        }
        order.push(test);
        for (at, bits) in open.iter_mut() {
            *bits &= !rows[test].as_slice()[*at];
        }
        open.retain(|&(_, bits)| bits != 0);
    }
    order
}

/// `order`, then the other tests by all that they cover for their cost.
pub fn completed(subject: &Subject, mut order: Vec<usize>) -> Vec<usize> {
    let mut is_placed = vec![false; subject.costs.len()];
    for &test in order.iter() {
        is_placed[test] = true;
    }
    let mut rest: Vec<usize> = (0..is_placed.len()).filter(|&test| !is_placed[test]).collect();
    rest.par_sort_by_cached_key(|&test| {
        Reverse(worth(subject.coverage.rows[test].count_ones(..), subject.costs[test]))
    });
    order.extend(rest);
    order
}
