//! Estimates each test's chance of failing now, and says why. A pure function of the tests and their verdicts.
//!
//! `docs/choosing.md` gives the method, and how it did on real releases.

mod backtest;
mod change;
mod history;
mod reason;
#[cfg(test)]
mod tests;
mod twins;
mod words;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use backtest::{Candidates, backtest};
pub use reason::Reason;
pub use twins::near_twins;

use crate::core::model::{Key, TestCase};
use change::Concern;
use history::History;

/// What a change that surely concerns a test adds to its chance: as much as having failed every time. No history has
/// descriptions of changes, so this one is not measured.
const ADDED_BY_A_CHANGE: f64 = 0.3;
/// As if this many failures had been expected, and seen, before any test of a section or any neighbour was run.
const FAILURES_ASSUMED_NEARBY: f64 = 0.3;
/// The section and the neighbours tell much the same, so neither counts in full.
const POWER_OF_NEARBY_VERDICTS: f64 = 0.7;
/// Tests of one section tend to fail for one defect, so the later ones of a section lose up to this share of their risk.
const LOST_TO_SPREAD: f64 = 0.1;

/// A test that passed or failed. One that was blocked or skipped tells nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    /// Its index among the listed tests.
    pub test: usize,
    pub has_failed: bool,
}

/// All that an estimate goes by. A cycle has one outcome a test at most.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// In listed order.
    pub tests: Vec<Arc<TestCase>>,
    /// The oldest first.
    pub past_cycles: Vec<Vec<Outcome>>,
    /// Of the build that is being tested.
    pub this_cycle: Vec<Outcome>,
    /// Release notes or a list of commits. It may be empty.
    pub change: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// Of failing, from 0 to 1.
    pub chance: f64,
    /// The weightiest first. There is at least one.
    pub reasons: Vec<Reason>,
}

impl Estimate {
    /// Never 0% or 100%, since nothing is certain.
    pub fn percent(&self) -> String {
        format!("{:.0}%", (100.0 * self.chance).clamp(1.0, 99.0))
    }

    /// "failed 2 of the last 3 times; next to C14, which failed in this cycle".
    pub fn why(&self) -> String {
        self.reasons.iter().map(Reason::to_string).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "about {} likely to fail: {}", self.percent(), self.why())
    }
}

/// Failures that were seen among some tests, beside those that were expected.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    seen: f64,
    expected: f64,
}

impl Tally {
    fn add(&mut self, has_failed: bool, chance: f64) {
        self.seen += f64::from(has_failed);
        self.expected += chance;
    }

    /// Seen for each expected. The more failures are `assumed` on both sides, the nearer it stays to 1.
    fn ratio(self, assumed: f64) -> f64 {
        (assumed + self.seen) / (assumed + self.expected)
    }
}

fn with_odds_times(chance: f64, factor: f64) -> f64 {
    let odds = factor * chance / (1.0 - chance);
    odds / (1.0 + odds)
}

/// The tests listed just before and just after `test`.
fn neighbours(test: usize, tests: usize) -> impl Iterator<Item = usize> {
    [test.checked_sub(1), Some(test + 1)].into_iter().flatten().filter(move |&other| other < tests)
}

/// By test, a number for its section, which is below the number of tests.
fn sections(tests: &[Arc<TestCase>]) -> Vec<usize> {
    let mut numbers: FxHashMap<Key, usize> = FxHashMap::default();
    let mut sections = Vec::new();
    for test in tests {
        let new_number = numbers.len();
        sections.push(*numbers.entry(Key::of(&test.suite)).or_insert(new_number));
    }
    sections
}

impl Evidence {
    /// Whether there is anything to go by. Otherwise every test has the same chance.
    pub fn tells_anything(&self) -> bool {
        self.past_cycles.iter().any(|cycle| !cycle.is_empty())
            || !self.this_cycle.is_empty()
            || !self.change.trim().is_empty()
    }

    /// One for each test.
    pub fn estimates(&self) -> Vec<Estimate> {
        let sections = sections(&self.tests);
        let mut history = History::new(&sections);
        for cycle in &self.past_cycles {
            history.add_cycle(cycle);
        }
        let mut estimates = history.estimates();
        for Concern { test, strength, word } in change::concerns(&self.tests, &self.change) {
            estimates[test].chance += ADDED_BY_A_CHANGE * strength;
            estimates[test].reasons.insert(0, Reason::Changed { word });
        }
        self.follow_this_cycle(&sections, &mut estimates);
        for estimate in &mut estimates {
            estimate.chance = with_odds_times(estimate.chance, history.calibration());
        }
        estimates
    }

    /// Raises the tests near which more have failed than was expected, and lowers those near which fewer have.
    fn follow_this_cycle(&self, sections: &[usize], estimates: &mut [Estimate]) {
        let tests = self.tests.len();
        let mut in_section = vec![Tally::default(); tests];
        let mut next_to = vec![Tally::default(); tests];
        let mut failed_neighbour = vec![None; tests];
        for &Outcome { test, has_failed } in &self.this_cycle {
            in_section[sections[test]].add(has_failed, estimates[test].chance);
            for neighbour in neighbours(test, tests) {
                next_to[neighbour].add(has_failed, estimates[test].chance);
                if has_failed {
                    failed_neighbour[neighbour] = Some(test);
                }
            }
        }
        for (test, estimate) in estimates.iter_mut().enumerate() {
            let section = in_section[sections[test]];
            let ratio = section.ratio(FAILURES_ASSUMED_NEARBY) * next_to[test].ratio(FAILURES_ASSUMED_NEARBY);
            estimate.chance = with_odds_times(estimate.chance, ratio.powf(POWER_OF_NEARBY_VERDICTS));
            if let Some(neighbour) = failed_neighbour[test] {
                estimate.reasons.insert(0, Reason::NeighbourFailsNow { id: self.tests[neighbour].id.clone() });
            } else if section.seen > section.expected {
                estimate.reasons.insert(0, Reason::SectionFailsNow { failures: section.seen as usize });
            }
        }
    }
}

/// The risk of each of `tests`, among which some are to be chosen: its priority times its chance, spread over sections.
pub fn risks(tests: &[Arc<TestCase>], chances: &[f64]) -> Vec<f64> {
    let mut risks: Vec<f64> = tests.iter().zip(chances).map(|(test, chance)| test.priority() * chance).collect();
    let mut riskiest_first: Vec<usize> = (0..tests.len()).collect();
    riskiest_first.sort_by(|&one, &other| risks[other].total_cmp(&risks[one]));
    let sections = sections(tests);
    let mut met_in_section = vec![0.0; tests.len()];
    for test in riskiest_first {
        met_in_section[sections[test]] += 1.0;
        risks[test] *= 1.0 - LOST_TO_SPREAD + LOST_TO_SPREAD / met_in_section[sections[test]];
    }
    risks
}
