//! A project's verdicts, as the estimate of risk takes them.

use rustc_hash::FxHashMap;

use super::ledger::CycleVerdicts;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Project, same};
use crate::core::risk::{Evidence, Outcome};

/// `this_cycle` is the permanent name of the one under way. All others count as past.
pub fn evidence(project: &Project, cycles: &[CycleVerdicts], this_cycle: Option<&str>) -> Evidence {
    let index_of: FxHashMap<Id, usize> = project.tests.iter().map(|(id, _)| id).zip(0..).collect();
    let mut evidence = Evidence { tests: project.tests.values().cloned().collect(), ..Evidence::default() };
    for cycle in cycles {
        let outcomes = outcomes(cycle, &index_of);
        if this_cycle.is_some_and(|name| same(name, &cycle.name)) {
            evidence.this_cycle = outcomes;
        } else {
            evidence.past_cycles.push(outcomes);
        }
    }
    evidence
}

/// In listed order. A test has failed if it did in any environment.
fn outcomes(cycle: &CycleVerdicts, index_of: &FxHashMap<Id, usize>) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for ((id, _), &status) in &cycle.verdicts {
        if let (Some(&test), Status::Pass | Status::Fail) = (index_of.get(id), status) {
            outcomes.push(Outcome { test, has_failed: status == Status::Fail });
        }
    }
    outcomes.sort_unstable_by_key(|outcome| (outcome.test, !outcome.has_failed));
    outcomes.dedup_by_key(|outcome| outcome.test);
    outcomes
}
