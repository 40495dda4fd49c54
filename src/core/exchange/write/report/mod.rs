//! A cycle's report: a page, a workbook, JSON, or another tool's results.

mod keys;
mod page;
pub mod release;
mod team_sheet;
pub mod team_workbook;
mod tools;
mod workbook;

use std::path::Path;

use serde_json::{Map, Value, json};

pub use self::tools::Tool;
use super::Sheet;
use crate::core::execution::release::Release;
use crate::core::execution::summary::{Case, Cell, CellAttempt, Standing};
use crate::core::execution::{Comparison, Summary};
use crate::core::model::{Project, StepResult, moment_text};
use crate::core::store::team::attachments::Attachments;
use crate::error::Result;

pub const ENDINGS: [&str; 5] = ["html", "xlsx", "csv", "xml", "json"];

pub struct Report {
    pub summary: Summary,
    /// The name of the cycle that it is compared with.
    pub against: Option<String>,
    pub comparison: Comparison,
    pub release: Release,
    /// For what only the page and the workbook go into.
    pub project: Project,
}

impl Report {
    /// By the file's ending.
    pub fn save(&self, path: &Path, attachments: &Attachments) -> Result<()> {
        match super::ending(path, &ENDINGS)? {
            "html" => super::save(path, page::of(self, attachments)?.as_bytes())?,
            "xml" => super::save(path, tools::plain_junit(&self.summary)?.as_bytes())?,
            "json" => super::save(path, self.json().to_string().as_bytes())?,
            "xlsx" => {
                let mut sheets = self.release_sheets();
                // The results come second, after the few lines that say whether the build can ship.
                sheets.splice(1..1, workbook::sheets(self));
                Sheet::save(&sheets, path)?;
            }
            _ => Sheet::save(&workbook::sheets(self), path)?,
        }
        Ok(())
    }

    /// The table that the tests were imported from, with its result columns filled in.
    pub fn save_team_sheet(&self, path: &Path) -> Result<()> {
        Sheet::save(&[team_sheet::of(&self.summary)], path)
    }

    pub fn json(&self) -> Value {
        let summary = &self.summary;
        let mut tests = Vec::new();
        for case in &summary.cases {
            let mut environments = Map::new();
            for (index, name) in summary.environments.iter().enumerate() {
                if !name.is_empty()
                    && let Some(cell) = case.cell_in(index)
                {
                    environments.insert(name.clone(), cell.status.word().to_lowercase().into());
                }
            }
            let verdict = case.status().word().to_lowercase();
            tests.push(json!({
                "id": case.test.id,
                "title": case.test.description,
                "verdict": verdict,
                "environments": environments,
                "defects": case.defects(),
                "attempts": attempts_of(summary, case),
            }));
        }
        let mut json = json!({
            "cycle": summary.title,
            "tests": tests,
            "defects": summary.defects.iter().map(|defect| &defect.id).collect::<Vec<_>>(),
            "newly_failed": self.ids_of(&self.comparison.newly_failed),
            "fixed": self.ids_of(&self.comparison.fixed),
            "flaky": self.ids_of(&summary.cases_with(|cell| cell.is_flaky)),
            "disagree": self.ids_of(&summary.cases_with(|cell| cell.is_disputed)),
            "problems": summary.problems,
            "pass_rate": summary.totals_of_cells().pass_rate(),
        });
        for (key, value) in self.release_json() {
            json[key] = value;
        }
        json
    }

    pub fn ids_of(&self, cases: &[usize]) -> Vec<&str> {
        cases.iter().map(|&case| self.summary.cases[case].test.id.as_str()).collect()
    }
}

/// Environment by environment, in the order in which they were recorded.
fn attempts_of(summary: &Summary, case: &Case) -> Vec<Value> {
    let mut attempts = Vec::new();
    for cell in &case.cells {
        for CellAttempt { attempt, standing, .. } in &cell.attempts {
            attempts.push(json!({
                "verdict": attempt.status().word().to_lowercase(),
                "tester": attempt.tester,
                "environment": summary.environment_of(cell),
                "date": attempt.date().map(moment_text),
                "defects": attempt.outcome.defects,
                "standing": standing.word(),
            }));
        }
    }
    attempts
}

/// What a tester said of a result, a line for each thing, but for the defects and the actual result.
pub fn remarks_on(outcome: &StepResult) -> Vec<String> {
    let mut lines = Vec::new();
    if !outcome.note.is_empty() {
        lines.push(outcome.note.clone());
    }
    if !outcome.blocked_by.is_empty() {
        lines.push(format!("Blocked by {}", outcome.blocked_by));
    }
    let mut steps = Vec::new();
    for (verdict, number) in outcome.step_verdicts.iter().zip(1..) {
        if let Some(verdict) = verdict {
            steps.push(format!("{number} {}", verdict.word()));
        }
    }
    if !steps.is_empty() {
        lines.push(format!("Steps: {}", steps.join(", ")));
    }
    lines
}

/// All that is known of a case, for a tool that has one verdict and one comment for it.
fn comment_on(summary: &Summary, case: &Case) -> String {
    let mut lines = Vec::new();
    for cell in &case.cells {
        let environment = summary.environment_of(cell);
        if !environment.is_empty() {
            lines.push(format!("{environment}: {}", cell.status.word()));
        }
        lines.extend(other_attempts(cell));
        let Some(result) = &cell.result else { continue };
        lines.extend(remarks_on(&result.outcome));
        if !result.outcome.actual.is_empty() {
            lines.push(format!("Actual: {}", result.outcome.actual));
        }
    }
    lines.join("\n")
}

/// "Earlier: Fail, Ana, BUG-1", for each attempt that does not count and has more to say than the one that does.
fn other_attempts(cell: &Cell) -> Vec<String> {
    let mut lines = Vec::new();
    for CellAttempt { attempt, standing, .. } in &cell.attempts {
        let opening = match standing {
            Standing::Earlier => "Earlier",
            Standing::Disagrees => "Disagrees",
            Standing::Counts | Standing::TakenBack => continue,
        };
        if attempt.status() != cell.status || !attempt.outcome.defects.is_empty() {
            let mut words = vec![attempt.status().word(), &attempt.tester];
            words.extend(attempt.outcome.defects.iter().map(String::as_str));
            words.retain(|word| !word.is_empty());
            lines.push(format!("{opening}: {}", words.join(", ")));
        }
    }
    lines
}
