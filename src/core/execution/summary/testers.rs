//! How far each tester of a cycle has come, in executions.

use rustc_hash::FxHashSet;

use super::Totals;
use crate::core::execution::ledger::Ledger;
use crate::core::execution::names::Names;
use crate::core::execution::run::RunView;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Millis, Moment, Project, RunStep, now, same};

#[derive(Debug, Clone, Default)]
pub struct TesterProgress {
    /// Empty for the verdicts that name no tester.
    pub name: String,
    /// Their last verdict on each execution, unless they are to run it again.
    pub done: Totals,
    /// The executions that their shares still hold for them.
    pub left: usize,
    /// What those are planned to take, idle waiting included.
    pub time_left: Millis,
    pub last_verdict: Option<Moment>,
    /// Their runs in the cycle, the oldest first.
    pub runs: Vec<Id>,
}

/// Those with a run, in the order of the runs, and then those who only gave verdicts.
pub fn of_cycle(project: &Project, runs: &[RunView], ledger: &Ledger) -> Vec<TesterProgress> {
    let mut names = Names::default();
    for view in runs {
        names.index_of(&view.run.tester);
    }
    for (_, attempt) in ledger.executions().iter().flat_map(|execution| execution.kept()) {
        names.index_of(&attempt.tester);
    }
    let mut testers = Vec::new();
    for name in names.list {
        let mut progress = TesterProgress::default();
        let mut to_run = FxHashSet::default();
        for view in runs.iter().filter(|view| same(&view.run.tester, &name)) {
            progress.runs.push(view.id);
            let open: Vec<&RunStep> = steps_left(view, ledger).collect();
            to_run.extend(open.iter().map(|step| step.job_key()));
            progress.left += open.len();
            progress.time_left = progress.time_left + view.time_for(&open, project, now());
        }
        let mut verdicts = Vec::new();
        for execution in ledger.executions() {
            let own = execution.kept().rfind(|(_, attempt)| same(&attempt.tester, &name) && !attempt.is_a_ruling());
            let Some((_, attempt)) = own.filter(|(_, attempt)| attempt.status() != Status::NotRun) else { continue };
            progress.last_verdict = progress.last_verdict.max(attempt.date());
            if !to_run.contains(&(Some(execution.test), Key::of(&execution.environment))) {
                verdicts.push(attempt.status());
            }
        }
        progress.done = verdicts.into_iter().collect();
        if !progress.runs.is_empty() || progress.done.all() > 0 {
            testers.push(TesterProgress { name, ..progress });
        }
    }
    testers
}

/// The open steps of a share, but for those whose execution has got its verdict in another way.
pub(super) fn steps_left<'a>(view: &'a RunView, ledger: &'a Ledger) -> impl Iterator<Item = &'a RunStep> {
    view.steps().filter(move |step| step.is_open() && !is_done_elsewhere(step, view, ledger))
}

/// As from a filled guide. A failed or blocked test that is open in a share is there to be run again.
fn is_done_elsewhere(step: &RunStep, view: &RunView, ledger: &Ledger) -> bool {
    let Some(execution) = step.of.id().and_then(|test| ledger.get(test, &step.environment)) else { return false };
    match execution.counting() {
        Some(attempt) if attempt.status() <= Status::Blocked => {
            attempt.step.is_none() && !view.steps().any(|other| !other.is_open() && other.job_key() == step.job_key())
        }
        counting => counting.is_some_and(|attempt| attempt.status() != Status::NotRun),
    }
}
