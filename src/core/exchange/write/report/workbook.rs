//! A cycle's report as the sheets of a workbook. The first alone is the CSV, and `record` reads it back.

use super::{Report, remarks_on};
use crate::core::exchange::write::{Cell, Sheet};
use crate::core::execution::Summary;
use crate::core::execution::summary::{CellAttempt, Standing, Totals};
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::Status;
use crate::core::model::{moment_text, some_of};

pub fn sheets(report: &Report) -> Vec<Sheet> {
    let summary = &report.summary;
    vec![results(report), totals(summary), matrix(report), testers(summary), defects(report), earlier_attempts(summary)]
}

pub fn results(report: &Report) -> Sheet {
    const COLUMNS: [&str; 16] = [
        "id",
        "suite",
        "description",
        "environment",
        "verdict",
        "defects",
        "note",
        "actual",
        "remarks",
        "attachments",
        "tester",
        "ended",
        "measured preparation (s)",
        "measured steps (s)",
        "earlier attempts",
        "problems",
    ];
    let summary = &report.summary;
    let no_result = Attempt::default();
    let mut rows = Vec::new();
    for case in summary.worst_first().into_iter().map(|index| &summary.cases[index]) {
        for cell in &case.cells {
            let result = cell.result.as_deref().unwrap_or(&no_result);
            let outcome = &result.outcome;
            let mut remarks = remarks_on(outcome);
            remarks.retain(|remark| *remark != outcome.note);
            let attachments: Vec<&str> = outcome.attachments.iter().map(|file| file.name.as_str()).collect();
            rows.push(vec![
                case.test.id.as_str().into(),
                case.test.suite.as_str().into(),
                case.test.description.as_str().into(),
                summary.environment_of(cell).into(),
                cell.status.word().into(),
                outcome.defects.join("; ").into(),
                outcome.note.as_str().into(),
                outcome.actual.as_str().into(),
                remarks.join("\n").into(),
                attachments.join("; ").into(),
                result.tester.as_str().into(),
                result.date().map(moment_text).into(),
                outcome.preparation.into(),
                outcome.steps.into(),
                cell.attempts.iter().filter(is_earlier).map(in_words).collect::<Vec<_>>().join("\n").into(),
                // In every row, so that no filter hides it.
                some_of(&summary.problems).into(),
            ]);
        }
    }
    Sheet::new("Results", COLUMNS, rows)
}

fn is_earlier(attempt: &&CellAttempt) -> bool {
    attempt.standing != Standing::Counts
}

/// "earlier: Fail, Ana, BUG-1".
fn in_words(CellAttempt { attempt, standing, .. }: &CellAttempt) -> String {
    let mut words = vec![attempt.status().word(), &attempt.tester];
    words.extend(attempt.outcome.defects.iter().map(String::as_str));
    words.retain(|word| !word.is_empty());
    format!("{}: {}", standing.word(), words.join(", "))
}

fn earlier_attempts(summary: &Summary) -> Sheet {
    const COLUMNS: [&str; 9] =
        ["id", "description", "environment", "verdict", "standing", "defects", "note", "tester", "ended"];
    let mut rows = Vec::new();
    for case in &summary.cases {
        for cell in &case.cells {
            for CellAttempt { attempt, standing, .. } in cell.attempts.iter().filter(is_earlier) {
                rows.push(vec![
                    case.test.id.as_str().into(),
                    case.test.description.as_str().into(),
                    summary.environment_of(cell).into(),
                    attempt.status().word().into(),
                    standing.word().into(),
                    attempt.outcome.defects.join("; ").into(),
                    attempt.outcome.note.as_str().into(),
                    attempt.tester.as_str().into(),
                    attempt.date().map(moment_text).into(),
                ]);
            }
        }
    }
    Sheet::new("Earlier attempts", COLUMNS, rows)
}

fn row_of_totals(name: &str, totals: Totals, pass_rate: String) -> Vec<Cell> {
    let mut row = vec![Cell::from(name)];
    row.extend(Status::ALL.map(|status| Cell::from(totals.of(status))));
    row.push(pass_rate.into());
    row
}

fn totals(summary: &Summary) -> Sheet {
    let (tests, executions) = (summary.totals(), summary.totals_of_cells());
    let mut rows: Vec<Vec<Cell>> = summary.problems.iter().map(|problem| vec![problem.as_str().into()]).collect();
    if tests.all() == executions.all() {
        rows.push(row_of_totals("All tests", tests, tests.pass_rate_text()));
    } else {
        rows.push(row_of_totals("All tests", tests, String::new()));
        rows.push(row_of_totals("All executions", executions, executions.pass_rate_text()));
    }
    if summary.environments.len() > 1 {
        for index in 0..summary.environments.len() {
            let totals = summary.totals_in(index);
            rows.push(row_of_totals(summary.environment_name(index), totals, totals.pass_rate_text()));
        }
    }
    let header = [&[summary.title.as_str()][..], &Status::ALL.map(Status::word), &["pass rate"]].concat();
    Sheet::new("Totals", header, rows)
}

fn matrix(report: &Report) -> Sheet {
    let summary = &report.summary;
    let mut header = vec!["test and title".to_owned()];
    header.extend((0..summary.environments.len()).map(|index| summary.environment_name(index).to_owned()));
    header.extend(report.against.iter().map(|other| format!("against {other}")));
    let mut rows = Vec::new();
    for index in summary.worst_first() {
        let case = &summary.cases[index];
        let mut row = vec![Cell::from(format!("{}  {}", case.test.id, case.test.description))];
        for environment in 0..summary.environments.len() {
            row.push(case.cell_in(environment).map(|cell| cell.status.word()).into());
        }
        row.push(report.comparison.word_for(index).into());
        rows.push(row);
    }
    Sheet::new("Environments", header, rows)
}

fn testers(summary: &Summary) -> Sheet {
    let mut rows = Vec::new();
    for tester in &summary.testers {
        let failed = tester.done.of(Status::Fail);
        rows.push(vec![
            tester.name.as_str().into(),
            tester.done.all().into(),
            failed.into(),
            tester.left.into(),
            tester.time_left.into(),
        ]);
    }
    Sheet::new("Testers", ["tester", "executions done", "failed", "left", "time left (s)"], rows)
}

fn defects(report: &Report) -> Sheet {
    let mut rows = Vec::new();
    for defect in &report.summary.defects {
        rows.push(vec![
            defect.id.as_str().into(),
            report.ids_of(&defect.cases).join("; ").into(),
            defect.link.clone().into(),
        ]);
    }
    Sheet::new("Defects", ["defect", "tests", "link"], rows)
}
