//! An import that has been worked out and not yet made.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Choices, ImportReport, Meaning};
use crate::core::exchange::read::{self, Basis, Found, Header, header_key, merge};
use crate::core::model::{Project, cell};
use crate::error::{Error, Result};
use crate::facade::{Edit, ProjectView, Source};

#[derive(Debug)]
pub struct Preview {
    found: Found,
    pub report: ImportReport,
    /// Why nothing can be imported as the columns stand.
    pub refusal: Option<Error>,
    /// Says that the source seems to be another suite with the project's ids.
    pub clash: Option<String>,
    /// The first of those that change, and then of those that are new.
    pub cases: Vec<CaseRow>,
    pub columns: Vec<ColumnRow>,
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

#[derive(Debug)]
pub struct ColumnRow {
    pub heading: String,
    pub meaning: Meaning,
    pub is_guess: bool,
    pub first_cell: String,
    pub file: String,
    header: Arc<Header>,
    at: usize,
}

impl ProjectView {
    pub fn preview_import(&self, sources: &[Source], choices: &Choices) -> Result<Preview> {
        let project = self.project();
        let found = choices.read(project, sources)?;
        let mut preview = Preview {
            report: ImportReport::of_reading(&found),
            refusal: None,
            clash: read::clash(project, &found).map(|clash| clash.sentence()),
            cases: Vec::new(),
            columns: column_rows(&found),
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

/// Tables with the same header are shown once.
fn column_rows(found: &Found) -> Vec<ColumnRow> {
    let mut seen = FxHashSet::default();
    let mut rows = Vec::new();
    for table in found.tables.iter().filter(|table| seen.insert(&table.header.headings)) {
        let header = Arc::new(table.header.clone());
        for (at, &column) in header.columns.iter().enumerate() {
            let first_cell = table.first_row.get(at).cloned().unwrap_or_default();
            if header.headings[at].is_empty() && first_cell.is_empty() {
                continue;
            }
            rows.push(ColumnRow {
                heading: header.field_name(at),
                meaning: Meaning(column),
                is_guess: header.bases[at] == Basis::Content,
                first_cell,
                file: table.place.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
                header: Arc::clone(&header),
                at,
            });
        }
    }
    rows
}

impl Choices {
    /// For the tables that have this column's whole header.
    pub fn correct(&mut self, column: &ColumnRow, meaning: Meaning) {
        let mut header = Header::clone(&column.header);
        header.set(column.at, meaning.0, Basis::User);
        self.0.headers.insert(header_key(&header.headings), header.columns);
    }
}

impl Edit {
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
