//! Waits between tests, and the time that they leave the tester idle.

use rustc_hash::FxHashMap;

use super::price::Cost;
use super::problem::Problem;
use super::rules::listed;

/// A test may begin its steps only so long after another has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    pub test: usize,
    /// `None` for a wait that is running already when the plan begins.
    pub after: Option<usize>,
    pub time: Cost,
}

/// The waits among some tests.
#[derive(Debug, Clone, Default)]
pub struct Waits {
    pub all: Vec<Wait>,
    /// By test, the waits that begin when it ends. Empty where there are no waits.
    begun_by: Vec<Vec<Wait>>,
}

impl Waits {
    pub fn new(all: Vec<Wait>, tests: usize) -> Self {
        let mut begun_by = vec![Vec::new(); if all.is_empty() { 0 } else { tests }];
        for wait in &all {
            if let Some(awaited) = wait.after {
                begun_by[awaited].push(*wait);
            }
        }
        Self { all, begun_by }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The waits that begin when `test` ends.
    pub fn begun_by(&self, test: usize) -> &[Wait] {
        self.begun_by.get(test).map_or(&[], Vec::as_slice)
    }

    /// The waits among `members`, numbered as they stand there.
    pub fn among(&self, members: &[usize]) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let index: FxHashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let mut all = Vec::new();
        for wait in &self.all {
            let after = wait.after.and_then(|awaited| index.get(&awaited).copied());
            if let Some(&test) = index.get(&wait.test)
                && after.is_some() == wait.after.is_some()
            {
                all.push(Wait { test, after, time: wait.time });
            }
        }
        Self::new(all, members.len())
    }
}

impl Problem {
    /// By test, the least time from the start of its steps to the end of all that runs after it (the critical path).
    pub fn tails(&self) -> Vec<Cost> {
        let mut tails = self.durations.clone();
        for &test in self.rules.sorted(&listed(self.len())).unwrap_or_default().iter().rev() {
            let mut rest = self.rules.later[test].iter().map(|&later| tails[later]).max().unwrap_or(0);
            for wait in self.waits.begun_by(test) {
                rest = rest.max(wait.time + tails[wait.test]);
            }
            tails[test] += rest;
        }
        tails
    }
}

/// The time on one bench. The default clock knows of no waits.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    now: Cost,
    /// By test, the first moment at which its steps may begin, by the waits that have begun.
    ready_at: Vec<Cost>,
}

impl Clock {
    pub fn new(problem: &Problem) -> Self {
        let mut clock = Self::default();
        clock.restart(problem);
        clock
    }

    pub fn restart(&mut self, problem: &Problem) {
        self.now = 0;
        self.ready_at.clear();
        self.ready_at.resize(problem.waits.begun_by.len(), 0);
        for wait in problem.waits.all.iter().filter(|wait| wait.after.is_none()) {
            self.ready_at[wait.test] = wait.time;
        }
    }

    pub fn knows_waits(&self) -> bool {
        !self.ready_at.is_empty()
    }

    /// How long `test` has still to wait, by the waits that have begun.
    pub fn wait_left(&self, test: usize) -> Cost {
        self.ready_at.get(test).map_or(0, |ready_at| (ready_at - self.now).max(0))
    }

    /// Lets the preparation, the waiting and the steps of `test` pass, and gives the waiting.
    #[inline]
    pub fn pass(&mut self, problem: &Problem, test: usize, preparation: Cost) -> Cost {
        if !self.knows_waits() {
            return 0;
        }
        let waiting = (self.ready_at[test] - self.now - preparation).max(0);
        self.now += preparation + waiting + problem.durations[test];
        for wait in &problem.waits.begun_by[test] {
            self.ready_at[wait.test] = self.ready_at[wait.test].max(self.now + wait.time);
        }
        waiting
    }
}
