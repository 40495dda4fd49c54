//! Finds tests that share data mostly with each other, as those of one feature do, and orders them by themselves.
//!
//! Their best orders are much easier to find alone than inside the whole.

use rand::SeedableRng;
use rustc_hash::FxHashMap;

use super::anneal::Best;
use super::walk::Walk;
use crate::core::cooling::Cooling;
use crate::core::plan::ablation::is_off;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::{Rules, listed};
use crate::core::random::Rng;
use crate::core::stop::Stop;

const MOST_TESTS: usize = 32;
/// In a larger group there is no time for them.
const LARGEST_GROUP: usize = 3_000;
const WORK_A_TEST: u64 = 8_000;
const DRAWS_BETWEEN_SEARCHES: u64 = 30;

pub struct Subproblem {
    tests: Vec<usize>,
    /// Of just the tracks that no other test touches.
    kernel: Kernel,
    best: Best,
    cooling: Cooling,
    draws: u64,
}

impl Subproblem {
    pub fn all(kernel: &Kernel, rng: &mut Rng) -> Vec<Self> {
        let problem = &kernel.chains;
        if kernel.neighbours.is_some()
            || problem.assignments_matter_later()
            || !problem.rules.pins.is_empty()
            || problem.len() > LARGEST_GROUP
            || is_off("reinsertion")
        {
            return Vec::new();
        }
        let users = problem.users();
        let subproblem = |tests: Vec<usize>| {
            let own = problem.with_tracks(|track| users[track].iter().all(|(test, _)| tests.contains(test)));
            let effects = tests.iter().map(|&test| own.effects[test].clone()).collect();
            let kernel = Kernel::new(&Problem { effects, rules: Rules::none(tests.len()), ..own });
            let mut walk = Walk::new(&kernel, kernel.chains.with_own_devices(listed(tests.len())), Rng::from_rng(rng));
            let (best, cooling) = (walk.here(), walk.cooling());
            Self { tests, kernel, best, cooling, draws: 0 }
        };
        tests_of_subproblems(problem).into_iter().map(subproblem).collect()
    }

    /// One of the many orders that are the best known for the subproblem alone. Now and then it looks for a better.
    pub fn good_order(&mut self, rng: &mut Rng, stop: &Stop) -> Vec<usize> {
        let mut walk = Walk::new(&self.kernel, self.best.sequence.clone(), Rng::from_rng(rng));
        if self.draws.is_multiple_of(DRAWS_BETWEEN_SEARCHES) {
            walk.anneal(self.cooling, &mut stop.work(WORK_A_TEST * self.tests.len() as u64), &mut |_| true);
        }
        for _ in 0..2 * self.tests.len() {
            walk.step(self.cooling.last / 4.0);
        }
        self.draws += 1;
        if walk.now.cost <= self.best.cost {
            self.best = walk.here();
        }
        self.best.sequence.order.iter().map(|&test| self.tests[test]).collect()
    }
}

/// From each track's tests, takes in the track that lies most among them, again and again.
fn tests_of_subproblems(problem: &Problem) -> Vec<Vec<usize>> {
    let users = problem.users();
    let most = MOST_TESTS.min(problem.len() / 2);
    let is_free = |&test: &usize| {
        let rules = &problem.rules;
        rules.cluster_of(test).len() == 1 && rules.earlier[test].is_empty() && rules.later[test].is_empty()
    };
    let mut subproblems = Vec::new();
    let mut is_used = vec![false; users.len()];
    let mut tracks: Vec<usize> = (0..users.len()).filter(|&track| users[track].len() <= most).collect();
    tracks.sort_by_key(|&track| std::cmp::Reverse(users[track].len()));
    for first in tracks {
        let mut tests = Vec::new();
        let mut inside = FxHashMap::<usize, usize>::default();
        let mut next = Some(first).filter(|&first| !is_used[first]);
        while let Some(track) = next {
            for &(test, _) in &users[track] {
                if !tests.contains(&test) {
                    tests.push(test);
                    for effect in problem.effects[test].iter() {
                        *inside.entry(effect.track as usize).or_default() += 1;
                    }
                }
            }
            let outside = |&(&track, &count): &(&usize, &usize)| users[track].len().saturating_sub(count);
            for (&track, _) in inside.iter().filter(|pair| outside(pair) == 0) {
                is_used[track] = true;
            }
            let fitting = inside
                .iter()
                .filter(|pair| (1..=most.saturating_sub(tests.len()).min(*pair.1)).contains(&outside(pair)));
            next = fitting
                .max_by_key(|&(&track, &count)| (1000 * count / users[track].len(), track))
                .map(|(&track, _)| track);
        }
        tests.retain(is_free);
        if tests.len() > 2 {
            subproblems.push(tests);
        }
    }
    subproblems
}
