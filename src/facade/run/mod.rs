//! Carrying out a plan or a share of a cycle. A project comes in; lists of plans and runs go out, and edits for them.

mod bug_report;
mod open;
mod replan;
mod step;
mod times;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::open::{Evidence, OpenRun, Row, RunningWait};
pub use self::replan::{Fate, ReplanForm};
pub use self::step::{PossibleSurprise, StepView, SurpriseKind};
pub use self::times::LearnedTime;
use super::guide::TitledGuide;
use super::planning::{is_outdated, save_as_project};
use super::{Edit, ProjectView, Workspace};
use crate::core::exchange::write::results;
use crate::core::execution::results::removed_cycles;
use crate::core::execution::run::{self, RunView, planner};
use crate::core::model::example::without_example;
use crate::core::model::{Id, Project, Run, SavedPlan, Verdict, cell, now, same};
use crate::error::{Result, refuse};

pub struct PlanLine {
    pub id: Id,
    pub name: String,
    pub tests: usize,
}

/// Who starts a run of a saved plan, and on what.
#[derive(Debug, Clone, Default)]
pub struct NewRun {
    pub tester: String,
    pub build: String,
    pub environment: String,
}

#[derive(Debug, Clone)]
pub struct RunLine {
    pub id: Id,
    /// The name of its plan, or of its cycle.
    pub title: String,
    /// The cycle that its verdicts count in.
    pub cycle: String,
    pub is_share: bool,
    pub tester: String,
    pub build: String,
    pub environments: String,
    pub started: String,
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
    /// As the last run of a plan was started.
    pub new_run: NewRun,
}

impl RunLine {
    fn of(project: &Project, view: &RunView) -> Self {
        let mut tally = Vec::new();
        for (verdict, word) in Verdict::ALL.into_iter().zip(["passed", "failed", "blocked", "skipped"]) {
            if view.count(verdict) > 0 {
                tally.push(format!("{} {word}", view.count(verdict)));
            }
        }
        let mut environments: Vec<&str> =
            view.steps().map(|step| without_example(step.environment_in(&view.run))).collect();
        environments.sort_unstable();
        environments.dedup();
        let cycle = project.title_of_cycle(view.run.cycle_name()).to_owned();
        Self {
            id: view.id,
            title: if view.run.is_share() { cycle.clone() } else { view.run.title().to_owned() },
            cycle,
            is_share: view.run.is_share(),
            tester: view.run.tester.clone(),
            build: view.run.build.clone(),
            environments: environments.join(", "),
            started: view.run.started_text(),
            done: view.done(),
            all: view.rows.len(),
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
        if let Some(last) = project.runs.values().filter(|run| !run.is_share()).max_by_key(|run| run.started) {
            list.new_run = NewRun {
                tester: last.tester.clone(),
                build: last.build.clone(),
                environment: last.environment.clone(),
            };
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

    /// For a tester who cannot reach the team's folder.
    pub fn save_plan_as_project(&self, plan: Id, path: &Path) -> Result<()> {
        save_as_project(self.project(), self.plan_to_run(plan)?, path)
    }

    /// A page, a workbook, CSV or JUnit XML, by the file's ending.
    pub fn save_run_results(&self, run: Id, path: &Path) -> Result<()> {
        let Some(mut view) = RunView::of(self.project(), run) else { refuse!("the run has been removed") };
        let title = self.project().title_of_cycle(&view.run.cycle).to_owned();
        Arc::make_mut(&mut view.run).cycle = title;
        results::save(&view, path)
    }

    /// The ids of the run's failed and blocked tests, with all that they must run after.
    pub fn tests_to_retest(&self, run: Id) -> Vec<String> {
        RunView::of(self.project(), run).map(|view| view.to_retest(self.project())).unwrap_or_default()
    }

    /// What the run left on its bench, as it is typed.
    pub fn bench_of_run(&self, run: Id) -> Option<String> {
        let mut entries = RunView::of(self.project(), run)?.believed_bench().entries();
        entries.retain(|entry| !planner::is_environment(entry));
        Some(cell::write(entries))
    }

    /// `None` where there is no run.
    pub fn last_run_bench(&self) -> Option<String> {
        let (latest, _) = self.project().runs.iter().max_by_key(|(_, run)| run.started)?;
        self.bench_of_run(latest)
    }
}

impl Edit {
    pub fn start_run(plan: Id, new_run: NewRun) -> Self {
        Self::new("start run", move |transaction| {
            let Some(saved) = transaction.plans.get(plan).cloned() else { refuse!("the plan has been removed") };
            let guide = TitledGuide::of_saved(transaction, &saved)?.guide;
            // The moment tells runs apart and puts them in order.
            let after_last = transaction.runs.values().map(|run| run.started.saturating_add(1)).max();
            let run = Run {
                plan: transaction.plans.link_to(plan).unwrap_or_default(),
                cycle: String::new(),
                tester: new_run.tester.trim().to_owned(),
                build: new_run.build.trim().to_owned(),
                environment: new_run.environment.trim().to_owned(),
                started: now().max(after_last.unwrap_or(0)),
            };
            Ok(Some(run::start(transaction, run, &guide, &saved.start)))
        })
    }

    pub fn merge_runs(path: PathBuf) -> Self {
        Self::new("merge runs", move |transaction| {
            if run::merge(transaction, &Workspace::read(&[&path])?.project) == 0 {
                refuse!("{}: it holds no runs", path.display());
            }
            Ok(None)
        })
    }
}
