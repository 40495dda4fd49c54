//! A cycle's report comes in; the sheets of a workbook go out. `record` reads the first of them back.

use super::{Report, remarks_on};
use crate::core::exchange::write::{Cell, Sheet};
use crate::core::execution::Summary;
use crate::core::execution::summary::Totals;
use crate::core::model::cycle::{Attempt, Status};
use crate::core::model::moment_text;

pub fn sheets(report: &Report) -> Vec<Sheet> {
    vec![results(report), totals(&report.summary), matrix(report), testers(&report.summary), defects(report)]
}

fn results(report: &Report) -> Sheet {
    const COLUMNS: [&str; 14] = [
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
                outcome.ended.map(moment_text).into(),
                outcome.preparation.into(),
                outcome.steps.into(),
            ]);
        }
    }
    Sheet::new("Results", COLUMNS, rows)
}

fn row_of_totals(name: &str, totals: Totals, of_cells: Totals) -> Vec<Cell> {
    let mut row = vec![Cell::from(name)];
    row.extend(Status::ALL.map(|status| Cell::from(totals.of(status))));
    row.push(of_cells.pass_rate_text().into());
    row
}

fn header_of_totals(first: &str) -> Vec<&str> {
    [&[first][..], &Status::ALL.map(Status::word), &["pass rate"]].concat()
}

fn totals(summary: &Summary) -> Sheet {
    let mut rows = vec![row_of_totals("All tests", summary.totals(), summary.totals_of_cells())];
    if summary.environments.len() > 1 {
        for index in 0..summary.environments.len() {
            let totals = summary.totals_in(index);
            rows.push(row_of_totals(summary.environment_name(index), totals, totals));
        }
    }
    Sheet::new("Totals", header_of_totals(&summary.title), rows)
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
    Sheet::new("Testers", ["tester", "verdicts given", "failed", "left", "time left (s)"], rows)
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
