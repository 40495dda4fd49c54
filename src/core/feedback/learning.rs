//! `auto`: learns from every group of every round which tests are strong.
//!
//! A group's strength is taken to be a base, plus a share for each of its tests, plus noise. Most tests have no share,
//! since others reveal their faults too. Gibbs sampling gives each test's likely share, and the first group takes the
//! tests with the greatest.

use rand::RngExt;

use super::Round;
use crate::core::random::Rng;

/// Shares in units of the strengths' spread, and how likely each is against no share.
const SHARES: [(f64, f64); 4] = [(0.0, 1.0), (0.5, 0.12), (1.0, 0.025), (2.0, 0.004)];
const NOISE: f64 = 0.5;
const SWEEPS: usize = 120;
const WARM_UP: usize = 20;

/// Each further fault is harder to find, so a step near the top counts for more.
fn strength(rate: f64) -> f64 {
    -(1.1 - rate).ln()
}

pub fn first_group(tests: usize, rounds: &[Round], places: usize, rng: &mut Rng) -> Vec<usize> {
    let mut stood_in = vec![Vec::new(); tests];
    let mut unexplained = Vec::new();
    for (group, &rate) in rounds.iter().flat_map(|round| round.groups.iter().zip(&round.rates)) {
        for &test in group.iter() {
            stood_in[test].push(unexplained.len());
        }
        unexplained.push(strength(rate));
    }
    let unit = spread(rounds);
    for strength in unexplained.iter_mut() {
        *strength /= unit;
    }
    // A larger group has no more tests that matter, so each is less likely to be one.
    let rarity = (25.0 / places as f64).min(2.0);
    let mut shares = vec![0.0; tests];
    let mut sums = vec![0.0; tests];
    let mut total = unexplained.iter().sum::<f64>();
    let count = unexplained.len() as f64;
    for sweep in 0..SWEEPS {
        for (test, groups) in stood_in.iter().enumerate() {
            // The base is the mean of what is unexplained, so it moves with every share.
            let (own, old) = (groups.len() as f64, shares[test]);
            let weight = own - own * own / count;
            let pull = groups.iter().map(|&group| unexplained[group]).sum::<f64>() - own * total / count + weight * old;
            let fits = SHARES.map(|(share, _)| share * (pull - share * weight / 2.0) / (NOISE * NOISE));
            let best_fit = fits.into_iter().fold(0.0, f64::max);
            let odds: [f64; 4] = std::array::from_fn(|at| {
                (fits[at] - best_fit).exp() * SHARES[at].1 * if at == 0 { 1.0 } else { rarity }
            });
            let all: f64 = odds.iter().sum();
            if sweep >= WARM_UP {
                sums[test] += odds.iter().zip(SHARES).map(|(odds, (share, _))| odds * share).sum::<f64>() / all;
            }
            let mut drawn = rng.random::<f64>() * all;
            let is_drawn = |odds: &f64| {
                drawn -= odds;
                drawn < 0.0
            };
            shares[test] = SHARES[odds.iter().position(is_drawn).unwrap_or(0)].0;
            if shares[test] != old {
                for &group in groups.iter() {
                    unexplained[group] -= shares[test] - old;
                }
                total -= own * (shares[test] - old);
            }
        }
    }
    let mut ranked = super::filled_up(Vec::new(), (0..tests).collect(), tests, rng);
    ranked.sort_by(|&a, &b| sums[b].total_cmp(&sums[a]));
    // A tenth of the places are drawn anew, so that a group that just falls short is not tried for ever.
    let (sure, open) = ranked.split_at(places - places.div_ceil(10));
    super::filled_up(sure.to_vec(), open.iter().copied().take(places.div_ceil(2)).collect(), places, rng)
}

/// Of the groups that were drawn at random, within their rounds.
fn spread(rounds: &[Round]) -> f64 {
    let mut squares = 0.0;
    let mut freedom = 0.0;
    for (index, round) in rounds.iter().enumerate() {
        let rates = &round.rates[usize::from(index > 0 && round.rates.len() > 2)..];
        let mean = rates.iter().map(|&rate| strength(rate)).sum::<f64>() / rates.len() as f64;
        squares += rates.iter().map(|&rate| (strength(rate) - mean).powi(2)).sum::<f64>();
        freedom += rates.len() as f64 - 1.0;
    }
    (squares / f64::max(freedom, 1.0)).sqrt().max(1e-4)
}
