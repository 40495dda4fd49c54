//! What the past cycles say of each test's chance of failing.

use super::{Estimate, Outcome, Reason, Tally};

// `docs/choosing.md` says which real histories these were set on.
const LEAST_CHANCE: f64 = 0.03;
const ADDED_FOR_A_NEW_TEST: f64 = 0.03;
/// Each is multiplied by a failure rate: the test's own, and its section's.
const WEIGHT_OF_OWN_RATE: f64 = 0.3;
const WEIGHT_OF_SECTIONS_RATE: f64 = 0.05;
/// A verdict counts this much of the one after it.
const DECAY: f64 = 0.7;
/// A section's rate is taken as if it had this many more tests that never failed, so that one test does not decide it.
const SOUND_TESTS_ASSUMED: f64 = 2.0;
/// As if this many failures had been expected, and seen, before the project's first cycle.
const FAILURES_ASSUMED_IN_PROJECT: f64 = 3.0;

/// A reason counts the failures among this many of the latest verdicts.
const RECENT_RUNS: u32 = 5;

#[derive(Debug, Clone, Copy, Default)]
struct Record {
    runs: u32,
    /// Older ones count less.
    decayed_runs: f64,
    decayed_failures: f64,
    /// A bit for each of the latest runs, set for a failure. The lowest is the last run.
    latest_failures: u32,
}

impl Record {
    fn failure_rate(self) -> f64 {
        if self.runs == 0 { 0.0 } else { self.decayed_failures / self.decayed_runs }
    }

    fn reason(self) -> Reason {
        let runs = self.runs.min(RECENT_RUNS);
        let failures = (self.latest_failures % (1 << RECENT_RUNS)).count_ones();
        if runs == 0 {
            Reason::New
        } else if failures > 0 {
            Reason::Failed { failures, runs }
        } else if self.decayed_failures > 0.0 {
            Reason::FailedLongAgo
        } else {
            Reason::NeverFailed { runs: self.runs }
        }
    }
}

pub(super) struct History<'a> {
    /// Both by test.
    sections: &'a [usize],
    records: Vec<Record>,
    /// Of all tests, against the chances that they had before each cycle.
    project: Tally,
}

impl<'a> History<'a> {
    pub fn new(sections: &'a [usize]) -> Self {
        Self { sections, records: vec![Record::default(); sections.len()], project: Tally::default() }
    }

    pub fn add_cycle(&mut self, outcomes: &[Outcome]) {
        if outcomes.is_empty() {
            return;
        }
        let chances = self.chances();
        self.project = Tally { seen: DECAY * self.project.seen, expected: DECAY * self.project.expected };
        for &Outcome { test, has_failed } in outcomes {
            self.project.add(has_failed, chances[test]);
            let record = &mut self.records[test];
            record.runs += 1;
            record.decayed_runs = DECAY * record.decayed_runs + 1.0;
            record.decayed_failures = DECAY * record.decayed_failures + f64::from(has_failed);
            record.latest_failures = record.latest_failures << 1 | u32::from(has_failed);
        }
    }

    /// How much more often than [`Self::chances`] said this project's tests have failed.
    pub fn calibration(&self) -> f64 {
        self.project.ratio(FAILURES_ASSUMED_IN_PROJECT)
    }

    /// `None` for a test that has never been run.
    pub fn failed_last_time(&self, test: usize) -> Option<bool> {
        let record = self.records[test];
        if record.runs == 0 { None } else { Some(record.latest_failures & 1 == 1) }
    }

    fn rates_by_section(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.records.len()];
        let mut tests = vec![SOUND_TESTS_ASSUMED; self.records.len()];
        for (record, &section) in self.records.iter().zip(self.sections) {
            if record.runs > 0 {
                sums[section] += record.failure_rate();
                tests[section] += 1.0;
            }
        }
        sums.iter().zip(tests).map(|(sum, tests)| sum / tests).collect()
    }

    pub fn chances(&self) -> Vec<f64> {
        let rates_by_section = self.rates_by_section();
        let mut chances = Vec::with_capacity(self.records.len());
        for (test, record) in self.records.iter().enumerate() {
            let mut chance = LEAST_CHANCE + WEIGHT_OF_OWN_RATE * record.failure_rate();
            chance += WEIGHT_OF_SECTIONS_RATE * rates_by_section[self.sections[test]];
            if record.runs == 0 {
                chance += ADDED_FOR_A_NEW_TEST;
            }
            chances.push(chance);
        }
        chances
    }

    pub fn estimates(&self) -> Vec<Estimate> {
        let rates_by_section = self.rates_by_section();
        let mut estimates = Vec::with_capacity(self.records.len());
        for (test, chance) in self.chances().into_iter().enumerate() {
            let record = self.records[test];
            let mut reasons = vec![record.reason()];
            if record.failure_rate() == 0.0 && rates_by_section[self.sections[test]] > 0.0 {
                reasons.push(Reason::SectionFailed);
            }
            estimates.push(Estimate { chance, reasons });
        }
        estimates
    }
}
