//! The ways to search, behind one interface.

mod annealing;
pub(super) mod auto;
mod genetic;
mod greedy;
mod permutation;
pub(super) mod rounds;

use std::sync::Arc;

use rayon::prelude::*;

pub use annealing::Annealing;
pub use genetic::Genetic;

use super::coupled;
use super::group::Group;
use crate::core::stop::Stop;
use crate::error::Result;

/// How to search for the order.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Technique {
    /// Proves where it can, and otherwise gives the best found.
    #[default]
    Auto,
    /// The exact search alone.
    Permutation,
    /// Always takes the test that is cheapest now, once from each first test.
    Greedy,
    /// Simulated annealing.
    Annealing(Annealing),
    /// A genetic algorithm.
    Genetic(Genetic),
}

impl Technique {
    pub(crate) fn all() -> [Self; 5] {
        [
            Self::Auto,
            Self::Permutation,
            Self::Greedy,
            Self::Annealing(Annealing::default()),
            Self::Genetic(Genetic::default()),
        ]
    }

    /// As on the command line.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Permutation => "permutation",
            Self::Greedy => "greedy",
            Self::Annealing(_) => "annealing",
            Self::Genetic(_) => "genetic",
        }
    }

    /// With the parameters that Lima published for a suite of this size.
    pub(crate) fn as_published(self, tests: usize) -> Self {
        match self {
            Self::Annealing(_) => Self::Annealing(Annealing::PUBLISHED),
            Self::Genetic(_) => Self::Genetic(Genetic::published(tests)),
            other => other,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Annealing(annealing) => annealing.check(),
            Self::Genetic(genetic) => genetic.check(),
            _ => Ok(()),
        }
    }

    /// Improves what stands in `groups`. `patience` multiplies the work that may gain nothing before it ends.
    pub(crate) fn search(&self, groups: &[Arc<Group>], seed: u64, patience: u64, stop: &Stop) {
        for group in groups {
            group.set_idle(false);
        }
        let open: Vec<&Group> = groups.iter().map(Arc::as_ref).filter(|group| !group.is_done()).collect();
        match self {
            Self::Auto => plain_and_coupled(
                &open,
                stop,
                |plain, stop| auto::search(plain, seed, patience, stop),
                |group, stop| coupled::search(group, seed, patience, stop),
            ),
            Self::Permutation => plain_and_coupled(
                &open,
                stop,
                |plain, stop| permutation::search(plain, seed, stop),
                |group, stop| coupled::prove(group, seed, stop),
            ),
            Self::Greedy => each_group(&open, stop, greedy::search),
            Self::Annealing(annealing) => each_group(&open, stop, |group, stop| annealing.search(group, seed, stop)),
            Self::Genetic(genetic) => each_group(&open, stop, |group, stop| genetic.search(group, seed, stop)),
        }
    }
}

/// Gives the groups with recipes or waits their share of the time one by one, and the rest theirs together.
fn plain_and_coupled(
    groups: &[&Group],
    stop: &Stop,
    plain: impl Fn(&[&Group], &Stop),
    coupled: impl Fn(&Group, &Stop),
) {
    let (mut coupled_groups, plain_groups): (Vec<&Group>, Vec<&Group>) =
        groups.iter().partition(|group| group.problem.is_coupled());
    let tests_in = |groups: &[&Group]| groups.iter().map(|group| group.len()).sum::<usize>() as f64;
    if !plain_groups.is_empty() {
        plain(&plain_groups, &stop.share(tests_in(&plain_groups) / tests_in(groups)));
    }
    coupled_groups.sort_by_key(|group| group.len());
    let mut tests_left = tests_in(&coupled_groups);
    for group in coupled_groups {
        coupled(group, &stop.share(group.len() as f64 / tests_left));
        tests_left -= group.len() as f64;
    }
}

/// Runs a technique that proves nothing itself on every group, smallest first, and gives each a quick bound.
fn each_group(groups: &[&Group], stop: &Stop, search: impl Fn(&Group, &Stop) + Sync) {
    const BOUND_WORK: u64 = 10_000_000;
    let mut groups = groups.to_vec();
    groups.sort_by_key(|group| group.len());
    let mut tests_left = groups.iter().map(|group| group.len()).sum::<usize>();
    let threads = rayon::current_num_threads();
    let with_shares = groups.into_iter().map(|group| {
        let share = (group.len() * threads) as f64 / tests_left as f64;
        tests_left -= group.len();
        (group, share)
    });
    with_shares.par_bridge().for_each(|(group, share)| {
        let stop = stop.share(share);
        group.raise_bound(&mut stop.share(0.2).work(BOUND_WORK));
        search(group, &stop);
    });
}
