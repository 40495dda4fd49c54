//! How a way of choosing would have done in the project's own past cycles.

use super::history::History;
use super::{Evidence, Outcome, risks, sections};
use crate::core::model::Millis;

/// The first cycles only give the history to choose by.
const CYCLES_TO_LEARN_FROM: usize = 2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Backtest {
    pub cycles: usize,
    /// All of those cycles, also outside the tests to choose from.
    pub failures: usize,
    /// Those among the tests that fit the time, taken by risk, and as they are listed.
    pub found_by_risk: usize,
    pub found_as_listed: usize,
}

/// The tests to choose among.
#[derive(Debug, Clone)]
pub struct Candidates {
    /// By test.
    pub is_in_scope: Vec<bool>,
    /// Also those that had failed the last time, and those that had never been run, as of each cycle.
    pub adds_failed: bool,
    pub adds_new: bool,
}

impl Candidates {
    fn include(&self, test: usize, history: &History) -> bool {
        match history.failed_last_time(test) {
            _ if self.is_in_scope[test] => true,
            Some(has_failed) => has_failed && self.adds_failed,
            None => self.adds_new,
        }
    }
}

/// In each past cycle, chooses among the candidates that were run then, knowing only the cycles before.
///
/// `time` is for the tests' own steps. `None` with too few cycles.
pub fn backtest(evidence: &Evidence, candidates: &Candidates, time: Millis) -> Option<Backtest> {
    let sections = sections(&evidence.tests);
    let mut history = History::new(&sections);
    let mut result = Backtest::default();
    for (number, cycle) in evidence.past_cycles.iter().filter(|cycle| !cycle.is_empty()).enumerate() {
        if number >= CYCLES_TO_LEARN_FROM {
            let mut as_listed: Vec<Outcome> =
                cycle.iter().copied().filter(|run| candidates.include(run.test, &history)).collect();
            as_listed.sort_by_key(|run| run.test);
            let by_risk = riskiest_first(evidence, &as_listed, &history.chances());
            result.cycles += 1;
            result.failures += cycle.iter().filter(|run| run.has_failed).count();
            result.found_by_risk += failures_within(evidence, &by_risk, time);
            result.found_as_listed += failures_within(evidence, &as_listed, time);
        }
        history.add_cycle(cycle);
    }
    if result.cycles == 0 { None } else { Some(result) }
}

/// For the time that each takes.
fn riskiest_first(evidence: &Evidence, runs: &[Outcome], all_chances: &[f64]) -> Vec<Outcome> {
    let tests: Vec<_> = runs.iter().map(|run| evidence.tests[run.test].clone()).collect();
    let chances: Vec<f64> = runs.iter().map(|run| all_chances[run.test]).collect();
    let risks = risks(&tests, &chances);
    let urgency = |index: usize| risks[index] / (tests[index].duration().0 + 1) as f64;
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.sort_by(|&one, &other| urgency(other).total_cmp(&urgency(one)));
    order.into_iter().map(|index| runs[index]).collect()
}

fn failures_within(evidence: &Evidence, runs: &[Outcome], time: Millis) -> usize {
    let mut left = time.0;
    let mut failures = 0;
    for run in runs {
        let duration = evidence.tests[run.test].duration().0;
        if duration <= left {
            left -= duration;
            failures += usize::from(run.has_failed);
        }
    }
    failures
}
