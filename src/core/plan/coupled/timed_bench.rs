//! A bench with its clock, and the choice of devices for a given order of a coupled group.

use rustc_hash::FxHashSet;

use crate::core::plan::assignment;
use crate::core::plan::bench::Bench;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Assignment, Problem, Sequence};
use crate::core::plan::waits::Clock;

#[derive(Clone)]
pub struct TimedBench<'a> {
    problem: &'a Problem,
    pub bench: Bench<'a>,
    pub clock: Clock,
}

impl<'a> TimedBench<'a> {
    pub fn at_start(problem: &'a Problem) -> Self {
        Self { problem, bench: Bench::new(problem), clock: Clock::new(problem) }
    }

    /// Gives the preparation and waiting.
    pub fn run(&mut self, test: usize, assignment: &[u8]) -> Cost {
        let preparation = self.bench.run(test, assignment);
        preparation + self.clock.pass(self.problem, test, preparation)
    }

    /// The preparation and waiting of one more test, and the bench after it.
    pub fn after(&self, test: usize, assignment: &[u8]) -> (Cost, Self) {
        let mut next = self.clone();
        (next.run(test, assignment), next)
    }
}

/// `order` with the best assignments that a beam search finds in `work`: the best there are, on a short order.
pub fn with_devices(problem: &Problem, order: Vec<usize>, work: usize) -> Sequence {
    let mut beam = vec![(0, TimedBench::at_start(problem))];
    // For each step and each bench after it: the bench that it came from, and by which assignment.
    let mut trail: Vec<Vec<(usize, Assignment)>> = Vec::new();
    for &test in &order {
        let assignments = assignment::all(problem, &problem.effects[test], assignment::MOST_TRIED);
        let assignments = assignments.unwrap_or_else(|| vec![beam[0].1.bench.cheapest_assignment(test)]);
        let mut reached = Vec::new();
        for (parent, (spent, bench)) in beam.iter().enumerate() {
            for assignment in &assignments {
                let (cost, next) = bench.after(test, assignment);
                reached.push((spent + cost, next, (parent, assignment.clone())));
            }
        }
        reached.sort_by_key(|(cost, ..)| *cost);
        let mut seen = FxHashSet::default();
        reached.retain(|(_, bench, _)| {
            let waits: Vec<Cost> = problem.waits.all.iter().map(|wait| bench.clock.wait_left(wait.test)).collect();
            seen.insert((bench.bench.values().to_vec(), waits))
        });
        let work_a_bench = assignments.len() * (20 + (problem.start.len() + problem.len()) / 4);
        reached.truncate((work / order.len() / work_a_bench).max(1));
        let origins;
        (beam, origins) = reached.into_iter().map(|(cost, bench, origin)| ((cost, bench), origin)).unzip();
        trail.push(origins);
    }
    let mut sequence = problem.with_own_devices(order);
    let mut bench = 0;
    for (&test, mut origins) in sequence.order.iter().zip(trail).rev() {
        (bench, sequence.assignments[test]) = origins.swap_remove(bench);
    }
    sequence
}
