//! A cycle's report as one HTML page, with its screenshots in it and no script.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Report, remarks_on, workbook};
use crate::core::exchange::write::render;
use crate::core::execution::Summary;
use crate::core::execution::summary::{Case, Cell, CellAttempt, Standing, Totals};
use crate::core::model::cycle::Status;
use crate::core::model::{Attachment, Millis, moment_text};
use crate::core::store::team::attachments::{Attachments, still_image_type};
use crate::error::Result;

/// Beyond this much, images are only named, so that the page can still be opened.
const MOST_IMAGE_BYTES: u64 = 100_000_000;

pub fn of(report: &Report, attachments: &Attachments) -> Result<String> {
    let summary = &report.summary;
    let mut images = Images { attachments, bytes_left: MOST_IMAGE_BYTES };
    let mut rows = Vec::new();
    let mut evidence = Vec::new();
    for index in summary.worst_first() {
        let case = &summary.cases[index];
        let cells: Vec<&str> = (0..summary.environments.len())
            .map(|environment| case.cell_in(environment).map_or("", |cell| cell.status.word()))
            .collect();
        let change = report.comparison.word_for(index);
        rows.push(json!({"id": case.test.id, "title": case.test.description, "cells": cells, "change": change}));
        for cell in &case.cells {
            evidence.extend(evidence_of(summary, case, cell, &mut images));
        }
    }

    let environments: Vec<Value> = (0..summary.environments.len())
        .map(|index| totals_of(summary.environment_name(index), summary.totals_in(index)))
        .collect();
    let mut testers = Vec::new();
    for tester in &summary.testers {
        let time_left = tester.time_left.rounded().to_string();
        testers
            .push(json!({"name": tester.name, "done": tester.done.all(), "left": tester.left, "time_left": time_left}));
    }
    let mut defects = Vec::new();
    for defect in &summary.defects {
        defects.push(json!({"id": defect.id, "link": defect.link, "tests": report.ids_of(&defect.cases)}));
    }
    let time_left = summary.time_left();
    let content = json!({
        "name": summary.title,
        "build": summary.build,
        "release": report.release_for_page(),
        "last_verdict": summary.last_verdict().map(moment_text),
        "problems": summary.problems,
        "disagree": report.ids_of(&summary.cases_with(|cell| cell.is_disputed)),
        "time_left": if time_left > Millis(0) { time_left.rounded().to_string() } else { String::new() },
        "tests": totals_of("Tests", summary.totals()),
        "executions": totals_of("Executions", summary.totals_of_cells()),
        "environments": environments,
        "against": report.against,
        "newly_failed": report.ids_of(&report.comparison.newly_failed),
        "fixed": report.ids_of(&report.comparison.fixed),
        "testers": testers,
        "defects": defects,
        "evidence": evidence,
        "rows": rows,
        "table": BASE64_STANDARD.encode(workbook::results(report).csv()?),
    });
    render("cycle.html", include_str!("../../../../../assets/templates/cycle.html"), &content)
}

fn totals_of(name: &str, totals: Totals) -> Value {
    let counts = Status::ALL.map(|status| (status.word(), totals.of(status)));
    json!({"name": name, "all": totals.all(), "counts": counts, "pass_rate": totals.pass_rate_text()})
}

/// `None` for an execution that went well at once and of which nothing was said.
fn evidence_of(summary: &Summary, case: &Case, cell: &Cell, images: &mut Images) -> Option<Value> {
    let is_bare = |CellAttempt { attempt, .. }: &CellAttempt| {
        let outcome = &attempt.outcome;
        let has_text = !remarks_on(outcome).is_empty() || !outcome.actual.is_empty() || !outcome.defects.is_empty();
        !has_text && outcome.attachments.is_empty() && attempt.status() == cell.status
    };
    if cell.status > Status::Blocked && cell.attempts.iter().all(is_bare) {
        return None;
    }
    let mut attempts = Vec::new();
    for CellAttempt { attempt, standing, .. } in cell.attempts.iter().rev() {
        let outcome = &attempt.outcome;
        let attachments: Vec<Value> = outcome.attachments.iter().map(|attachment| images.shown(attachment)).collect();
        attempts.push(json!({
            "verdict": attempt.status().word(),
            "standing": if *standing == Standing::Counts { "" } else { standing.word() },
            "facts": [attempt.tester, attempt.date().map(moment_text), outcome.defects.join(", ")],
            "remarks": remarks_on(outcome),
            "actual": outcome.actual,
            "attachments": attachments,
        }));
    }
    Some(json!({
        "id": case.test.id,
        "title": case.test.description,
        "environment": summary.environment_of(cell),
        "verdict": cell.status.word(),
        "attempts": attempts,
    }))
}

struct Images<'a> {
    attachments: &'a Attachments,
    bytes_left: u64,
}

impl Images<'_> {
    /// Only an image that can hold no script is put into the page. Any other file is named.
    fn shown(&mut self, attachment: &Attachment) -> Value {
        let content = match self.attachments.content_of(attachment) {
            Ok(content) => content,
            Err(why) => return json!({"name": why.to_string()}),
        };
        match (still_image_type(&content), self.bytes_left.checked_sub(content.len() as u64)) {
            (Some(media_type), Some(bytes_left)) => {
                self.bytes_left = bytes_left;
                json!({"name": attachment.name, "type": media_type, "image": BASE64_STANDARD.encode(content)})
            }
            _ => json!({"name": attachment.name}),
        }
    }
}
