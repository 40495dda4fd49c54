//! An order that knows what it costs as it changes, under every rule of the model.
//!
//! Each step keeps a checkpoint: what it found and left in the cells that it can touch. After a change, a step is run
//! again only if one of those cells now holds something else.

mod change;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use change::Change;

use super::bench::Bench;
use super::price::{Cost, Value};
use super::problem::{Assignment, Problem, Sequence};
use super::waits::Clock;

/// A closure group with its cost in two parts, which share no cell.
pub struct Part {
    /// The tracks that stay from step to step.
    kept: Problem,
    /// The tracks of which only the test just before counts.
    fleeting: Problem,
    assignments: Vec<Assignment>,
    /// What each of its tests is called in the order.
    tests: Vec<usize>,
}

impl Part {
    /// The tests keep the devices that they have in `sequence`.
    pub fn new(problem: &Problem, sequence: &Sequence, tests: Vec<usize>) -> Self {
        Self {
            kept: problem.with_tracks(|track| problem.tracks[track].kept),
            fleeting: problem.with_tracks(|track| !problem.tracks[track].kept),
            assignments: sequence.assignments.clone(),
            tests,
        }
    }
}

#[derive(Clone, Default)]
struct Step {
    part: usize,
    member: usize,
    /// Its place among the checkpoints.
    checkpoints: Range<usize>,
    /// A bit for each of its cells, modulo 64, to pass over most steps at a glance.
    cell_bits: u64,
    of_kept: Cost,
    of_fleeting: Cost,
    /// The test that `of_fleeting` was worked out behind.
    behind: Option<usize>,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    cell: usize,
    found: Value,
    left: Value,
}

/// What the last change replaced.
#[derive(Default)]
struct Undo {
    change: Change,
    steps: Vec<(usize, Step)>,
    checkpoints: Vec<(usize, Checkpoint)>,
    preparation: Cost,
}

pub struct Replay<'a> {
    parts: &'a [Part],
    order: Vec<usize>,
    position_of: Vec<usize>,
    /// By test.
    steps: Vec<Step>,
    checkpoints: Vec<Checkpoint>,
    preparation: Cost,
    /// The cells of all parts, one part after another. During a change, those that are followed hold their true value.
    values: Vec<Value>,
    first_cells: Vec<usize>,
    followed: Followed,
    /// By part, for working out the cost of a test behind another.
    benches: Vec<Bench<'a>>,
    clocks: Vec<Clock>,
    has_fleeting: bool,
    undo: Undo,
    /// Done since it was last taken, in the units of an `Effort`.
    pub work: usize,
}

/// The cells that may hold something other than the checkpoints say.
#[derive(Default)]
struct Followed {
    is_followed: Vec<bool>,
    /// May list cells that are no longer followed.
    cells: Vec<usize>,
    count: usize,
    cell_bits: u64,
}

impl Followed {
    fn set(&mut self, cell: usize, is_followed: bool) {
        if self.is_followed[cell] == is_followed {
            return;
        }
        self.is_followed[cell] = is_followed;
        if is_followed {
            self.cells.push(cell);
            self.count += 1;
            self.cell_bits |= bit_of(cell);
        } else {
            self.count -= 1;
            if self.is_followed.len() <= u64::BITS as usize {
                self.cell_bits &= !bit_of(cell);
            }
        }
    }

    fn clear(&mut self) {
        for cell in self.cells.drain(..) {
            self.is_followed[cell] = false;
        }
        self.count = 0;
        self.cell_bits = 0;
    }
}

fn bit_of(cell: usize) -> u64 {
    1 << (cell % 64)
}

impl<'a> Replay<'a> {
    /// `order` has every test of `parts`, which are numbered from 0.
    pub fn new(parts: &'a [Part], order: Vec<usize>) -> Self {
        let mut replay = Self {
            parts,
            position_of: super::rules::places(&order),
            steps: vec![Step::default(); order.len()],
            order,
            checkpoints: Vec::new(),
            preparation: 0,
            values: Vec::new(),
            first_cells: Vec::new(),
            followed: Followed::default(),
            benches: parts.iter().map(|part| Bench::new(&part.fleeting)).collect(),
            clocks: parts.iter().map(|part| Clock::new(&part.kept)).collect(),
            has_fleeting: parts.iter().any(|part| !part.fleeting.tracks.is_empty()),
            undo: Undo::default(),
            work: 0,
        };
        for (index, part) in parts.iter().enumerate() {
            replay.add_part(index, part);
        }
        replay.followed.is_followed = vec![false; replay.values.len()];
        for position in 0..replay.order.len() {
            replay.run(replay.order[position]);
            replay.cost_behind_neighbour(position);
        }
        replay
    }

    fn add_part(&mut self, index: usize, part: &Part) {
        let first_cell = self.values.len();
        self.first_cells.push(first_cell);
        self.values.extend_from_slice(&part.kept.start);
        let mut cells = Vec::new();
        for (member, &test) in part.tests.iter().enumerate() {
            cells.clear();
            part.kept.each_cell(member, &part.assignments[member], |_, cell| cells.push(first_cell + cell));
            cells.sort_unstable();
            cells.dedup();
            let first = self.checkpoints.len();
            self.checkpoints.extend(cells.iter().map(|&cell| Checkpoint { cell, found: 0, left: 0 }));
            self.steps[test] = Step {
                part: index,
                member,
                checkpoints: first..self.checkpoints.len(),
                cell_bits: cells.iter().fold(0, |bits, &cell| bits | bit_of(cell)),
                ..Step::default()
            };
        }
    }

    pub fn order(&self) -> &[usize] {
        &self.order
    }

    pub fn position_of(&self, test: usize) -> usize {
        self.position_of[test]
    }

    pub fn needs_work(&self, test: usize) -> bool {
        self.steps[test].of_kept + self.steps[test].of_fleeting > 0
    }

    /// Without waiting, which takes a pass over the whole order to work out.
    pub fn preparation(&self) -> Cost {
        self.preparation
    }

    /// Preparation and waiting.
    pub fn cost(&mut self) -> Cost {
        if !self.clocks.iter().any(Clock::knows_waits) {
            return self.preparation;
        }
        let mut cost = 0;
        self.each_step(|_, step_cost| cost += step_cost);
        cost
    }

    /// Calls `visit` with each test in order, and its preparation and waiting.
    pub fn each_step(&mut self, mut visit: impl FnMut(usize, Cost)) {
        for (clock, part) in self.clocks.iter_mut().zip(self.parts) {
            clock.restart(&part.kept);
        }
        for &test in &self.order {
            let step = &self.steps[test];
            let preparation = step.of_kept + step.of_fleeting;
            visit(
                test,
                preparation + self.clocks[step.part].pass(&self.parts[step.part].kept, step.member, preparation),
            );
        }
        self.work += self.order.len();
    }

    pub fn apply(&mut self, change: &Change) {
        let span = change.span();
        self.undo.change.first = change.first;
        self.order[span.clone()].clone_into(&mut self.undo.change.tests);
        self.undo.steps.clear();
        self.undo.checkpoints.clear();
        self.undo.preparation = self.preparation;

        let unmoved = change.longest_unchanged_run(&self.position_of);
        let mut moved_bits = 0;
        for &test in change.tests[..unmoved.start].iter().chain(&change.tests[unmoved.end..]) {
            moved_bits |= self.steps[test].cell_bits;
        }
        let unmoved = span.start + unmoved.start..span.start + unmoved.end;
        self.follow(moved_bits, span.clone(), |checkpoint| checkpoint.found);
        self.place(change);
        self.revisit_moved(span.start..unmoved.start);
        self.revisit_unmoved(unmoved.clone());
        self.follow(moved_bits, unmoved.clone().rev(), |checkpoint| checkpoint.left);
        self.revisit_moved(unmoved.end..span.end);
        self.revisit_unmoved(span.end..self.order.len());
        self.followed.clear();
        if self.has_fleeting {
            for position in span.start..self.order.len().min(span.end + 1) {
                if self.steps[self.order[position]].behind != position.checked_sub(1).map(|before| self.order[before]) {
                    self.cost_behind_neighbour(position);
                }
            }
        }
    }

    /// Takes back the last change.
    pub fn undo(&mut self) {
        let change = std::mem::take(&mut self.undo.change);
        self.place(&change);
        self.undo.change = change;
        while let Some((test, step)) = self.undo.steps.pop() {
            self.steps[test] = step;
        }
        while let Some((index, checkpoint)) = self.undo.checkpoints.pop() {
            self.checkpoints[index] = checkpoint;
        }
        self.preparation = self.undo.preparation;
    }

    fn place(&mut self, change: &Change) {
        self.order[change.span()].copy_from_slice(&change.tests);
        for (position, &test) in change.span().zip(&change.tests) {
            self.position_of[test] = position;
        }
        self.work += change.tests.len() / 2;
    }

    /// Follows the cells of `wanted_bits`, each from the `value` at the first of `positions` that has it.
    fn follow(
        &mut self,
        mut wanted_bits: u64,
        positions: impl Iterator<Item = usize>,
        value: fn(&Checkpoint) -> Value,
    ) {
        // A cell that only shares a bit with a wanted one is followed too, which does no harm.
        let bits_are_cells = self.values.len() <= u64::BITS as usize;
        for position in positions {
            if bits_are_cells {
                wanted_bits &= !self.followed.cell_bits;
            }
            let step = &self.steps[self.order[position]];
            if wanted_bits == 0 {
                return;
            } else if step.cell_bits & wanted_bits == 0 {
                continue;
            }
            for checkpoint in &self.checkpoints[step.checkpoints.clone()] {
                if bit_of(checkpoint.cell) & wanted_bits != 0 && !self.followed.is_followed[checkpoint.cell] {
                    self.values[checkpoint.cell] = value(checkpoint);
                    self.followed.set(checkpoint.cell, true);
                }
            }
            self.work += step.checkpoints.len() / 2;
        }
    }

    /// All cells of a step that has moved are followed.
    fn revisit_moved(&mut self, positions: Range<usize>) {
        for position in positions {
            self.revisit(self.order[position], false);
        }
    }

    /// Steps that follow each other as they did.
    fn revisit_unmoved(&mut self, positions: Range<usize>) {
        for position in positions {
            if self.followed.count == 0 {
                return;
            }
            let test = self.order[position];
            if self.steps[test].cell_bits & self.followed.cell_bits != 0 {
                self.revisit(test, true);
            }
            self.work += 1;
        }
    }

    /// Runs a step again if it finds something new. Among unmoved steps, a cell that is as it was need not be followed.
    #[inline]
    fn revisit(&mut self, test: usize, is_unmoved: bool) {
        let own = self.steps[test].checkpoints.clone();
        let mut finds_the_same = true;
        for checkpoint in &self.checkpoints[own.clone()] {
            if self.followed.is_followed[checkpoint.cell] {
                finds_the_same &= self.values[checkpoint.cell] == checkpoint.found;
            } else {
                self.values[checkpoint.cell] = checkpoint.found;
            }
        }
        self.work += own.len();
        let logged = self.undo.checkpoints.len();
        if !finds_the_same {
            self.run(test);
        }
        for (at, index) in own.enumerate() {
            let Checkpoint { cell, left, .. } = self.checkpoints[index];
            self.values[cell] = left;
            if !finds_the_same && left != self.undo.checkpoints[logged + at].1.left {
                self.followed.set(cell, true);
            } else if is_unmoved {
                self.followed.set(cell, false);
            }
        }
    }

    /// Runs a step on `values`, and renews its checkpoints.
    fn run(&mut self, test: usize) {
        let step = self.steps[test].clone();
        for index in step.checkpoints.clone() {
            self.undo.checkpoints.push((index, self.checkpoints[index]));
            self.checkpoints[index].found = self.values[self.checkpoints[index].cell];
        }
        let part = &self.parts[step.part];
        let values = &mut self.values[self.first_cells[step.part]..];
        let cost = part.kept.prepare(step.member, &part.assignments[step.member], values, &mut |_| {});
        part.kept.finish(step.member, &part.assignments[step.member], values);
        for checkpoint in &mut self.checkpoints[step.checkpoints.clone()] {
            checkpoint.left = self.values[checkpoint.cell];
        }
        self.preparation += cost - step.of_kept;
        self.steps[test].of_kept = cost;
        self.work += 6 + 3 * step.checkpoints.len();
        self.undo.steps.push((test, step));
    }

    fn cost_behind_neighbour(&mut self, position: usize) {
        let test = self.order[position];
        let step = self.steps[test].clone();
        let behind = position.checked_sub(1).map(|before| self.order[before]);
        let part = &self.parts[step.part];
        let neighbour = behind.map(|before| &self.steps[before]).filter(|before| before.part == step.part);
        let cost = match neighbour {
            _ if part.fleeting.effects[step.member].is_empty() => 0,
            Some(before) => {
                self.benches[step.part].run(before.member, &part.assignments[before.member]);
                self.benches[step.part].cheapest_cost(step.member)
            }
            None => Bench::new(&part.fleeting).cheapest_cost(step.member),
        };
        self.preparation += cost - step.of_fleeting;
        self.steps[test].of_fleeting = cost;
        self.steps[test].behind = behind;
        self.work += 10 + 8 * part.fleeting.effects[step.member].len();
        self.undo.steps.push((test, step));
    }
}
