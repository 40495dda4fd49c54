//! The strategy of the paper: the first group is drawn from the tests that keep standing in the best one.

use std::collections::BTreeSet;

use super::{Round, filled_up};
use crate::core::random::Rng;

fn best(round: &Round) -> &Vec<usize> {
    &round.groups[round.ranking()[0]]
}

/// The tests that stood in the best group of two rounds in a row.
pub fn feedback_set(rounds: &[Round]) -> Vec<usize> {
    let in_both = |pair: &[Round]| {
        let earlier = best(&pair[0]);
        best(&pair[1]).iter().copied().filter(|test| earlier.binary_search(test).is_ok()).collect::<Vec<_>>()
    };
    rounds.windows(2).flat_map(in_both).collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn first_group(rounds: &[Round], places: usize, rng: &mut Rng) -> Vec<usize> {
    let (half, rest) = match rounds {
        [] => return Vec::new(),
        [only] => {
            (best(only).clone(), only.ranking().get(1).map(|&second| only.groups[second].clone()).unwrap_or_default())
        }
        [.., last] => (feedback_set(rounds), best(last).clone()),
    };
    let drawn = filled_up(Vec::new(), half.clone(), places / 2, rng);
    // The best group may be a test smaller than the first.
    filled_up(filled_up(drawn, rest, places, rng), half, places, rng)
}
