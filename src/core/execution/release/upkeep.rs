//! Tests that a lead may want to mend or run less often. They are only ever shown.

use std::sync::Arc;

use crate::core::execution::Summary;
use crate::core::execution::evidence::evidence;
use crate::core::model::{Project, TestCase};
use crate::core::risk::near_twins;

/// One defect and its fix make two changes of verdict, and a second defect four.
const FEWEST_CHANGES: usize = 4;
/// With fewer cycles, most tests of any suite have never failed.
const FEWEST_PASSES: usize = 5;

#[derive(Debug, Clone)]
pub enum Finding {
    /// It both passed and failed in one environment of this cycle.
    Flaky,
    ComesAndGoes {
        changes: usize,
        cycles: usize,
    },
    NearTwinOf(Arc<TestCase>),
    NeverFails {
        cycles: usize,
    },
}

/// In the order of [`Finding`], and then as listed.
pub fn findings(project: &Project, summary: &Summary) -> Vec<(Arc<TestCase>, Finding)> {
    let mut findings = Vec::new();
    for case in summary.cases.iter().filter(|case| case.cells.iter().any(|cell| cell.is_flaky)) {
        findings.push((case.test.clone(), Finding::Flaky));
    }
    let evidence = evidence(project, &super::cycles_up_to(project, &summary.name), None);
    let mut failed_by_test: Vec<Vec<bool>> = vec![Vec::new(); evidence.tests.len()];
    for outcome in evidence.past_cycles.iter().flatten() {
        failed_by_test[outcome.test].push(outcome.has_failed);
    }
    for (test, failed) in evidence.tests.iter().zip(&failed_by_test) {
        let changes = failed.windows(2).filter(|pair| pair[0] != pair[1]).count();
        if changes >= FEWEST_CHANGES {
            findings.push((test.clone(), Finding::ComesAndGoes { changes, cycles: failed.len() }));
        }
    }
    for group in near_twins(&evidence.tests) {
        for &twin in &group[1..] {
            findings.push((evidence.tests[twin].clone(), Finding::NearTwinOf(evidence.tests[group[0]].clone())));
        }
    }
    // A failure that a retest followed is not among the verdicts that count.
    let ever_failed = super::failures::defects_by_test(project);
    for ((id, test), failed) in project.tests.iter().zip(&failed_by_test) {
        if failed.len() >= FEWEST_PASSES && !ever_failed.contains_key(&id) {
            findings.push((test.clone(), Finding::NeverFails { cycles: failed.len() }));
        }
    }
    findings
}
