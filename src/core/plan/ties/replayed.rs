//! Known ties where recipes or waits couple the data. One order is replayed to see what each step really changes.
//!
//! Two steps may trade places if neither changes what the other can read: each then finds the same bench as before.
//! No step passes one that begins or ends a wait, so the same time goes by within each wait.

use super::Ties;
use super::known::{Window, most_sets_for, rules_keep_behind};
use crate::core::plan::bench::Bench;
use crate::core::plan::coupled::space::twins;
use crate::core::plan::problem::{Problem, Sequence};

/// What one step of the order has to do with the bench.
#[derive(Default)]
struct Footprint {
    read_cells: Vec<usize>,
    changed_cells: Vec<usize>,
    is_part_of_a_wait: bool,
}

impl Footprint {
    fn disturbs(&self, other: &Self) -> bool {
        self.is_part_of_a_wait || self.changed_cells.iter().any(|cell| other.read_cells.contains(cell))
    }
}

/// By test.
fn footprints(problem: &Problem, sequence: &Sequence) -> Vec<Footprint> {
    let mut footprints: Vec<Footprint> = (0..problem.len()).map(|_| Footprint::default()).collect();
    let mut bench = Bench::new(problem);
    for &test in &sequence.order {
        let assignment = &sequence.assignments[test];
        let mut found = Vec::new();
        problem.each_cell(test, assignment, |_, cell| found.push((cell, bench.values()[cell])));
        bench.run(test, assignment);
        for (cell, value) in found {
            footprints[test].read_cells.push(cell);
            if bench.values()[cell] != value {
                footprints[test].changed_cells.push(cell);
            }
        }
    }
    for wait in &problem.waits.all {
        footprints[wait.test].is_part_of_a_wait = true;
        if let Some(awaited) = wait.after {
            footprints[awaited].is_part_of_a_wait = true;
        }
    }
    footprints
}

impl Ties {
    pub(super) fn by_replay(problem: &Problem, sequence: &Sequence) -> Self {
        // On a bench that forgets, every step changes everything.
        if problem.tracks.iter().any(|track| !track.kept) {
            return Self::only(sequence);
        }
        let mut ties = Self::of_twins(&twins(problem), false);
        let class = ties.class.clone();
        let footprints = footprints(problem, sequence);
        let must_stay_behind = |test: usize, earlier: usize| {
            let (own, other) = (&footprints[test], &footprints[earlier]);
            let are_twins = class[test] == class[earlier];
            are_twins || own.disturbs(other) || other.disturbs(own) || rules_keep_behind(&problem.rules, test, earlier)
        };
        let most_sets = most_sets_for(problem.len());
        let mut node = 0;
        let mut rest = &sequence.order[..];
        while !rest.is_empty() {
            let mut window = Window::empty();
            for &test in rest.iter().take(Window::MOST_TESTS) {
                let mut behind = 0;
                for (bit, &earlier) in rest[..window.len()].iter().enumerate() {
                    if must_stay_behind(test, earlier) {
                        behind |= 1 << bit;
                    }
                }
                if !window.admit(behind, most_sets) {
                    break;
                }
            }
            let tests;
            (tests, rest) = rest.split_at(window.len());
            node = ties.add_window(node, tests, &window, sequence);
        }
        ties
    }
}
