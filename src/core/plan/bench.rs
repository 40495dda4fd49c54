//! The evaluator: a bench that tests are run on, one after another. Every cost is checked against it.

use super::assignment;
use super::price::{Cost, Value};
use super::problem::{Assignment, Problem, Sequence};
use super::recipes::{Job, Need};
use super::waits::Clock;

#[derive(Clone)]
pub struct Bench<'a> {
    problem: &'a Problem,
    values: Vec<Value>,
    /// The cells that are not kept and may hold something, with what they fall back to.
    fleeting: Vec<(usize, Value)>,
}

/// What one step takes before the test's own steps can begin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StepCost {
    pub preparation: Cost,
    pub waiting: Cost,
}

impl StepCost {
    pub fn total(self) -> Cost {
        self.preparation + self.waiting
    }
}

impl<'a> Bench<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut fleeting = Vec::new();
        for track in problem.tracks.iter().filter(|track| !track.kept) {
            fleeting.extend(track.cells().map(|cell| (cell, track.initial)));
        }
        Self { problem, values: problem.start.clone(), fleeting }
    }

    /// `values` are by cell.
    pub fn holding(problem: &'a Problem, values: &[Value]) -> Self {
        Self { values: values.to_vec(), ..Self::new(problem) }
    }

    /// The same bench, for other tests on the same tracks.
    pub fn for_tests_of(self, problem: &'a Problem) -> Self {
        Self { problem, ..self }
    }

    /// By cell.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// What a test of another closure group does in between.
    pub fn forget(&mut self) {
        for (cell, initial) in self.fleeting.drain(..) {
            self.values[cell] = initial;
        }
    }

    /// The assignment that makes `test` cheapest to prepare now.
    pub fn cheapest_assignment(&self, test: usize) -> Assignment {
        let problem = self.problem;
        let mut cheapest = problem.plain_assignment();
        if cheapest.is_empty() {
            return cheapest;
        }
        if problem.has_recipes() {
            let all = assignment::all(problem, &problem.effects[test], assignment::MOST_TRIED).unwrap_or_default();
            return all.into_iter().min_by_key(|assignment| self.cost_with(test, assignment)).unwrap_or(cheapest);
        }
        assignment::cheapest(problem, &problem.effects[test], |_, cell| self.values[cell], Some(&mut cheapest));
        cheapest
    }

    pub fn cheapest_cost(&self, test: usize) -> Cost {
        if self.problem.has_recipes() {
            return self.cost_with(test, &self.cheapest_assignment(test));
        }
        assignment::cheapest(self.problem, &self.problem.effects[test], |_, cell| self.values[cell], None)
    }

    fn cost_with(&self, test: usize, assignment: &[u8]) -> Cost {
        self.problem.prepare(test, assignment, &mut self.values.clone(), &mut |_| {})
    }

    /// Prepares and runs a test, and gives the cost of preparing it.
    pub fn run(&mut self, test: usize, assignment: &[u8]) -> Cost {
        let cost = self.prepare(test, assignment, |_| {});
        self.finish(test, assignment);
        cost
    }

    /// `watch` hears of each job, in an order in which they can be done.
    pub fn prepare(&mut self, test: usize, assignment: &[u8], mut watch: impl FnMut(Job)) -> Cost {
        self.problem.prepare(test, assignment, &mut self.values, &mut watch)
    }

    /// Runs a test that is prepared. Of what is not kept, there stays what it would leave on a fresh bench.
    pub fn finish(&mut self, test: usize, assignment: &[u8]) {
        let problem = self.problem;
        problem.finish(test, assignment, &mut self.values);
        self.forget();
        let mut forgets_recipes = false;
        problem.each_cell(test, assignment, |track, cell| {
            if !problem.tracks[track].kept {
                self.values[cell] = problem.tracks[track].initial;
                self.fleeting.push((cell, problem.tracks[track].initial));
                forgets_recipes |= problem.recipes_of(track).is_some();
            }
        });
        if forgets_recipes {
            // Only a stateless bench does, and that keeps nothing which a second run could change.
            problem.prepare(test, assignment, &mut self.values, &mut |_| {});
            problem.finish(test, assignment, &mut self.values);
        } else if !self.fleeting.is_empty() {
            for effect in problem.effects[test].iter().filter(|effect| !problem.track(effect).kept) {
                let track = problem.track(effect);
                self.values[problem.cell(effect, assignment)] = track.pass(track.initial, effect.touch).1;
            }
        }
    }
}

impl Problem {
    /// Brings about the needs of `test`, highest first, which is the order of the tracks.
    #[inline]
    pub fn prepare(&self, test: usize, assignment: &[u8], values: &mut [Value], watch: &mut impl FnMut(Job)) -> Cost {
        let needs = self.effects[test].iter().map(|effect| Need {
            track: effect.track as usize,
            device: self.track(effect).role.device(assignment, effect.slot),
            touch: effect.touch,
        });
        self.bring_about_all(needs, values, watch)
    }

    /// Applies what `test` leaves.
    #[inline]
    pub fn finish(&self, test: usize, assignment: &[u8], values: &mut [Value]) {
        for effect in &self.effects[test] {
            let cell = self.cell(effect, assignment);
            values[cell] = effect.touch.left(values[cell]).min(self.track(effect).ceiling);
        }
    }

    /// Calls `visit` with the track and the cell of all that a step can read or change. One may come twice.
    pub fn each_cell(&self, test: usize, assignment: &[u8], mut visit: impl FnMut(usize, usize)) {
        for effect in &self.effects[test] {
            let device = self.track(effect).role.device(assignment, effect.slot);
            visit(effect.track as usize, self.track(effect).first_cell + device);
            if let Some(recipes) = self.recipes_of(effect.track as usize)
                && effect.touch.is_need()
            {
                for &track in &recipes.reach {
                    visit(track, self.tracks[track].first_cell + device);
                }
            }
        }
    }

    pub fn steps(&self, sequence: &Sequence) -> Vec<StepCost> {
        let mut bench = Bench::new(self);
        let mut clock = Clock::new(self);
        let mut steps = Vec::with_capacity(sequence.order.len());
        for &test in &sequence.order {
            let preparation = bench.run(test, &sequence.assignments[test]);
            steps.push(StepCost { preparation, waiting: clock.pass(self, test, preparation) });
        }
        steps
    }

    pub fn step_costs(&self, sequence: &Sequence) -> Vec<Cost> {
        self.steps(sequence).into_iter().map(StepCost::total).collect()
    }

    pub fn cost(&self, sequence: &Sequence) -> Cost {
        self.steps(sequence).into_iter().map(StepCost::total).sum()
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
