//! All that the Cycle screen shows of a cycle.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Destination, ReportRequest, Status};
use crate::core::exchange::write;
use crate::core::exchange::write::report::Report;
use crate::core::exchange::write::report::release::OPEN_FAILURE;
use crate::core::execution::left::{Left, jobs_left};
use crate::core::execution::names::Names;
use crate::core::execution::run::RunView;
use crate::core::execution::summary::{Case, Totals};
use crate::core::execution::{Summary, list};
use crate::core::model::cycle::{self, Cycle};
use crate::core::model::{Id, Millis, Project, moment_text, now, same};
use crate::error::Result;
use crate::facade::ProjectView;

pub struct Overview {
    pub name: String,
    pub build: String,
    pub against: Option<String>,
    /// Whether its tests were chosen, so that it can be shared out.
    pub is_chosen: bool,
    /// Each test once, by its worst environment.
    pub counts: Counts,
    /// Each test once for each of its environments.
    pub counts_of_cells: Counts,
    pub pass_rate: String,
    /// All that were given, also those that later ones replaced.
    pub verdicts: usize,
    /// Each one's heading and counts.
    pub environments: Vec<(String, Counts)>,
    /// The worst first.
    pub cases: Vec<CaseLine>,
    pub newly_failed: usize,
    pub fixed: usize,
    pub testers: Vec<TesterLine>,
    pub defects: Vec<DefectLine>,
    /// The tests in an environment that have no verdict and are in nobody's share.
    pub unshared: usize,
    /// The planned work until the last tester is through, and when that is if all work on from now.
    pub finish: Option<(Millis, String)>,
    /// The tests on which testers disagree.
    pub disputed: Vec<Id>,
    pub release: super::ReleaseView,
    pub(super) summary: Summary,
}

pub struct Counts {
    /// The worst first.
    pub by_status: [(Status, usize); 5],
    pub all: usize,
}

pub struct CaseLine {
    pub id: Id,
    pub test: String,
    pub title: String,
    /// For each environment. `None` where the test is not wanted.
    pub cells: Vec<Option<Status>>,
    pub status: Status,
    /// "Newly failed", "Fixed", "Open failure" where this cycle's verdicts do not show that, or nothing.
    pub change: &'static str,
    pub has_open_failure: bool,
    pub defects: String,
    /// Who is to run it, or else who did.
    pub testers: String,
    pub is_disputed: bool,
}

pub struct TesterLine {
    pub name: String,
    pub done: usize,
    pub left: usize,
    pub time_left: Millis,
    pub last_verdict: Option<String>,
    /// Their latest run in the cycle.
    pub run: Option<Id>,
}

pub struct DefectLine {
    pub id: String,
    pub link: Option<String>,
    pub tests: String,
}

impl Counts {
    fn of(totals: Totals) -> Self {
        let by_status = cycle::Status::ALL.map(|status| (status.into(), totals.of(status)));
        Self { by_status, all: totals.all() }
    }
}

impl ProjectView {
    pub fn cycle_overview(&self, request: &ReportRequest) -> Result<Overview> {
        let report = self.cycle_report(request)?.0;
        let summary = &report.summary;
        let cycle = self.project().chosen_cycle(&summary.name);
        let mut environments = Vec::new();
        for index in 0..summary.environments.len() {
            environments.push((summary.environment_name(index).to_owned(), Counts::of(summary.totals_in(index))));
        }
        let mut defects = Vec::new();
        for defect in &summary.defects {
            defects.push(DefectLine {
                id: defect.id.clone(),
                link: defect.link.clone(),
                tests: report.ids_of(&defect.cases).join(", "),
            });
        }
        let time_left = summary.time_left();
        Ok(Overview {
            name: summary.title.clone(),
            build: summary.build.clone(),
            against: report.against.clone(),
            is_chosen: cycle.is_some(),
            counts: Counts::of(summary.totals()),
            counts_of_cells: Counts::of(summary.totals_of_cells()),
            pass_rate: summary.totals_of_cells().pass_rate_text(),
            verdicts: list::count_verdicts(self.project(), &summary.name),
            environments,
            cases: case_lines(&report),
            newly_failed: report.comparison.newly_failed.len(),
            fixed: report.comparison.fixed.len(),
            testers: tester_lines(summary),
            defects,
            unshared: cycle.map_or(0, |cycle| count_unshared(self.project(), cycle)),
            finish: if time_left > Millis(0) {
                Some((time_left, moment_text(now().saturating_add(time_left.0))))
            } else {
                None
            },
            disputed: summary.cases_with(|cell| cell.is_disputed).iter().map(|&case| summary.cases[case].id).collect(),
            release: super::ReleaseView::of(&report.release),
            summary: report.summary,
        })
    }
}

impl Overview {
    pub fn named_environments(&self) -> Vec<String> {
        self.summary.environments.iter().filter(|name| !name.is_empty()).cloned().collect()
    }

    /// The tool that the tests came from.
    pub fn likely_destination(&self) -> Destination {
        let came_from =
            |tool: &Destination| self.summary.cases.iter().any(|case| case.test.origin.tool.starts_with(tool.word()));
        Destination::ALL.into_iter().find(came_from).unwrap_or(Destination::Sheet)
    }

    /// The name of the workbook that tests came from, if any did.
    pub fn source_workbook(&self) -> Option<&str> {
        let mut sources = self.summary.cases.iter().map(|case| case.test.origin.source.as_str());
        sources.find(|source| write::ending(Path::new(source), &["xlsx"]).is_ok())
    }
}

fn case_lines(report: &Report) -> Vec<CaseLine> {
    let summary = &report.summary;
    let failing: FxHashSet<Id> = report.release.open_failures.iter().map(|failed| failed.id).collect();
    let mut lines = Vec::new();
    for index in summary.worst_first() {
        let case = &summary.cases[index];
        let has_open_failure = failing.contains(&case.id);
        let is_carried_over = has_open_failure && case.status() != cycle::Status::Fail;
        lines.push(CaseLine {
            id: case.id,
            test: case.test.id.clone(),
            title: case.test.description.clone(),
            cells: (0..summary.environments.len()).map(|index| Some(case.cell_in(index)?.status.into())).collect(),
            status: case.status().into(),
            change: if is_carried_over { OPEN_FAILURE } else { report.comparison.word_for(index) },
            has_open_failure,
            defects: case.defects().join(", "),
            testers: testers_of(case).join(", "),
            is_disputed: case.cells.iter().any(|cell| cell.is_disputed),
        });
    }
    lines
}

fn testers_of(case: &Case) -> Vec<String> {
    let mut names = Names::default();
    for cell in &case.cells {
        let tester = cell.holder.as_ref().or(cell.result.as_ref().map(|result| &result.tester));
        if let Some(tester) = tester.filter(|tester| !tester.is_empty()) {
            names.index_of(tester);
        }
    }
    names.list
}

fn tester_lines(summary: &Summary) -> Vec<TesterLine> {
    let mut lines = Vec::new();
    for tester in &summary.testers {
        lines.push(TesterLine {
            name: if tester.name.is_empty() { "Not named".to_owned() } else { tester.name.clone() },
            done: tester.done.all(),
            left: tester.left,
            time_left: tester.time_left,
            last_verdict: tester.last_verdict.map(moment_text),
            run: tester.runs.last().copied(),
        });
    }
    lines
}

fn count_unshared(project: &Project, cycle: &Cycle) -> usize {
    let mut runs = RunView::all(project);
    runs.retain(|view| same(&view.run.cycle, &cycle.name));
    let open_steps = runs.iter().flat_map(RunView::steps).filter(|step| step.is_open());
    let shared: FxHashSet<_> = open_steps.map(|step| step.job_key()).collect();
    jobs_left(project, cycle, Left::NotRun).iter().filter(|job| !shared.contains(&job.key())).count()
}
