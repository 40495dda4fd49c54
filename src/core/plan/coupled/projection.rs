//! A problem cut down to a few tracks: the benches that they can make up, and the moves between those.
//!
//! Tests with the same script are one class. A class that only reads is wanted once, however many tests it has, and is
//! done as soon as its needs hold. Its other tests may have been of use, since preparing one can change the bench. So
//! that no order is lost, such a class may be run again at any time, as a *detour* on the way to another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::numbered::Numbered;
use super::script::{Script, View};
use crate::core::plan::assignment;
use crate::core::plan::exact::{Exact, Unfinished, spend};
use crate::core::plan::price::{Cost, Value};
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::Rules;
use crate::core::stop::Effort;

const MOST_BENCHES: usize = 50_000;
const MOST_ASSIGNMENTS: usize = 36;
/// Each test that `after` binds is a class of its own. With more of them, a projection ignores `after`.
const MOST_BOUND_TESTS: usize = 16;
const WORK_A_SCRIPT_ENTRY: usize = 25;

/// How many tests of each class are left, each count in bits of its own.
pub type Left = u64;

pub struct Class {
    /// One for each choice of devices.
    scripts: Vec<Script>,
    pub only_reads: bool,
    /// Its lowest bit in a [`Left`], and all its bits.
    pub one: Left,
    pub bits: Left,
    /// The classes that must be done first.
    pub earlier: Left,
}

impl Class {
    /// It is only there for an `after`.
    pub fn is_empty(&self) -> bool {
        self.scripts.iter().all(Script::is_empty)
    }
}

/// One test of a class, after any detours.
#[derive(Clone, Copy)]
pub struct Move {
    pub cost: Cost,
    pub class: u32,
    pub to: u32,
}

/// Where one test leads with no detour.
struct Steps {
    /// By class: each bench, with its cost.
    by_class: Vec<Vec<(Cost, u32)>>,
    /// The classes that only read, and whose needs hold.
    free: Left,
}

pub struct Projection {
    /// The problem's cells that a bench has.
    pub cells: Vec<usize>,
    pub classes: Vec<Class>,
    /// By test. `None` for one that has nothing to do with the tracks.
    pub class_of: Vec<Option<usize>>,
    pub all: Left,
    /// The classes that only read and run after others: the bit of each, and the bits of those others.
    late_readers: Vec<(Left, Left)>,
    pub benches: Numbered,
    /// By bench, once asked for.
    steps: Vec<Option<Arc<Steps>>>,
    moves: Vec<Option<Arc<[Move]>>>,
}

impl Projection {
    /// `tracks` are sorted. The bench at the start has the number 0.
    pub fn new(problem: &Problem, tracks: &[usize], effort: &mut Effort) -> Exact<Self> {
        let cells: Vec<usize> = tracks.iter().flat_map(|&track| problem.tracks[track].cells()).collect();
        let view = View { problem, cells: &cells };
        let rules = &problem.rules;
        let is_bound = |test: usize| !rules.earlier[test].is_empty() || !rules.later[test].is_empty();
        let keeps_afters = (0..problem.len()).filter(|&test| is_bound(test)).count() <= MOST_BOUND_TESTS;
        let mut alike: Vec<(Vec<Script>, Vec<usize>)> = Vec::new();
        let mut tests_by_scripts: FxHashMap<Vec<Script>, Vec<usize>> = FxHashMap::default();
        for (test, effects) in problem.effects.iter().enumerate() {
            let assignments = assignment::all(problem, effects, MOST_ASSIGNMENTS).ok_or(Unfinished::TooLarge)?;
            let scripts: Vec<Script> = assignments.iter().map(|devices| view.script_of(test, devices)).collect();
            spend(effort, WORK_A_SCRIPT_ENTRY * scripts.len() * (effects.len() + scripts[0].size()))?;
            if keeps_afters && is_bound(test) {
                alike.push((scripts, vec![test]));
            } else if !scripts.iter().all(Script::is_empty) {
                tests_by_scripts.entry(scripts).or_default().push(test);
            }
        }
        alike.extend(tests_by_scripts);
        alike.sort_by_key(|(_, tests)| tests[0]);

        let mut benches = Numbered::default();
        benches.number(&cells.iter().map(|&cell| problem.start[cell]).collect::<Vec<Value>>());
        let mut projection = Self {
            cells,
            classes: Vec::new(),
            class_of: vec![None; problem.len()],
            all: 0,
            late_readers: Vec::new(),
            benches,
            steps: Vec::new(),
            moves: Vec::new(),
        };
        for (scripts, tests) in alike {
            projection.add_class(scripts, &tests)?;
        }
        if keeps_afters {
            projection.add_afters(rules);
        }
        Ok(projection)
    }

    fn add_afters(&mut self, rules: &Rules) {
        for (test, earlier) in rules.earlier.iter().enumerate().filter(|(_, earlier)| !earlier.is_empty()) {
            let classes = earlier.iter().filter_map(|&other| self.class_of[other]);
            let earlier = classes.fold(0, |bits, class| bits | self.classes[class].bits);
            let Some(class) = self.class_of[test].map(|class| &mut self.classes[class]) else { continue };
            class.earlier = earlier;
            if class.only_reads {
                self.late_readers.push((class.bits, earlier));
            }
        }
    }

    fn add_class(&mut self, scripts: Vec<Script>, tests: &[usize]) -> Exact<()> {
        let only_reads = scripts.iter().all(Script::only_reads);
        let wanted = if only_reads { 1 } else { tests.len() as Left };
        let first_bit = self.classes.last().map_or(0, |class| class.bits.ilog2() + 1);
        let width = wanted.ilog2() + 1;
        if first_bit + width > Left::BITS {
            return Err(Unfinished::TooLarge);
        }
        for &test in tests {
            self.class_of[test] = Some(self.classes.len());
        }
        self.all |= wanted << first_bit;
        let bits = ((1 << width) - 1) << first_bit;
        self.classes.push(Class { scripts, only_reads, one: 1 << first_bit, bits, earlier: 0 });
        Ok(())
    }

    /// `left` without the classes that are done for nothing on this bench.
    #[inline]
    pub fn still_left(&mut self, mut left: Left, bench: u32, effort: &mut Effort) -> Exact<Left> {
        let free = match self.steps.get(bench as usize) {
            Some(Some(steps)) => steps.free,
            _ => self.steps_from(bench, effort)?.free,
        };
        loop {
            let mut done = free & left;
            for &(reader, earlier) in &self.late_readers {
                if earlier & left != 0 {
                    done &= !reader;
                }
            }
            if done == 0 {
                return Ok(left);
            }
            left &= !done;
        }
    }

    fn steps_from(&mut self, bench: u32, effort: &mut Effort) -> Exact<Arc<Steps>> {
        if let Some(Some(steps)) = self.steps.get(bench as usize) {
            return Ok(steps.clone());
        }
        if self.benches.len() > MOST_BENCHES {
            return Err(Unfinished::TooLarge);
        }
        let mut steps = Steps { by_class: Vec::new(), free: 0 };
        for class in &self.classes {
            let mut reached = Vec::new();
            for script in &class.scripts {
                for outcome in script.outcomes(self.benches.row(bench)) {
                    reached.push((outcome.cost, self.benches.number(&outcome.values)));
                }
                spend(effort, WORK_A_SCRIPT_ENTRY * script.size())?;
            }
            if class.only_reads && reached.contains(&(0, bench)) {
                steps.free |= class.bits;
            }
            steps.by_class.push(reached);
        }
        let steps = Arc::new(steps);
        self.steps.resize(self.benches.len(), None);
        self.steps[bench as usize] = Some(steps.clone());
        Ok(steps)
    }

    /// The cheapest first.
    pub fn moves_from(&mut self, bench: u32, effort: &mut Effort) -> Exact<Arc<[Move]>> {
        if let Some(Some(moves)) = self.moves.get(bench as usize) {
            return Ok(moves.clone());
        }
        let detours = self.detours_from(bench, effort)?;
        let mut moves = Vec::new();
        for class in 0..self.classes.len() {
            let mut reached = Vec::new();
            for (detour, steps) in &detours {
                reached.extend(steps.by_class[class].iter().map(|&(cost, to)| (detour + cost, to)));
            }
            reached.sort_by_key(|&(cost, _)| cost);
            // A detour that costs no more after the test is left to the next move.
            let mut cost_by_others: FxHashMap<u32, Cost> = FxHashMap::default();
            for (cost, to) in reached {
                if cost_by_others.get(&to).is_none_or(|&by_others| cost < by_others) {
                    moves.push(Move { cost, class: class as u32, to });
                }
                let steps = self.steps_from(to, effort)?;
                for (more, further) in self.detours_of(&steps).chain([(0, to)]) {
                    let by_others = cost_by_others.entry(further).or_insert(Cost::MAX);
                    *by_others = (*by_others).min(cost + more);
                }
                spend(effort, 10 + self.classes.len())?;
            }
        }
        moves.sort_by_key(|next| next.cost);
        let moves: Arc<[Move]> = moves.into();
        self.moves.resize(self.benches.len(), None);
        self.moves[bench as usize] = Some(moves.clone());
        Ok(moves)
    }

    fn detours_of<'a>(&'a self, steps: &'a Steps) -> impl Iterator<Item = (Cost, u32)> + 'a {
        let readers = self.classes.iter().zip(&steps.by_class).filter(|(class, _)| class.only_reads);
        readers.flat_map(|(_, reached)| reached.iter().copied())
    }

    /// Every bench that detours lead to, with the least that they cost (Dijkstra's algorithm).
    fn detours_from(&mut self, bench: u32, effort: &mut Effort) -> Exact<Vec<(Cost, Arc<Steps>)>> {
        let mut detours = Vec::new();
        let mut least = FxHashMap::from_iter([(bench, 0)]);
        let mut nearest = BinaryHeap::from([Reverse((0, bench))]);
        while let Some(Reverse((cost, bench))) = nearest.pop() {
            if cost > least[&bench] {
                continue;
            }
            let steps = self.steps_from(bench, effort)?;
            for (more, further) in self.detours_of(&steps) {
                if least.get(&further).is_none_or(|&known| cost + more < known) {
                    least.insert(further, cost + more);
                    nearest.push(Reverse((cost + more, further)));
                }
            }
            detours.push((cost, steps));
            spend(effort, 20 + 2 * self.classes.len())?;
        }
        Ok(detours)
    }
}
