//! The evaluator: a bench that tests are run on, one after another.

use super::assignment;
use super::price::{Cost, Value};
use super::problem::{Assignment, Effect, Problem, Sequence};

/// What happened to one cell in one step.
pub struct Passage<'a> {
    pub effect: &'a Effect,
    pub cell: usize,
    pub have: Value,
    pub want: Value,
    pub left: Value,
    pub cost: Cost,
}

#[derive(Clone)]
pub struct Bench<'a> {
    problem: &'a Problem,
    values: Vec<Value>,
    /// The cells that are not kept and may hold something, with what they fall back to.
    fleeting: Vec<(usize, Value)>,
}

impl<'a> Bench<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let fleeting = problem.tracks.iter().filter(|track| !track.kept);
        let fleeting = fleeting.flat_map(|track| track.cells().map(|cell| (cell, track.initial))).collect();
        Self { problem, values: problem.start.clone(), fleeting }
    }

    /// The same bench, for other tests on the same tracks.
    pub fn for_tests_of(self, problem: &'a Problem) -> Self {
        Self { problem, ..self }
    }

    /// What a test of another closure group does in between.
    pub fn forget(&mut self) {
        self.fleeting.drain(..).for_each(|(cell, initial)| self.values[cell] = initial);
    }

    /// The assignment that makes `test` cheapest to prepare now.
    pub fn cheapest_assignment(&self, test: usize) -> Assignment {
        let mut assignment = self.problem.plain_assignment();
        assignment::cheapest(
            self.problem,
            &self.problem.effects[test],
            |_, cell| self.values[cell],
            Some(&mut assignment),
        );
        assignment
    }

    pub fn cheapest_cost(&self, test: usize) -> Cost {
        assignment::cheapest(self.problem, &self.problem.effects[test], |_, cell| self.values[cell], None)
    }

    pub fn run(&mut self, test: usize, assignment: &[u8]) -> Cost {
        self.run_watched(test, assignment, |_| {})
    }

    /// Prepares and runs a test, and gives the cost of preparing it.
    pub fn run_watched(&mut self, test: usize, assignment: &[u8], mut watch: impl FnMut(Passage<'a>)) -> Cost {
        let problem = self.problem;
        let mut total = 0;
        for effect in &problem.effects[test] {
            let (cell, track) = (problem.cell(effect, assignment), problem.track(effect));
            let have = self.values[cell];
            let (cost, left) = track.pass(have, effect.touch);
            watch(Passage { effect, cell, have, want: effect.touch.want(have), left, cost });
            self.values[cell] = left;
            total += cost;
        }
        self.forget();
        for effect in problem.effects[test].iter().filter(|effect| !problem.track(effect).kept) {
            let (cell, track) = (problem.cell(effect, assignment), problem.track(effect));
            self.values[cell] = track.pass(track.initial, effect.touch).1;
            self.fleeting.push((cell, track.initial));
        }
        total
    }
}

impl Problem {
    pub fn step_costs(&self, sequence: &Sequence) -> Vec<Cost> {
        let mut bench = Bench::new(self);
        sequence.order.iter().map(|&test| bench.run(test, &sequence.assignments[test])).collect()
    }

    pub fn cost(&self, sequence: &Sequence) -> Cost {
        self.step_costs(sequence).into_iter().sum()
    }

    /// Whether any choice of devices reaches further than the next test.
    pub fn assignments_matter_later(&self) -> bool {
        self.tracks.iter().any(|track| track.kept && track.role.devices > 1)
    }

    /// `sequence` with the best assignments filled in, where they matter to neighbours only and the search leaves them out.
    pub fn with_best_devices(&self, mut sequence: Sequence) -> Sequence {
        if !self.assignments_matter_later() && self.shared_roles().next().is_some() {
            let mut bench = Bench::new(self);
            for &test in &sequence.order {
                sequence.assignments[test] = bench.cheapest_assignment(test);
                bench.run(test, &sequence.assignments[test]);
            }
        }
        sequence
    }
}
