//! The situations of the exact search, as small numbers, and the steps between them.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::numbered::Numbered;
use crate::core::plan::assignment;
use crate::core::plan::bench::Bench;
use crate::core::plan::exact::{Exact, Unfinished, spend};
use crate::core::plan::price::{Cost, Value};
use crate::core::plan::problem::{Assignment, Problem};
use crate::core::plan::rules::listed;
use crate::core::plan::waits::Wait;
use crate::core::stop::Effort;

/// A set of tests, a bit each.
pub type Tests = u64;
pub const MOST_TESTS: usize = Tests::BITS as usize;
/// Over the cells and steps of all benches.
const MOST_ENTRIES: usize = 12_000_000;
const MOST_CLOCKS: usize = 1_000_000;
/// The clocks of a situation in which waits are ignored, or none is left.
const NO_WAITS: u32 = 0;

pub fn each(mut tests: Tests) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if tests == 0 {
            return None;
        }
        let test = tests.trailing_zeros() as usize;
        tests &= tests - 1;
        Some(test)
    })
}

fn set_of(tests: impl IntoIterator<Item = usize>) -> Tests {
    tests.into_iter().fold(0, |set, test| set | 1 << test)
}

/// All that decides what the tests that are left will cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Situation {
    pub left: Tests,
    pub bench: u32,
    clocks: u32,
}

impl Situation {
    pub fn has_waits_ahead(self) -> bool {
        self.clocks != NO_WAITS
    }

    pub fn without_waits(self) -> Self {
        Self { clocks: NO_WAITS, ..self }
    }
}

/// One test on one bench, with one choice of devices.
pub struct Step {
    pub preparation: Cost,
    pub test: u16,
    pub way: u16,
    to: u32,
}

pub struct Space {
    pub start: Situation,
    /// By test.
    pub assignments: Vec<Vec<Assignment>>,
    /// Tests that can trade places in any order at no cost. They run in listed order.
    pub twins: Vec<Vec<usize>>,
    /// By test, those that go first: its `after`s and its earlier twin.
    earlier: Vec<Tests>,
    clusters: Vec<Tests>,
    /// By cell, the tests whose preparation can depend on it.
    readers: Vec<Tests>,
    /// The tests that wait, and for each a clock: the time that it has still to wait.
    waiting: Vec<usize>,
    /// See [`Problem::tails`].
    tails: Vec<Cost>,
    /// The tests, from the one that has most to come after its own steps.
    most_urgent_first: Vec<usize>,
    benches: Numbered,
    clocks: Numbered,
    /// By bench, once asked for.
    steps: Vec<Option<Arc<[Step]>>>,
    /// What the steps take of memory, in numbers.
    entries: usize,
    /// Room to work in.
    row: Vec<i64>,
}

impl Space {
    pub fn new(problem: &Problem) -> Exact<Self> {
        if problem.len() > MOST_TESTS {
            return Err(Unfinished::TooLarge);
        }
        let mut assignments = Vec::new();
        for effects in &problem.effects {
            assignments.push(assignment::all(problem, effects, assignment::MOST_TRIED).ok_or(Unfinished::TooLarge)?);
        }
        let rules = &problem.rules;
        let twins = twins(problem);
        let mut earlier: Vec<Tests> = rules.earlier.iter().map(|earlier| set_of(earlier.iter().copied())).collect();
        for pair in twins.iter().flat_map(|twins| twins.windows(2)) {
            earlier[pair[1]] |= 1 << pair[0];
        }
        let clusters = rules.units.iter().filter(|unit| unit.len() > 1);
        let waiting: Vec<usize> = each(set_of(problem.waits.all.iter().map(|wait| wait.test))).collect();

        let tails = problem.tails();
        let mut most_urgent_first = listed(problem.len());
        most_urgent_first.sort_by_key(|&test| Reverse(tails[test] - problem.durations[test]));

        let mut benches = Numbered::default();
        let mut clocks = Numbered::default();
        let running = |&test: &usize| {
            let own = problem.waits.all.iter().find(|wait| wait.test == test && wait.after.is_none());
            own.map_or(0, |wait| wait.time)
        };
        clocks.number(&[]);
        let start = Situation {
            left: set_of(0..problem.len()),
            bench: benches.number(&problem.start),
            clocks: clocks.number(&waiting.iter().map(running).collect::<Vec<Cost>>()),
        };
        Ok(Self {
            start,
            assignments,
            twins,
            earlier,
            clusters: clusters.map(|unit| set_of(unit.iter().copied())).collect(),
            readers: readers(problem),
            waiting,
            tails,
            most_urgent_first,
            benches,
            clocks,
            steps: Vec::new(),
            entries: 0,
            row: Vec::new(),
        })
    }

    pub fn values(&self, bench: u32) -> &[Value] {
        self.benches.row(bench)
    }

    /// The tests that may run next.
    pub fn ready(&self, problem: &Problem, left: Tests) -> Tests {
        let position = problem.len() - left.count_ones() as usize;
        let begun = self.clusters.iter().find(|&&cluster| cluster & left != 0 && cluster & !left != 0);
        let mut ready = begun.map_or(left, |cluster| cluster & left);
        for &(pinned_at, test) in &problem.rules.pins {
            ready &= if pinned_at == position { 1 << test } else { !(1 << test) };
        }
        set_of(each(ready).filter(|&test| self.earlier[test] & left == 0))
    }

    /// Of every test, the cheapest first.
    pub fn steps_from(&mut self, problem: &Problem, bench: u32, effort: &mut Effort) -> Exact<Arc<[Step]>> {
        if self.clocks.len() > MOST_CLOCKS {
            return Err(Unfinished::TooLarge);
        }
        if let Some(Some(steps)) = self.steps.get(bench as usize) {
            return Ok(steps.clone());
        }
        if self.entries + self.benches.len() * problem.start.len() > MOST_ENTRIES {
            return Err(Unfinished::TooLarge);
        }
        let from = Bench::holding(problem, self.benches.row(bench));
        let mut steps = Vec::new();
        for (test, assignments) in self.assignments.iter().enumerate() {
            for (way, assignment) in assignments.iter().enumerate() {
                let mut next = from.clone();
                let preparation = next.run(test, assignment);
                let to = self.benches.number(next.values());
                steps.push(Step { preparation, test: test as u16, way: way as u16, to });
            }
            spend(effort, assignments.len() * (40 + problem.start.len()))?;
        }
        steps.sort_by_key(|step| step.preparation);
        let steps: Arc<[Step]> = steps.into();
        self.entries += 2 * steps.len();
        self.steps.resize(self.benches.len(), None);
        self.steps[bench as usize] = Some(steps.clone());
        Ok(steps)
    }

    /// The preparation and waiting of a step, and the situation after it.
    pub fn after(&mut self, problem: &Problem, situation: Situation, step: &Step) -> (Cost, Situation) {
        let test = usize::from(step.test);
        let left = situation.left & !(1 << test);
        let mut next = Situation { left, bench: self.without_unread(step.to, left), clocks: NO_WAITS };
        if !situation.has_waits_ahead() {
            return (step.preparation, next);
        }
        let clocks = self.clocks.row(situation.clocks);
        let wait_left = self.waiting.binary_search(&test).map_or(0, |clock| clocks[clock]);
        let cost = step.preparation.max(wait_left);
        if self.waiting.iter().any(|&waiting| left >> waiting & 1 == 1) {
            self.row.clear();
            self.row.extend(clocks.iter().map(|clock| (clock - cost - problem.durations[test]).max(0)));
            for wait in problem.waits.begun_by(test) {
                let clock = &mut self.row[self.waiting.partition_point(|&waiting| waiting < wait.test)];
                *clock = wait.time.max(*clock);
            }
            let is_to_begin = |wait: &Wait| wait.after.is_some_and(|awaited| left >> awaited & 1 == 1);
            if self.row.iter().any(|&clock| clock > 0) || problem.waits.all.iter().any(is_to_begin) {
                next.clocks = self.clocks.number(&self.row);
            }
        }
        (cost, next)
    }

    /// The bench with 0 in each cell that no test of `left` reads, so that benches with one future are one.
    fn without_unread(&mut self, bench: u32, left: Tests) -> u32 {
        let values = self.benches.row(bench);
        if values.iter().zip(&self.readers).all(|(&value, readers)| value == 0 || readers & left != 0) {
            return bench;
        }
        self.row.clear();
        for (&value, readers) in values.iter().zip(&self.readers) {
            self.row.push(if readers & left != 0 { value } else { 0 });
        }
        self.benches.number(&self.row)
    }

    /// What the steps of the tests that are left cannot fill of the time that the waits make them take.
    pub fn unfilled_wait(&self, problem: &Problem, situation: Situation) -> Cost {
        let is_left = |test: usize| situation.left >> test & 1 == 1;
        let (mut all_steps, mut longest) = (0, 0);
        // Tests run one at a time, and with no preparation this order would end soonest (Jackson's rule).
        for &test in self.most_urgent_first.iter().filter(|&&test| is_left(test)) {
            longest = longest.max(all_steps + self.tails[test]);
            all_steps += problem.durations[test];
        }
        for (&test, clock) in self.waiting.iter().zip(self.clocks.row(situation.clocks)) {
            if is_left(test) {
                longest = longest.max(clock + self.tails[test]);
            }
        }
        longest - all_steps
    }
}

fn readers(problem: &Problem) -> Vec<Tests> {
    let mut readers = vec![0; problem.start.len()];
    for (test, effects) in problem.effects.iter().enumerate() {
        for need in effects.iter().filter(|effect| effect.touch.is_need()) {
            let reach = problem.recipes_of(need.track as usize).map_or(&[][..], |recipes| &recipes.reach);
            for &track in reach.iter().chain([&(need.track as usize)]) {
                for cell in problem.tracks[track].cells() {
                    readers[cell] |= 1 << test;
                }
            }
        }
    }
    readers
}

/// Every test, in classes that can trade places in any order at no cost.
pub fn twins(problem: &Problem) -> Vec<Vec<usize>> {
    let rules = &problem.rules;
    let mut index_of = FxHashMap::default();
    let mut twins: Vec<Vec<usize>> = Vec::new();
    for test in 0..problem.len() {
        let is_in_a_wait = problem.waits.all.iter().any(|wait| wait.test == test);
        let alone = (rules.is_pinned(test) || is_in_a_wait).then_some(test);
        let cluster = (rules.cluster_of(test).len() > 1).then_some(rules.unit[test]);
        let duration = if problem.waits.is_empty() { 0 } else { problem.durations[test] };
        let likeness = (&problem.effects[test], duration, alone, cluster, &rules.earlier[test], &rules.later[test]);
        let index = *index_of.entry(likeness).or_insert(twins.len());
        if index == twins.len() {
            twins.push(Vec::new());
        }
        twins[index].push(test);
    }
    twins
}
