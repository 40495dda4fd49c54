//! The name of a cycle comes in; all that the Cycle screen shows of it goes out. So does each test's history.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Destination, ReportRequest, Status};
use crate::core::exchange::write;
use crate::core::exchange::write::report::{Report, remarks_on};
use crate::core::execution::left::{Left, jobs_left};
use crate::core::execution::summary::{Totals, defect_link};
use crate::core::execution::{Summary, results};
use crate::core::model::cycle::{self, Attempt, Cycle};
use crate::core::model::{Attachment, Id, Millis, Project, moment_text, now, same};
use crate::core::store::team::attachments::Attachments;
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
    pub notice: Option<String>,
    summary: Summary,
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
    /// "Newly failed", "Fixed" or nothing.
    pub change: &'static str,
    pub defects: String,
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

/// A test's latest result in one environment.
pub struct ResultView {
    pub status: Status,
    /// The environment, the tester and the time.
    pub facts: String,
    pub remarks: Vec<String>,
    pub defects: Vec<(String, Option<String>)>,
    pub attachments: Vec<AttachedFile>,
}

#[derive(Clone, PartialEq)]
pub struct AttachedFile(Attachment);

impl AttachedFile {
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn content(&self, project_file: &Path) -> Result<Vec<u8>> {
        Attachments::beside(project_file).content_of(&self.0)
    }

    pub fn save_copy(&self, project_file: &Path, path: &Path) -> Result<()> {
        write::save(path, &self.content(project_file)?)
    }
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
            verdicts: summary.testers.iter().map(|tester| tester.done.all()).sum(),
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
            notice: self.team_folder_notice(),
            summary: report.summary,
        })
    }

    /// A line for each verdict that the test has got, the newest first: "Fail in Week 1, Firefox: BUG-12".
    ///
    /// The verdict of the step `but_for` is left out.
    pub fn history_of_test(&self, test: Id, but_for: Option<Id>) -> Vec<(Status, String)> {
        let project = self.project();
        let own_step = but_for.and_then(|step| project.run_steps.get(step));
        let own = own_step.and_then(|step| Some(Attempt::of_step(project.runs.get(step.run)?, step)));
        let results = results::matching(self.project(), |result| {
            result.test.id() == Some(test) && result.outcome.verdict.is_some() && Some(result) != own.as_ref()
        });
        let mut lines = Vec::new();
        for result in results.iter().rev() {
            let cycle = project.title_of_cycle(&result.cycle);
            let mut line = format!("{} in {}", result.status().word(), joined(&[cycle, &result.environment]));
            let said = joined(&[&result.outcome.defects.join(", "), &result.outcome.note]);
            if !said.is_empty() {
                line += &format!(": {said}");
            }
            lines.push((result.status().into(), line));
        }
        lines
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

    pub fn results_of(&self, case: Id) -> Vec<ResultView> {
        let Some(case) = self.summary.cases.iter().find(|known| known.id == case) else { return Vec::new() };
        case.results().map(|result| result_view(result, &self.summary.tracker)).collect()
    }
}

fn result_view(result: &Attempt, tracker: &str) -> ResultView {
    let outcome = &result.outcome;
    let mut remarks = remarks_on(outcome);
    if !outcome.actual.is_empty() {
        remarks.push(format!("Actual: {}", outcome.actual));
    }
    ResultView {
        status: result.status().into(),
        facts: joined(&[&result.environment, &result.tester, &moment_text(result.ended())]),
        remarks,
        defects: outcome.defects.iter().map(|defect| (defect.clone(), defect_link(tracker, defect))).collect(),
        attachments: outcome.attachments.iter().cloned().map(AttachedFile).collect(),
    }
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

fn case_lines(report: &Report) -> Vec<CaseLine> {
    let summary = &report.summary;
    let mut lines = Vec::new();
    for index in summary.worst_first() {
        let case = &summary.cases[index];
        lines.push(CaseLine {
            id: case.id,
            test: case.test.id.clone(),
            title: case.test.description.clone(),
            cells: (0..summary.environments.len()).map(|index| Some(case.cell_in(index)?.status.into())).collect(),
            status: case.status().into(),
            change: report.comparison.word_for(index),
            defects: case.defects().join(", "),
        });
    }
    lines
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
    let is_of_cycle = |run: Id| project.runs.get(run).is_some_and(|run| same(&run.cycle, &cycle.name));
    let open_steps = project.run_steps.values().filter(|step| step.is_open() && is_of_cycle(step.run));
    let shared: FxHashSet<_> = open_steps.map(|step| step.job_key()).collect();
    jobs_left(project, cycle, Left::NotRun).iter().filter(|job| !shared.contains(&job.key())).count()
}
