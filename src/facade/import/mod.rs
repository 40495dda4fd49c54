//! Sources and the user's choices come in; a preview, an import or the list of a project's tests goes out.

mod list;
mod preview;
mod sources;

pub use preview::{ColumnRow, Preview};

use super::Source;
use crate::core::exchange::read::{self, Basis, Column, Corrections, Found};
use crate::core::model::Project;
use crate::error::Result;

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Meaning(Column);

impl Meaning {
    pub fn all() -> impl Iterator<Item = Self> {
        Column::all().into_iter().map(Self)
    }

    pub fn parse(word: &str) -> Result<Self> {
        Column::parse(word).map(Self)
    }

    /// For a list to choose from.
    pub fn label(self) -> &'static str {
        match self.0 {
            Column::Keep => "keep as a field",
            Column::TITLE => "title",
            Column::PRIORITY => "priority (1 is lowest)",
            Column::Rank => "rank (1 is highest)",
            other => other.word(),
        }
    }
}

/// What to do where a source has the ids of the project's tests, but other tests under them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SameIds {
    Replace,
    KeepBoth,
}

/// What the user has said about a source.
#[derive(Debug, Clone, Default)]
pub struct Choices(Corrections);

impl Choices {
    /// For every table that has this heading.
    pub fn set_meaning(&mut self, heading: &str, meaning: Meaning) {
        self.0.headings.push((heading.to_owned(), meaning.0));
    }

    pub fn set_same_ids(&mut self, choice: SameIds) {
        self.0.same_ids = match choice {
            SameIds::Replace => read::SameIds::Replace,
            SameIds::KeepBoth => read::SameIds::KeepBoth,
        };
    }

    fn read(&self, project: &Project, sources: &[Source]) -> Result<Found> {
        Found::read(sources, &self.0.clone().or_remembered_by(project))
    }
}

/// Something in a source that became no part of a test.
#[derive(Debug, Clone, serde::Serialize)]
pub struct LeftOut {
    #[serde(rename = "where")]
    pub place: String,
    pub why: String,
}

/// What an import did, or would do. The lists hold test ids.
#[derive(Debug, Clone, Default)]
pub struct ImportReport {
    pub summary: String,
    pub changed: Vec<String>,
    /// Those of `changed` whose preconditions did.
    pub to_review: Vec<String>,
    /// In the project from the same source, and no longer in it.
    pub gone: Vec<String>,
    pub left_out: Vec<LeftOut>,
    pub notices: Vec<String>,
    /// Some column got its meaning from its cells.
    pub has_guesses: bool,
}

impl ImportReport {
    /// What is known before the tests are put into a project.
    fn of_reading(found: &Found) -> Self {
        let left_out = found.skipped.iter().map(|it| LeftOut { place: it.place.clone(), why: it.why.clone() });
        let mut headers = found.tables.iter().map(|table| &table.header).filter(|header| header.is_of_tests());
        Self {
            left_out: left_out.collect(),
            has_guesses: headers.any(|header| header.bases.contains(&Basis::Content)),
            ..Self::default()
        }
    }

    fn add_merging(&mut self, report: read::Report) {
        self.summary = report.summary();
        self.changed = report.changed;
        self.to_review = report.to_review;
        self.gone = report.gone.into_iter().map(|(_, id)| id).collect();
        self.notices = report.notices;
    }
}
