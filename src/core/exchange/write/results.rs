//! The results of a run as a workbook, CSV, JUnit XML or an HTML report.

use std::path::Path;

use serde_json::{Value, json};

use super::Sheet;
use crate::core::model::{Millis, RunStep, Verdict};
use crate::core::run::RunView;
use crate::error::Result;

pub const ENDINGS: [&str; 4] = ["html", "xlsx", "csv", "xml"];

pub fn save(run: &RunView, path: &Path) -> Result<()> {
    let page = |name, template| super::save(path, super::render(name, template, &content(run))?.as_bytes());
    match super::ending(path, &ENDINGS)? {
        "html" => page("report.html", include_str!("../../../../assets/templates/report.html")),
        "xml" => page("junit.xml", include_str!("../../../../assets/templates/junit.xml")),
        _ => Sheet::save(&[table(run)], path),
    }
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
    let row = |(step, position): (&RunStep, usize)| {
        let (test, outcome, run) = (&step.test, &step.outcome, &view.run);
        let words = [
            &*test.id,
            &test.suite,
            &test.description,
            outcome.verdict.map_or("", Verdict::word),
            &outcome.note,
            &outcome.defects.join("; "),
        ]
        .map(Into::into);
        let times =
            [Some(step.planned_preparation()), outcome.preparation, test.duration, outcome.steps].map(Into::into);
        [position.into()]
            .into_iter()
            .chain(words)
            .chain(times)
            .chain([&*run.tester, &run.build, &run.environment].map(Into::into))
            .collect()
    };
    Sheet::new("Results", COLUMNS, view.steps().zip(1..).map(row))
}

fn content(view: &RunView) -> Value {
    let shown = |time: Option<Millis>| time.map(|time| time.rounded().to_string()).unwrap_or_default();
    let spent = |step: &RunStep| step.outcome.preparation.unwrap_or_default() + step.outcome.steps.unwrap_or_default();
    let step = |step: &RunStep| {
        let (test, outcome) = (&step.test, &step.outcome);
        json!({
            "id": test.id,
            "title": test.description,
            "suite": test.suite,
            "verdict": outcome.verdict.map_or("Not run", Verdict::word),
            "note": outcome.note,
            "defects": outcome.defects.join(", "),
            "times": ([Some(step.planned_preparation()), outcome.preparation, test.duration, outcome.steps].map(shown)),
            "seconds": spent(step),
        })
    };
    let done = || view.steps().filter(|step| step.outcome.verdict.is_some());
    let times: [Option<Millis>; 4] = [
        Some(done().map(RunStep::planned_preparation).sum()),
        Some(done().filter_map(|step| step.outcome.preparation).sum()),
        done().map(|step| step.test.duration).sum(),
        Some(done().filter_map(|step| step.outcome.steps).sum()),
    ];
    let run = &view.run;
    json!({
        "plan": run.plan,
        "facts": [["Tester", &run.tester], ["Build", &run.build], ["Environment", &run.environment], ["Started", &run.started_text()]],
        "counts": Verdict::ALL.map(|verdict| (verdict.word(), view.count(verdict))),
        "failures": view.count(Verdict::Fail),
        "skipped": view.steps().count() - view.count(Verdict::Pass) - view.count(Verdict::Fail),
        "seconds": view.steps().map(spent).sum::<Millis>(),
        "times": times.map(shown),
        "steps": view.steps().map(step).collect::<Vec<_>>(),
    })
}
