//! Turns what a tester says at a step into attempts.

use crate::core::execution::ledger::{Execution, Ledger};
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::Status;
use crate::core::model::example::{Outlines, split_example};
use crate::core::model::{Id, RunStep, StepResult, Transaction};

/// Makes the ledger say what `step` does. Another verdict at a step takes the one before back.
///
/// A note alone adds no attempt, so it never overrules a colleague. Giving the verdict again, with `concludes`, does.
pub fn follow_step(transaction: &mut Transaction, id: Id, step: &RunStep, concludes: bool) {
    let status = Status::of(step.outcome.verdict);
    let outcome = StepResult { surprises: Vec::new(), ..step.outcome.clone() };
    let own = transaction.attempts.iter().filter(|(_, attempt)| attempt.step == Some(id) && !attempt.is_taken_back);
    let own: Vec<(Id, Attempt)> = own.map(|(id, attempt)| (id, Attempt::clone(attempt))).collect();
    let mut is_recorded = false;
    for (attempt_id, attempt) in own {
        if attempt.status() == status {
            let outcome = StepResult { ended: attempt.outcome.ended, ..outcome.clone() };
            transaction.put(Some(attempt_id), Attempt { outcome, ..attempt });
            is_recorded = true;
        } else if concludes || step.is_open() {
            transaction.take_back(attempt_id);
        }
    }
    let Some(run) = transaction.runs.get(step.run).cloned() else { return };
    if !concludes {
        return;
    }
    let ledger = Ledger::of(transaction, &run.cycle);
    let environment = Outlines::of(transaction).name_of_step(step);
    let execution = step.of.id().and_then(|test| ledger.get(test, &environment));
    if is_recorded && execution.is_some_and(|execution| execution.status() == status && !execution.is_disputed()) {
        return;
    }
    let attempt = Attempt {
        cycle: run.cycle.clone(),
        test: step.of.clone(),
        environment,
        tester: run.tester.clone(),
        step: Some(id),
        follows: execution.into_iter().flat_map(Execution::kept).map(|(id, _)| *id).collect(),
        outcome,
        ..Attempt::default()
    };
    // A step of an outline has one example's values in its text, and a report shows the outline once.
    let is_an_example = split_example(&step.environment).1.is_some();
    let outline = transaction.tests.linked(&step.of).filter(|_| is_an_example).map(|(_, test)| test.clone());
    transaction.add_attempt(attempt, outline.as_ref().unwrap_or(&step.test));
}
