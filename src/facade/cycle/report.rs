//! A cycle's report, as text, JSON or a file.

use std::path::{Path, PathBuf};

use crate::core::exchange::write::report::{Report, Tool, team_workbook};
use crate::core::exchange::write::{self, Inputs};
use crate::core::execution::release::Release;
use crate::core::execution::summary::{Standing, Totals};
use crate::core::execution::{Comparison, Summary};
use crate::core::input;
use crate::core::model::counted;
use crate::core::model::cycle::Status;
use crate::core::store::team::attachments::Attachments;
use crate::error::{At, Result, refuse};
use crate::facade::ProjectView;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReportRequest {
    pub cycle: String,
    /// The cycle to compare it with.
    pub against: Option<String>,
    /// With none, all.
    pub environment: Option<String>,
}

/// Where results are handed back to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    TestRail,
    TestLink,
    Xray,
    Zephyr,
    /// The table that the tests were imported from.
    Sheet,
}

impl Destination {
    pub const ALL: [Self; 5] = [Self::TestRail, Self::TestLink, Self::Xray, Self::Zephyr, Self::Sheet];

    pub fn word(self) -> &'static str {
        match self {
            Self::TestRail => "testrail",
            Self::TestLink => "testlink",
            Self::Xray => "xray",
            Self::Zephyr => "zephyr",
            Self::Sheet => "sheet",
        }
    }

    /// What to do with the file, where the tool has no page to upload it on.
    pub fn how_to_upload(self) -> Option<&'static str> {
        const TRCLI: &str = "Upload it with: trcli -n -h https://YOURS.testrail.io --project PROJECT -u USER -p KEY \
            parse_junit --case-matcher property --title RUN -f FILE. Where the project has several suites, add \
            --suite-id with the number in the suite's id: 7 for S7.";
        if self == Self::TestRail { Some(TRCLI) } else { None }
    }
}

pub struct CycleReport(pub(super) Report);

/// A copy of the team's own workbook with a cycle's results in it.
pub struct FilledWorkbook {
    original: PathBuf,
    inputs: Inputs,
    bytes: Vec<u8>,
    /// On what it lacks.
    pub notices: Vec<String>,
}

impl FilledWorkbook {
    pub fn save(&self, path: &Path) -> Result<()> {
        write::ending(path, &["xlsx"])?;
        if path.canonicalize().is_ok_and(|path| self.original.canonicalize().is_ok_and(|original| original == path)) {
            refuse!("{}: it is the original, and is not written over; give another name", path.display());
        }
        self.inputs.check(path)?;
        write::save(path, &self.bytes)
    }
}

impl ProjectView {
    pub fn filled_workbook(&self, request: &ReportRequest, original: &Path) -> Result<FilledWorkbook> {
        write::ending(original, &["xlsx"])?;
        let summary = self.cycle_report(request)?.0.summary;
        let content = input::bytes_of(original).at(original.display())?;
        let (bytes, notices) = team_workbook::of(self.project(), &summary, &content).at(original.display())?;
        Ok(FilledWorkbook { original: original.to_owned(), inputs: Inputs::of(self.project()), bytes, notices })
    }

    pub fn cycle_report(&self, request: &ReportRequest) -> Result<CycleReport> {
        let mut summary = Summary::of(self.project(), &request.cycle)?;
        let release = Release::of(self.project(), &summary);
        let mut other = request.against.as_ref().map(|name| Summary::of(self.project(), name)).transpose()?;
        if let Some(environment) = &request.environment {
            summary = summary.only_in(environment)?;
            // Nothing failed there in an environment that the other cycle did not have.
            other =
                other.map(|whole| whole.clone().only_in(environment).unwrap_or(Summary { cases: Vec::new(), ..whole }));
        }
        let comparison = other.as_ref().map_or_else(Comparison::default, |other| summary.compared_with(other));
        Ok(CycleReport(Report {
            summary,
            against: other.map(|other| other.title),
            comparison,
            release,
            project: self.project().clone(),
        }))
    }
}

impl CycleReport {
    pub fn json(&self) -> String {
        self.0.json().to_string()
    }

    /// A page, a workbook, CSV, JUnit XML or JSON, by the file's ending. Attachments lie beside `project_file`.
    pub fn save(&self, path: &Path, project_file: &Path) -> Result<()> {
        Inputs::of(&self.0.project).check(path)?;
        self.0.save(path, &Attachments::beside(project_file))
    }

    /// The text of the file for another tool, and notices on what that cannot take.
    ///
    /// `prefix` is the user's word that ids which are bare numbers are the tool's, and what stands before them there.
    pub fn for_tool(
        &self,
        destination: Destination,
        prefix: &str,
        path: Option<&Path>,
    ) -> Result<(String, Vec<String>)> {
        let is_xml = path.and_then(Path::extension).is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
        let tool = match destination {
            Destination::TestRail => Tool::TestRail,
            Destination::TestLink => Tool::TestLink,
            Destination::Xray if is_xml => Tool::XrayJunit,
            Destination::Xray => Tool::XrayJson,
            Destination::Zephyr => Tool::Zephyr,
            Destination::Sheet => refuse!("the team's sheet needs a file to be written to, ending in .xlsx or .csv"),
        };
        tool.results(&self.0.summary, prefix)
    }

    /// Gives notices on what the destination cannot take.
    pub fn hand_back(&self, destination: Destination, prefix: &str, path: &Path) -> Result<Vec<String>> {
        Inputs::of(&self.0.project).check(path)?;
        if destination == Destination::Sheet {
            self.0.save_team_sheet(path)?;
            return Ok(Vec::new());
        }
        let (text, notices) = self.for_tool(destination, prefix, Some(path))?;
        write::save(path, text.as_bytes())?;
        Ok(notices)
    }

    /// A few lines for a terminal.
    pub fn text(&self) -> String {
        let Report { summary, against, comparison, .. } = &self.0;
        let (tests, executions) = (summary.totals(), summary.totals_of_cells());
        let mut lines = vec![format!("{}: {}", summary.title, counted(tests.all(), "test"))];
        lines.extend(self.0.release_text());
        if executions.all() == tests.all() {
            lines.push(format!("{}; pass rate {}", counts_in_words(tests), tests.pass_rate_text()));
        } else {
            lines.push(format!("Tests, each by its worst environment: {}", counts_in_words(tests)));
            lines.push(format!(
                "Executions: {}; pass rate {}",
                counts_in_words(executions),
                executions.pass_rate_text()
            ));
        }
        lines.extend(summary.problems.iter().cloned());
        let disputed = self.0.ids_of(&summary.cases_with(|cell| cell.is_disputed));
        if !disputed.is_empty() {
            lines.push(format!("Testers disagree, and the worse verdict counts: {}", disputed.join(", ")));
        }
        if let Some(other) = against {
            for (what, cases) in [("Newly failed", &comparison.newly_failed), ("Fixed", &comparison.fixed)] {
                let ids = if cases.is_empty() { "none".to_owned() } else { self.0.ids_of(cases).join(", ") };
                lines.push(format!("{what} against {other}: {ids}"));
            }
        }
        for case in summary.worst_first().into_iter().map(|index| &summary.cases[index]) {
            for cell in &case.cells {
                let mut earlier = Vec::new();
                for other in cell.attempts.iter().filter(|other| other.standing == Standing::Earlier) {
                    if other.attempt.status() <= Status::Blocked && cell.status > Status::Blocked {
                        let defects = other.attempt.outcome.defects.join(", ");
                        earlier.push(
                            format!("(earlier {} {defects}", other.attempt.status().word()).trim().to_owned() + ")",
                        );
                    }
                }
                if cell.status > Status::Blocked && earlier.is_empty() {
                    continue;
                }
                let (defects, earlier) = (cell.defects().join(", "), earlier.join(" "));
                let environment = &summary.environment_of(cell);
                let mut words =
                    vec![cell.status.word(), &case.test.id, &case.test.description, environment, &defects, &earlier];
                words.retain(|word| !word.is_empty());
                lines.push(format!("  {}", words.join("  ")));
            }
        }
        for tester in summary.testers.iter().filter(|tester| !tester.name.is_empty()) {
            lines.push(format!(
                "{}: {} done, {} left",
                tester.name,
                counted(tester.done.all(), "execution"),
                tester.left
            ));
        }
        lines.join("\n")
    }
}

fn counts_in_words(totals: Totals) -> String {
    Status::ALL.map(|status| format!("{} {}", totals.of(status), status.word().to_lowercase())).join(", ")
}
