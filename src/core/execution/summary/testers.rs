//! How far each tester of a cycle has come.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Totals;
use crate::core::execution::results::Names;
use crate::core::execution::run::RunView;
use crate::core::model::cycle::Attempt;
use crate::core::model::{Id, Key, Millis, Moment, Project, now, same};

#[derive(Debug, Clone, Default)]
pub struct TesterProgress {
    /// Empty for the verdicts that name no tester.
    pub name: String,
    /// Every verdict that they gave.
    pub done: Totals,
    /// The open steps of their runs.
    pub left: usize,
    /// What those are planned to take, idle waiting included.
    pub time_left: Millis,
    pub last_verdict: Option<Moment>,
    /// Their runs in the cycle, the oldest first.
    pub runs: Vec<Id>,
}

/// Those with a run, in the order of the runs, and then those who only gave verdicts.
pub fn of_cycle(project: &Project, cycle: &str, results: &[Arc<Attempt>]) -> Vec<TesterProgress> {
    let mut runs = RunView::all(project);
    runs.retain(|view| same(view.run.cycle_name(), cycle));
    let mut names = Names::default();
    for tester in runs.iter().map(|view| &view.run.tester).chain(results.iter().map(|result| &result.tester)) {
        names.index_of(tester);
    }
    let concluded = results.iter().filter(|result| result.outcome.verdict.is_some());
    let has_verdict: FxHashSet<_> = concluded.clone().map(|it| (it.test.id(), Key::of(&it.environment))).collect();

    let mut testers = Vec::new();
    for name in names.list {
        let own_results = concluded.clone().filter(|result| same(&result.tester, &name));
        let mut progress = TesterProgress {
            done: own_results.clone().map(|result| result.status()).collect(),
            last_verdict: own_results.map(|result| result.ended()).max(),
            ..TesterProgress::default()
        };
        for view in runs.iter().filter(|view| same(&view.run.tester, &name)) {
            progress.runs.push(view.id);
            let mut open = view.steps().filter(|step| step.is_open());
            let left = view.rows.len() - view.done();
            // Others have done all that was left of this run.
            if open.all(|step| has_verdict.contains(&(step.of.id(), Key::of(step.environment_in(&view.run))))) {
                continue;
            }
            progress.left += left;
            progress.time_left = progress.time_left + view.time_left(project, now());
        }
        if !progress.runs.is_empty() || progress.done.all() > 0 {
            testers.push(TesterProgress { name, ..progress });
        }
    }
    testers
}
