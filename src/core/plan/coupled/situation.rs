//! A bench with its clock: all that decides what the tests that are left will cost.

use rustc_hash::FxHashSet;

use crate::core::plan::assignment;
use crate::core::plan::bench::Bench;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Assignment, Problem, Sequence};
use crate::core::plan::waits::Clock;

#[derive(Clone)]
pub struct Situation<'a> {
    problem: &'a Problem,
    pub bench: Bench<'a>,
    pub clock: Clock,
}

impl<'a> Situation<'a> {
    pub fn at_start(problem: &'a Problem) -> Self {
        Self { problem, bench: Bench::new(problem), clock: Clock::new(problem) }
    }

    pub fn without_waits(&self) -> Self {
        Self { problem: self.problem, bench: self.bench.clone(), clock: Clock::default() }
    }

    /// The preparation and waiting of one more test, and the situation after it.
    pub fn after(&self, test: usize, assignment: &[u8]) -> (Cost, Self) {
        let mut next = self.clone();
        let preparation = next.bench.run(test, assignment);
        (preparation + next.clock.pass(self.problem, test, preparation), next)
    }
}

/// `order` with the best assignments that a beam search finds in `work`: the best there are, on a short order.
pub fn with_devices(problem: &Problem, order: Vec<usize>, work: usize) -> Sequence {
    let mut beam = vec![(0, Situation::at_start(problem))];
    // For each step and each situation after it: the situation that it came from, and by which assignment.
    let mut trail: Vec<Vec<(usize, Assignment)>> = Vec::new();
    for &test in &order {
        let assignments = assignment::all(problem, &problem.effects[test], assignment::MOST_TRIED);
        let assignments = assignments.unwrap_or_else(|| vec![beam[0].1.bench.cheapest_assignment(test)]);
        let mut reached = Vec::new();
        for (parent, (spent, situation)) in beam.iter().enumerate() {
            for assignment in &assignments {
                let (cost, next) = situation.after(test, assignment);
                reached.push((spent + cost, next, (parent, assignment.clone())));
            }
        }
        reached.sort_by_key(|(cost, ..)| *cost);
        let mut seen = FxHashSet::default();
        reached.retain(|(_, situation, _)| {
            let waits: Vec<Cost> = problem.waits.all.iter().map(|wait| situation.clock.wait_left(wait.test)).collect();
            seen.insert((situation.bench.values().to_vec(), waits))
        });
        let work_a_situation = assignments.len() * (20 + (problem.start.len() + problem.len()) / 4);
        reached.truncate((work / order.len() / work_a_situation).max(1));
        let origins;
        (beam, origins) = reached.into_iter().map(|(cost, situation, origin)| ((cost, situation), origin)).unzip();
        trail.push(origins);
    }
    let mut sequence = problem.with_own_devices(order);
    let mut situation = 0;
    for (&test, mut origins) in sequence.order.iter().zip(trail).rev() {
        (situation, sequence.assignments[test]) = origins.swap_remove(situation);
    }
    sequence
}
