//! A test's attempts as the window shows them, and the verdicts that are given on the Cycle screen.

use std::path::Path;

use super::{Overview, Status};
use crate::core::exchange::write;
use crate::core::exchange::write::report::remarks_on;
use crate::core::execution::history::{PastAttempt, attempts_of_test};
use crate::core::execution::ruling::Ruling;
use crate::core::execution::summary::{CellAttempt, Standing, defect_link};
use crate::core::model::{Attachment, Id, moment_text};
use crate::core::store::team::attachments::Attachments;
use crate::error::Result;
use crate::facade::{Edit, ProjectView};

/// A test in one environment.
pub struct ExecutionView {
    pub environment: String,
    pub status: Status,
    /// The tester in whose share it is open.
    pub holder: Option<String>,
    /// The verdicts of testers who disagree, the worst first. Empty where none do.
    pub sides: Vec<Status>,
    /// The last first.
    pub attempts: Vec<AttemptView>,
    ruling: Ruling,
}

pub struct AttemptView {
    pub id: Id,
    pub status: Status,
    /// None follows it.
    pub stands: bool,
    pub is_taken_back: bool,
    /// The tester, the time, the file, and why it does not count.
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

impl Overview {
    /// The worst first.
    pub fn executions_of(&self, case: Id) -> Vec<ExecutionView> {
        let summary = &self.summary;
        let Some(case) = summary.cases.iter().find(|known| known.id == case) else { return Vec::new() };
        let mut views = Vec::new();
        for cell in &case.cells {
            let attempts: Vec<AttemptView> =
                cell.attempts.iter().rev().map(|attempt| attempt_view(attempt, &summary.tracker)).collect();
            let standing = attempts.iter().filter(|attempt| cell.is_disputed && attempt.stands);
            let mut sides: Vec<Status> = standing.map(|attempt| attempt.status).collect();
            sides.sort();
            sides.dedup();
            let ruling = Ruling {
                cycle: summary.name.clone(),
                case: case.id,
                environment: summary.environment_of(cell),
                status: cell.status,
                tester: String::new(),
                seen: attempts.iter().map(|attempt| attempt.id).collect(),
            };
            views.push(ExecutionView {
                environment: summary.environment_of(cell),
                status: cell.status.into(),
                holder: cell.holder.clone(),
                sides,
                attempts,
                ruling,
            });
        }
        views.sort_by_key(|view| view.status);
        views
    }
}

fn attempt_view(CellAttempt { id, attempt, standing }: &CellAttempt, tracker: &str) -> AttemptView {
    let outcome = &attempt.outcome;
    let mut remarks = remarks_on(outcome);
    if !outcome.actual.is_empty() {
        remarks.push(format!("Actual: {}", outcome.actual));
    }
    let date = attempt.date().map(moment_text).unwrap_or_default();
    let fate = if *standing == Standing::Counts { "" } else { standing.word() };
    AttemptView {
        id: *id,
        status: attempt.status().into(),
        stands: matches!(standing, Standing::Counts | Standing::Disagrees),
        is_taken_back: attempt.is_taken_back,
        facts: joined(&[fate, &attempt.tester, &date, &attempt.source]),
        remarks,
        defects: outcome.defects.iter().map(|defect| (defect.clone(), defect_link(tracker, defect))).collect(),
        attachments: outcome.attachments.iter().cloned().map(AttachedFile).collect(),
    }
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

impl ExecutionView {
    /// A further attempt, which follows all that are shown.
    pub fn rule(&self, status: Status, tester: &str) -> Edit {
        let status = crate::core::model::cycle::Status::of(status.verdict());
        let ruling = Ruling { status, tester: tester.to_owned(), ..self.ruling.clone() };
        Edit::new(format!("set a verdict to {}", status.word()), move |transaction| {
            ruling.apply(transaction);
            Ok(None)
        })
    }
}

impl Edit {
    /// For a verdict that was a mistake. What it followed counts again, and its step is open again.
    pub fn take_back(attempt: Id) -> Self {
        Self::new("take back a verdict", move |transaction| {
            transaction.take_back(attempt);
            Ok(None)
        })
    }
}

impl ProjectView {
    /// A line for each verdict that the test has got, the newest cycle first: "Fail in Week 1, Firefox: BUG-12".
    ///
    /// The verdict of the step `but_for` is left out.
    pub fn history_of_test(&self, test: Id, but_for: Option<Id>) -> Vec<(Status, String)> {
        let mut lines = Vec::new();
        for PastAttempt { cycle, environment, attempt, counts } in attempts_of_test(self.project(), test) {
            if but_for.is_some() && attempt.step == but_for {
                continue;
            }
            let place = joined(&[&cycle, &environment]);
            let mut line = format!("{} in {place}", attempt.status().word());
            let said = joined(&[&attempt.outcome.defects.join(", "), &attempt.outcome.note]);
            if !said.is_empty() {
                line += &format!(": {said}");
            }
            let aside = joined(&[&attempt.tester, if counts { "" } else { "no longer counts" }]);
            if !aside.is_empty() {
                line += &format!(" ({aside})");
            }
            lines.push((attempt.status().into(), line));
        }
        lines
    }
}
