//! A cycle's report comes in; one HTML page goes out, with its screenshots in it and no script.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Report, remarks_on};
use crate::core::exchange::write::render;
use crate::core::execution::summary::{Case, Totals};
use crate::core::model::cycle::{Attempt, Status};
use crate::core::model::{Attachment, Millis, moment_text, now};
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
        for result in case.results() {
            evidence.extend(evidence_of(case, result, &mut images));
        }
    }

    let environments: Vec<Value> = (0..summary.environments.len())
        .map(|index| totals_of(summary.environment_name(index), summary.totals_in(index), summary.totals_in(index)))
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
        "written": moment_text(now()),
        "time_left": if time_left > Millis(0) { time_left.rounded().to_string() } else { String::new() },
        "totals": totals_of("All tests", summary.totals(), summary.totals_of_cells()),
        "environments": environments,
        "against": report.against,
        "newly_failed": report.ids_of(&report.comparison.newly_failed),
        "fixed": report.ids_of(&report.comparison.fixed),
        "testers": testers,
        "defects": defects,
        "evidence": evidence,
        "rows": rows,
    });
    render("cycle.html", include_str!("../../../../../assets/templates/cycle.html"), &content)
}

fn totals_of(name: &str, totals: Totals, of_cells: Totals) -> Value {
    let counts = Status::ALL.map(|status| (status.word(), totals.of(status)));
    json!({"name": name, "counts": counts, "pass_rate": of_cells.pass_rate_text()})
}

/// `None` for a result that is fine and of which nothing was said.
fn evidence_of(case: &Case, result: &Attempt, images: &mut Images) -> Option<Value> {
    let outcome = &result.outcome;
    let remarks = remarks_on(outcome);
    let is_bare = remarks.is_empty() && outcome.actual.is_empty() && outcome.attachments.is_empty();
    if is_bare && result.status() > Status::Blocked {
        return None;
    }
    let attachments: Vec<Value> = outcome.attachments.iter().map(|attachment| images.shown(attachment)).collect();
    Some(json!({
        "id": case.test.id,
        "title": case.test.description,
        "verdict": result.status().word(),
        "facts": [result.environment, result.tester, moment_text(result.ended()), outcome.defects.join(", ")],
        "remarks": remarks,
        "actual": outcome.actual,
        "attachments": attachments,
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
