//! An import that has been worked out and not yet made.

use std::sync::Arc;

use super::{Choices, ImportReport};
use crate::core::exchange::read::{self, Found, Layout, Piece, merge};
use crate::core::model::{KeptLayout, Project, cell};
use crate::error::{Error, Result};
use crate::facade::{Edit, ProjectView, Source};

/// No header and no source has this key.
const PROPOSED: &str = "proposed: by the assistant";

#[derive(Debug)]
pub struct Preview {
    pub(super) found: Found,
    pub(super) pieces: Vec<Piece>,
    pub(super) proposed_by_assistant: Option<Layout>,
    pub report: ImportReport,
    /// Why nothing can be imported as it is read.
    pub refusal: Option<Error>,
    /// Says that the source seems to be another suite with the project's ids.
    pub clash: Option<String>,
    /// The first of those that change, and then of those that are new.
    pub cases: Vec<CaseRow>,
}

#[derive(Debug)]
pub struct CaseRow {
    pub id: String,
    pub suite: String,
    pub title: String,
    /// Where it has none, the needs that the import gives it.
    pub preconditions: String,
    pub steps: usize,
    pub state: &'static str,
}

impl ProjectView {
    pub fn preview_import(&self, sources: &[Source], choices: &Choices) -> Result<Preview> {
        let project = self.project();
        let mut found = choices.read(project, sources, true)?;
        let mut preview = Preview {
            report: ImportReport::of_reading(&found),
            refusal: None,
            clash: read::clash(project, &found).map(|clash| clash.sentence()),
            cases: Vec::new(),
            pieces: found.pieces.take().unwrap_or_default(),
            proposed_by_assistant: project.layouts.named(PROPOSED).and_then(|(_, kept)| Layout::parse(&kept.json).ok()),
            found,
        };
        let mut transaction = project.begin();
        match merge(&mut transaction, preview.found.clone()) {
            Ok(report) => {
                preview.cases = case_rows(project, &transaction, &report);
                preview.report.add_merging(report);
            }
            Err(why) => preview.refusal = Some(why),
        }
        Ok(preview)
    }
}

fn case_rows(before: &Project, project: &Project, report: &read::Report) -> Vec<CaseRow> {
    const SHOWN: usize = 200;
    let changed =
        report.changed.iter().map(|id| (id, if report.to_review.contains(id) { "To review" } else { "Changed" }));
    let mut rows = Vec::new();
    for (id, state) in changed.chain(report.new.iter().map(|id| (id, "New"))).take(SHOWN) {
        let Some((_, test)) = project.tests.named(id) else { continue };
        let needs = cell::write(&test.needs);
        let old_needs = before.tests.named(id).map(|(_, old)| cell::write(&old.needs)).unwrap_or_default();
        let preconditions = if test.preconditions.is_empty() && needs != old_needs {
            needs
        } else {
            test.preconditions.replace('\n', "; ")
        };
        rows.push(CaseRow {
            id: test.id.clone(),
            suite: test.suite.clone(),
            title: test.description.clone(),
            preconditions,
            steps: test.steps.len(),
            state,
        });
    }
    rows
}

impl Edit {
    /// The next preview offers it. No import uses it unless it is picked.
    pub fn propose_layout(json: &str) -> Result<Self> {
        let proposed = KeptLayout { key: PROPOSED.into(), json: Layout::parse(json)?.to_json() };
        Ok(Self::new("proposed layout", move |transaction| {
            let known = transaction.layouts.named(PROPOSED).map(|(record, _)| record);
            transaction.put(known, proposed.clone());
            Ok(None)
        }))
    }

    pub fn import(preview: Arc<Preview>, removes_gone: bool) -> Self {
        Self::new("import", move |transaction| {
            let gone: Vec<_> = merge(transaction, preview.found.clone())?.gone.iter().map(|(id, _)| *id).collect();
            if removes_gone {
                transaction.remove(&gone)?;
            }
            Ok(None)
        })
    }
}
