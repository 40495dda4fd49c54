//! Carrying out a share of a cycle: the lists of plans and runs, and a run that is open.

mod bug_report;
mod equipment;
mod likelier;
mod open;
mod replan;
mod step;
mod times;

use rustc_hash::FxHashSet;

pub use self::likelier::LikelierTests;
pub use self::open::{Evidence, OpenRun, Row, RunningWait};
pub use self::replan::{Fate, ReplanForm};
pub use self::step::{PossibleSurprise, StepView, SurpriseKind};
pub use self::times::LearnedTime;
use super::ProjectView;
use super::guide::TitledGuide;
use super::planning::is_outdated;
use crate::core::execution::list::removed_cycles;
use crate::core::execution::run::{RunView, planner};
use crate::core::model::example::without_example;
use crate::core::model::{Id, Project, SavedPlan, Verdict, cell, same};
use crate::error::{Result, refuse};

pub struct PlanLine {
    pub id: Id,
    pub name: String,
    pub tests: usize,
}

/// Who starts a run of a plan, and on what. Each may be empty.
#[derive(Debug, Clone, Default)]
pub struct NewRun {
    pub tester: String,
    pub build: String,
    pub environment: String,
}

#[derive(Debug, Clone)]
pub struct RunLine {
    pub id: Id,
    /// That of its cycle.
    pub title: String,
    pub tester: String,
    pub build: String,
    pub environments: String,
    pub started: String,
    /// In executions: one that is run again counts once, and as open.
    pub done: usize,
    pub all: usize,
    /// "3 passed, 1 failed".
    pub tally: String,
    pub has_tests_to_retest: bool,
}

#[derive(Default)]
pub struct RunList {
    /// Both have the newest first.
    pub plans: Vec<PlanLine>,
    pub runs: Vec<RunLine>,
}

impl RunList {
    /// The tester's newest run, if it has something left.
    pub fn share_of(&self, tester: &str) -> Option<&RunLine> {
        let newest = self.runs.iter().find(|run| !tester.is_empty() && same(&run.tester, tester))?;
        if newest.done < newest.all { Some(newest) } else { None }
    }

    /// Those of the newest run's cycle that have a tester and something left.
    pub fn open_shares(&self) -> Vec<&RunLine> {
        let of_newest_cycle = self.runs.iter().rev().filter(|run| run.title == self.runs[0].title);
        of_newest_cycle.filter(|run| !run.tester.is_empty() && run.done < run.all).collect()
    }
}

impl RunLine {
    fn of(project: &Project, view: &RunView) -> Self {
        let mut tally = Vec::new();
        for (verdict, word) in Verdict::ALL.into_iter().zip(["passed", "failed", "blocked", "skipped"]) {
            if view.count(verdict) > 0 {
                tally.push(format!("{} {word}", view.count(verdict)));
            }
        }
        let mut environments: Vec<&str> = view.steps().map(|step| without_example(&step.environment)).collect();
        environments.sort_unstable();
        environments.dedup();
        let all: FxHashSet<_> = view.steps().map(|step| step.job_key()).collect();
        let open: FxHashSet<_> = view.steps().filter(|step| step.is_open()).map(|step| step.job_key()).collect();
        Self {
            id: view.id,
            title: project.title_of_cycle(&view.run.cycle).to_owned(),
            tester: view.run.tester.clone(),
            build: view.run.build.clone(),
            environments: environments.join(", "),
            started: view.run.started_text(),
            done: all.len() - open.len(),
            all: all.len(),
            tally: tally.join(", "),
            has_tests_to_retest: view.count(Verdict::Fail) + view.count(Verdict::Blocked) > 0,
        }
    }
}

impl ProjectView {
    pub fn run_list(&self) -> RunList {
        let project = self.project();
        let mut list = RunList::default();
        for (id, plan) in project.plans.iter().rev() {
            list.plans.push(PlanLine { id, name: plan.name.clone(), tests: plan.steps.len() });
        }
        let removed = removed_cycles(project);
        for view in RunView::all(project).iter().rev() {
            if !removed.iter().any(|cycle| same(cycle, &view.run.cycle)) {
                list.runs.push(RunLine::of(project, view));
            }
        }
        list
    }

    fn plan_to_run(&self, plan: Id) -> Result<&SavedPlan> {
        let Some(plan) = self.project().plans.get(plan) else { refuse!("the plan has been removed") };
        Ok(plan)
    }

    /// Whether the plan's tests or their data have changed since it was made.
    pub fn is_plan_to_run_outdated(&self, plan: Id) -> bool {
        self.plan_to_run(plan).is_ok_and(|plan| is_outdated(self.project(), plan))
    }

    pub fn guide_of_plan_to_run(&self, plan: Id) -> Result<TitledGuide> {
        TitledGuide::of_saved(self.project(), self.plan_to_run(plan)?)
    }

    /// The ids of the run's failed and blocked tests, with all that they must run after.
    pub fn tests_to_retest(&self, run: Id) -> Vec<String> {
        RunView::of(self.project(), run).map(|view| view.to_retest(self.project())).unwrap_or_default()
    }

    /// What the run left on its bench, as it is typed.
    pub fn bench_of_run(&self, run: Id) -> Option<String> {
        let mut entries = RunView::of(self.project(), run)?.believed_bench(self.project()).entries_to_plan_from();
        entries.retain(|entry| !planner::is_environment(entry));
        Some(cell::write(entries))
    }

    /// `None` where there is no run.
    pub fn last_run_bench(&self) -> Option<String> {
        let (latest, _) = self.project().runs.iter().max_by_key(|(_, run)| run.started)?;
        self.bench_of_run(latest)
    }
}
