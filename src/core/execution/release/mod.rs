//! Whether a build can ship. A cycle's own verdicts cannot say that, since it may have left out what failed before.

mod criteria;
pub mod failures;
pub mod looking_back;
pub mod sign_off;
#[cfg(test)]
mod tests;
pub mod upkeep;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::criteria::Criterion;
use self::failures::FailedTest;
use super::Summary;
use super::history::verdicts_by_cycle;
use super::ledger::CycleVerdicts;
use super::names::Names;
use super::summary::{Case, Cell, Totals, case_of};
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::sign_off::ExitCriteria;
use crate::core::model::{Id, Project, TestCase, counted, same};

#[derive(Debug, Clone, Default)]
pub struct Release {
    /// The most important first.
    pub open_failures: Vec<FailedTest>,
    pub closed_failures: Vec<FailedTest>,
    /// How many tests the project has, the parts of a split one counting once.
    pub tests: usize,
    /// The tests that neither passed nor failed on this build, those that have waited longest first.
    pub not_run: Vec<NotRun>,
    /// How many of the others still wait for a verdict, or are blocked, in some environment.
    pub partly_run: usize,
    pub not_in_cycle: Vec<Arc<TestCase>>,
    /// Both the worst first.
    pub sections: Vec<Group>,
    pub requirements: Vec<Group>,
    /// As they were set, and how the cycle stands against each.
    pub exit_criteria: ExitCriteria,
    pub criteria: Vec<Criterion>,
    pub remark: String,
    /// Something could not be read, so all of this may be too kind.
    pub may_miss_results: bool,
}

#[derive(Debug, Clone)]
pub struct NotRun {
    pub test: Arc<TestCase>,
    /// `None` where the cycle leaves it out.
    pub status: Option<Status>,
    pub last_run: Option<LastRun>,
}

#[derive(Debug, Clone)]
pub struct LastRun {
    /// Its title.
    pub cycle: String,
    pub cycles_ago: usize,
    pub status: Status,
}

/// The tests of a section or a requirement. Those outside the cycle count as not run.
#[derive(Debug, Clone)]
pub struct Group {
    pub name: String,
    pub totals: Totals,
    /// The worst of its tests.
    pub status: Status,
    /// How many of its tests have one, from this cycle or an earlier one.
    pub open_failures: usize,
}

impl Group {
    pub fn is_untested(&self) -> bool {
        self.totals.of(Status::Pass) + self.totals.of(Status::Fail) == 0
    }
}

/// A test of the project or of the cycle, with where it stands in the cycle if it is there.
struct Standing {
    id: Id,
    test: Arc<TestCase>,
    status: Option<Status>,
}

/// The oldest first, and last the cycle with this permanent name.
fn cycles_up_to(project: &Project, name: &str) -> Vec<CycleVerdicts> {
    let mut cycles = verdicts_by_cycle(project);
    if let Some(position) = cycles.iter().position(|cycle| same(&cycle.name, name)) {
        cycles.truncate(position + 1);
    }
    cycles
}

impl Release {
    pub fn of(project: &Project, summary: &Summary) -> Self {
        let cycles = cycles_up_to(project, &summary.name);
        let standings = standings(project, summary);
        let (closed_failures, open_failures): (_, Vec<FailedTest>) =
            failures::by_test(project, &cycles).into_iter().partition(|failed| failed.closed_because.is_some());
        let failing: FxHashSet<Id> = open_failures.iter().map(|failed| failed.id).collect();
        let record = project.cycles.get(Cycle::id_of(&summary.name));
        let outside = standings.iter().filter(|standing| standing.status.is_none());
        let mut release = Self {
            open_failures,
            closed_failures,
            tests: standings.len(),
            not_run: not_run(project, summary, &cycles, &standings),
            partly_run: summary.cases.iter().filter(|case| is_partly_run(case)).count(),
            not_in_cycle: outside.map(|standing| standing.test.clone()).collect(),
            sections: groups(&standings, &failing, |test| std::slice::from_ref(&test.suite)),
            requirements: groups(&standings, &failing, |test| &test.covers),
            exit_criteria: sign_off::criteria_of(project, &summary.name),
            criteria: Vec::new(),
            may_miss_results: !summary.problems.is_empty(),
            remark: record.map(|cycle| cycle.sign_off.remark.clone()).unwrap_or_default(),
        };
        release.criteria = criteria::judge(&release, summary);
        release
    }

    /// "2 open failures. Not run on this build: 89 of 120 tests."
    pub fn headline(&self) -> String {
        let failures = match self.open_failures.len() {
            0 => "No open failures".to_owned(),
            count => counted(count, "open failure"),
        };
        let not_run = match self.not_run.len() {
            0 => "Every test was run on this build".to_owned(),
            count => format!("Not run on this build: {count} of {}", counted(self.tests, "test")),
        };
        let partly = match self.partly_run {
            0 => String::new(),
            count => format!(" Run only in part: {count}."),
        };
        let doubt = if self.may_miss_results { " But results may be missing." } else { "" };
        format!("{failures}. {not_run}.{partly}{doubt}")
    }
}

/// In listed order, and then the cycle's tests that have been removed from the project.
fn standings(project: &Project, summary: &Summary) -> Vec<Standing> {
    let statuses: FxHashMap<Id, Status> = summary.cases.iter().map(|case| (case.id, case.status())).collect();
    let mut standings = Vec::new();
    for (id, test) in project.tests.iter().filter(|&(id, _)| case_of(project, id) == id) {
        standings.push(Standing { id, test: test.clone(), status: statuses.get(&id).copied() });
    }
    for case in summary.cases.iter().filter(|case| project.tests.get(case.id).is_none()) {
        standings.push(Standing { id: case.id, test: case.test.clone(), status: Some(case.status()) });
    }
    standings
}

fn was_run(status: Status) -> bool {
    matches!(status, Status::Pass | Status::Fail)
}

fn is_partly_run(case: &Case) -> bool {
    let is_still_due = |cell: &Cell| matches!(cell.status, Status::NotRun | Status::Blocked);
    case.cells.iter().any(|cell| was_run(cell.status)) && case.cells.iter().any(is_still_due)
}

/// An earlier cycle of the same build counts as well as this one.
fn not_run(project: &Project, summary: &Summary, cycles: &[CycleVerdicts], standings: &[Standing]) -> Vec<NotRun> {
    let mut run_on_this_build: FxHashSet<Id> = FxHashSet::default();
    for case in summary.cases.iter().filter(|case| case.cells.iter().any(|cell| was_run(cell.status))) {
        run_on_this_build.insert(case.id);
    }
    let mut last_runs: FxHashMap<Id, (usize, Status)> = FxHashMap::default();
    for (cycles_ago, cycle) in cycles.iter().rev().enumerate().skip(1) {
        let record = project.cycles.get(Cycle::id_of(&cycle.name));
        let is_same_build = !summary.build.is_empty() && record.is_some_and(|other| same(&other.build, &summary.build));
        for (&(test, _), &status) in cycle.verdicts.iter().filter(|(_, status)| was_run(**status)) {
            let last = last_runs.entry(test).or_insert((cycles_ago, status));
            *last = (cycles_ago, status).min(*last);
            if is_same_build {
                run_on_this_build.insert(test);
            }
        }
    }
    let mut not_run = Vec::new();
    for standing in standings.iter().filter(|standing| !run_on_this_build.contains(&standing.id)) {
        let last_run = last_runs.get(&standing.id).map(|&(cycles_ago, status)| {
            let name = &cycles[cycles.len() - 1 - cycles_ago].name;
            LastRun { cycle: project.title_of_cycle(name).to_owned(), cycles_ago, status }
        });
        not_run.push(NotRun { test: standing.test.clone(), status: standing.status, last_run });
    }
    not_run.sort_by_key(|it| std::cmp::Reverse(it.last_run.as_ref().map_or(usize::MAX, |last| last.cycles_ago)));
    not_run
}

fn groups(standings: &[Standing], failing: &FxHashSet<Id>, names_of: impl Fn(&TestCase) -> &[String]) -> Vec<Group> {
    let mut names = Names::default();
    let mut members: Vec<Vec<&Standing>> = Vec::new();
    for standing in standings {
        for name in names_of(&standing.test) {
            let index = names.index_of(name);
            members.resize(names.list.len(), Vec::new());
            members[index].push(standing);
        }
    }
    let mut groups = Vec::new();
    for (name, own) in names.list.into_iter().zip(members) {
        let statuses = || own.iter().map(|standing| standing.status.unwrap_or(Status::NotRun));
        groups.push(Group {
            name,
            status: statuses().min().unwrap_or(Status::NotRun),
            totals: statuses().collect(),
            open_failures: own.iter().filter(|standing| failing.contains(&standing.id)).count(),
        });
    }
    groups.sort_by_key(|group| (group.open_failures == 0, group.status, !group.is_untested()));
    groups
}
