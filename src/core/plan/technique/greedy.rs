//! Always the test that is cheapest to prepare now, once from each first test.

use rayon::prelude::*;

use crate::core::plan::bench::Bench;
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::{Rules, listed};
use crate::core::plan::waits::Clock;
use crate::core::stop::{Effort, Stop};

pub fn search(group: &Group, stop: &Stop) {
    let problem = &*group.problem;
    let readers = readers_by_track(problem);
    let readiness = Readiness::new(&problem.rules);
    let firsts: Vec<usize> = (0..problem.len()).filter(|&test| readiness.is_ready(test)).collect();
    let from = |&first: &usize| {
        if first != firsts[0] && stop.is_due() {
            return None;
        }
        run(problem, &readers, first, &mut stop.all_the_time())
    };
    let keep_best = |mut kept: Vec<Best>, more: Vec<Best>| {
        kept.extend(more);
        let least = kept.iter().map(|found| found.cost).min();
        kept.retain(|found| Some(found.cost) == least);
        kept
    };
    let mut ties = firsts.par_iter().filter_map(from).map(|found| vec![found]).reduce(Vec::new, keep_best).into_iter();
    if let Some(best) = ties.next() {
        group.replace(best, ties.map(|found| found.sequence).collect());
    }
}

/// The tests whose cost can depend on each track.
fn readers_by_track(problem: &Problem) -> Vec<Vec<usize>> {
    let mut readers = vec![Vec::new(); problem.tracks.len()];
    let assignment = problem.plain_assignment();
    for test in 0..problem.len() {
        problem.each_cell(test, &assignment, |track, _| readers[track].push(test));
    }
    readers
}

/// Which tests clusters and `after` let run next.
struct Readiness<'a> {
    rules: &'a Rules,
    /// By test and by cluster, how many of those that it runs after are not yet done.
    test_waits_for: Vec<usize>,
    cluster_waits_for: Vec<usize>,
    /// The cluster that has been begun, with the number of its tests that are left.
    begun: Option<(usize, usize)>,
}

impl<'a> Readiness<'a> {
    fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            test_waits_for: rules.earlier.iter().map(Vec::len).collect(),
            cluster_waits_for: (0..rules.units.len())
                .map(|unit| rules.linked_units(unit, &rules.earlier).count())
                .collect(),
            begun: None,
        }
    }

    fn is_ready(&self, test: usize) -> bool {
        let unit = self.rules.unit[test];
        self.test_waits_for[test] == 0
            && match self.begun {
                Some((begun, _)) => unit == begun,
                None => self.cluster_waits_for[unit] == 0,
            }
    }

    fn note_done(&mut self, test: usize) {
        let unit = self.rules.unit[test];
        for &later in &self.rules.later[test] {
            self.test_waits_for[later] -= 1;
            if self.rules.unit[later] != unit {
                self.cluster_waits_for[self.rules.unit[later]] -= 1;
            }
        }
        let left = self.begun.map_or(self.rules.units[unit].len(), |(_, left)| left) - 1;
        self.begun = if left > 0 { Some((unit, left)) } else { None };
    }
}

fn run(problem: &Problem, readers: &[Vec<usize>], first: usize, effort: &mut Effort) -> Option<Best> {
    let mut bench = Bench::new(problem);
    let mut clock = Clock::new(problem);
    let mut readiness = Readiness::new(&problem.rules);
    let mut sequence = problem.with_own_devices(Vec::new());
    // A test is priced again only once something that it reads has changed.
    let mut costs: Vec<Option<Cost>> = vec![None; problem.len()];
    let mut left = listed(problem.len());
    let mut next = Some(first);
    while let Some(test) = next
        && effort.spend(left.len() + problem.start.len())
    {
        let before = bench.values().to_vec();
        sequence.assignments[test] = bench.cheapest_assignment(test);
        clock.pass(problem, test, bench.run(test, &sequence.assignments[test]));
        for (track, readers) in problem.tracks.iter().zip(readers) {
            if before[track.cells()] != bench.values()[track.cells()] {
                for &reader in readers {
                    costs[reader] = None;
                }
            }
        }
        sequence.order.push(test);
        left.retain(|&other| other != test);
        readiness.note_done(test);
        next = left.iter().copied().filter(|&other| readiness.is_ready(other)).min_by_key(|&other| {
            let preparation = *costs[other].get_or_insert_with(|| bench.cheapest_cost(other));
            preparation.max(clock.wait_left(other))
        });
    }
    sequence.order = problem.rules.mended(&[&sequence.order[..], &left].concat()).ok()?;
    let sequence = problem.with_best_devices(sequence);
    Some(Best { cost: problem.cost(&sequence), sequence })
}
