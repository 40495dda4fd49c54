//! Verdicts given on the Cycle screen: they settle a disagreement, or correct what was recorded.

use super::ledger::{Execution, Ledger};
use super::summary::case_of;
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Project, StepResult, Transaction, now};

#[derive(Debug, Clone)]
pub struct Ruling {
    /// The permanent name.
    pub cycle: String,
    /// It holds for all the parts of a split test.
    pub case: Id,
    pub environment: String,
    pub status: Status,
    pub tester: String,
    /// The attempts that were on the screen. It follows no others.
    pub seen: Vec<Id>,
}

impl Ruling {
    pub fn apply(&self, transaction: &mut Transaction) {
        let project = Project::clone(transaction);
        let ledger = Ledger::of(&project, &self.cycle);
        let mut parts = vec![self.case];
        parts.extend(
            project.tests.iter().map(|(id, _)| id).filter(|&id| id != self.case && case_of(&project, id) == self.case),
        );
        for part in parts {
            let execution = ledger.get(part, &self.environment);
            let seen: Vec<_> =
                execution.into_iter().flat_map(Execution::kept).filter(|(id, _)| self.seen.contains(id)).collect();
            // It sides with a tester, and keeps what they saw and the text that they ran.
            let sided_with = seen.iter().rfind(|(_, attempt)| attempt.status() == self.status);
            let evidence = sided_with.map(|(_, attempt)| attempt.outcome.clone()).unwrap_or_default();
            let mut attempt = Attempt {
                cycle: self.cycle.clone(),
                environment: self.environment.clone(),
                tester: self.tester.clone(),
                follows: seen.iter().map(|(id, _)| *id).collect(),
                outcome: StepResult { verdict: self.status.verdict(), ended: Some(now()), ..evidence },
                ..Attempt::default()
            };
            if let Some((_, earlier)) = sided_with.or(seen.last()) {
                attempt.environment.clone_from(&earlier.environment);
                transaction.put(None, Attempt { test: earlier.test.clone(), text: earlier.text, ..attempt });
            } else if let Some(test) = project.tests.get(part)
                && self.status != Status::NotRun
            {
                attempt.test = project.tests.link_to(part).unwrap_or_default();
                transaction.add_attempt(attempt, test);
            }
        }
    }
}
