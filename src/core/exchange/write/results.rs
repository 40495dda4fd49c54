//! One run comes in; its verdicts and its planned and measured times go out, as a workbook, CSV, JUnit XML or a page.

use std::path::Path;

use serde_json::{Value, json};

use super::Sheet;
use crate::core::execution::run::RunView;
use crate::core::model::cycle::Status;
use crate::core::model::{Millis, RunStep, Verdict};
use crate::error::Result;

pub const ENDINGS: [&str; 4] = ["html", "xlsx", "csv", "xml"];

pub fn save(run: &RunView, path: &Path) -> Result<()> {
    let (name, template) = match super::ending(path, &ENDINGS)? {
        "html" => ("run.html", include_str!("../../../../assets/templates/run.html")),
        "xml" => ("junit.xml", include_str!("../../../../assets/templates/junit.xml")),
        _ => return Sheet::save(&[table(run)], path),
    };
    super::save(path, super::render(name, template, &content(run))?.as_bytes())
}

/// Preparation as planned and as measured, then the test's own steps likewise.
fn times_of(step: &RunStep) -> [Option<Millis>; 4] {
    [Some(step.planned_preparation()), step.outcome.preparation, step.test.duration, step.outcome.steps]
}

fn table(view: &RunView) -> Sheet {
    const COLUMNS: [&str; 14] = [
        "position",
        "test",
        "suite",
        "description",
        "verdict",
        "note",
        "defects",
        "planned preparation (s)",
        "measured preparation (s)",
        "planned steps (s)",
        "measured steps (s)",
        "tester",
        "build",
        "environment",
    ];
    let run = &view.run;
    let mut rows = Vec::new();
    for (index, step) in view.steps().enumerate() {
        let outcome = &step.outcome;
        let mut row = vec![
            (index + 1).into(),
            step.test.id.as_str().into(),
            step.test.suite.as_str().into(),
            step.test.description.as_str().into(),
            outcome.verdict.map(Verdict::word).into(),
            outcome.note.as_str().into(),
            outcome.defects.join("; ").into(),
        ];
        row.extend(times_of(step).map(Into::into));
        row.extend([run.tester.as_str(), &run.build, step.environment_in(run)].map(Into::into));
        rows.push(row);
    }
    Sheet::new("Results", COLUMNS, rows)
}

fn content(view: &RunView) -> Value {
    let shown = |time: Option<Millis>| time.map(|time| time.rounded().to_string()).unwrap_or_default();
    let mut tests = Vec::new();
    let mut sums = [None; 4];
    for step in view.steps() {
        let outcome = &step.outcome;
        let spent = outcome.preparation.unwrap_or_default() + outcome.steps.unwrap_or_default();
        tests.push(json!({
            "name": format!("{} {}", step.test.id, step.test.description).trim(),
            "environment": step.environment,
            "suite": step.test.suite,
            "verdict": Status::of(outcome.verdict).word(),
            "comment": outcome.note,
            "defects": outcome.defects,
            "times": times_of(step).map(shown),
            "seconds": spent.seconds(),
        }));
        for (sum, time) in sums.iter_mut().zip(times_of(step)) {
            if let Some(time) = time
                && !step.is_open()
            {
                *sum = Some(time + sum.unwrap_or_default());
            }
        }
    }
    let run = &view.run;
    json!({
        "name": run.title(),
        "facts": [["Tester", &run.tester], ["Build", &run.build], ["Environment", &run.environment], ["Started", &run.started_text()]],
        "counts": Verdict::ALL.map(|verdict| (verdict.word(), view.count(verdict))),
        "times": sums.map(shown),
        "tests": tests,
    })
}
