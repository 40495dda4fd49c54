//! Previews an import, is taught its layout, makes it, and lists a project's tests.

mod list;
mod preview;
mod source_view;
mod sources;

use std::path::Path;

pub use preview::Preview;
pub use source_view::{PieceRow, Reach};

use super::Source;
use crate::core::exchange::read::{self, Column, Found, Layout, Layouts, Subject};
use crate::core::input;
use crate::core::model::Project;
use crate::error::{At, Result};

/// What a column, or a part of a case, holds.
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
    pub fn label(self) -> String {
        let word = match self.0 {
            Column::Ignore => "left out",
            Column::TITLE => "title",
            Column::PRECONDITIONS => "precondition",
            Column::STEPS => "step",
            Column::EXPECTED => "result",
            Column::PRIORITY => "priority (1 is lowest)",
            Column::Rank => "rank (1 is highest)",
            other => other.word(),
        };
        format!("{}{}", word[..1].to_uppercase(), word[1..].replace(['-', '_'], " "))
    }
}

/// What to do where a source has the ids of the project's tests, but other tests under them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SameIds {
    Replace,
    KeepBoth,
}

/// What the user has said about a source.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choices {
    layout: Layout,
    same_ids: read::SameIds,
}

impl Choices {
    /// For every column with this heading, and every part with this label.
    pub fn set_meaning(&mut self, heading: &str, meaning: Meaning) {
        self.layout.set(&Subject::Label(heading.to_owned()), meaning.0);
    }

    pub fn of_layout(json: &str) -> Result<Self> {
        Ok(Self { layout: Layout::parse(json)?, ..Self::default() })
    }

    /// Takes what a layout's file says.
    pub fn load_layout(&mut self, path: &Path) -> Result<()> {
        let bytes = input::bytes_of(path).at(path.display())?;
        self.layout.update(&Layout::parse(&input::decode(&bytes)).at(path.display())?);
        Ok(())
    }

    pub fn set_same_ids(&mut self, choice: SameIds) {
        self.same_ids = match choice {
            SameIds::Replace => read::SameIds::Replace,
            SameIds::KeepBoth => read::SameIds::KeepBoth,
        };
    }

    /// What the project remembers holds unless these choices say otherwise.
    fn read(&self, project: &Project, sources: &[Source], shows: bool) -> Result<Found> {
        let mut found = read::read(sources, &Layouts::new(self.layout.clone(), project), shows)?;
        found.same_ids = self.same_ids;
        Ok(found)
    }
}

/// A sign that a source was misread.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Doubt {
    /// The first of `places`.
    #[serde(rename = "where")]
    pub place: String,
    pub why: String,
    #[serde(skip)]
    pub places: Vec<String>,
    #[serde(skip)]
    names: Vec<String>,
    #[serde(skip)]
    sign: String,
    #[serde(skip)]
    label: Option<String>,
}

/// Something in a source that became no part of a test.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Remark {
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
    pub left_out: Vec<Remark>,
    pub doubts: Vec<Doubt>,
    pub notices: Vec<String>,
    /// Some column got its meaning from its cells.
    pub has_guesses: bool,
    layout: Layout,
}

impl ImportReport {
    /// What is known before the tests are put into a project.
    fn of_reading(found: &Found) -> Self {
        let doubt = |doubt: &read::Doubt| {
            let read::Doubt { places, names, why, sign, label } = doubt.clone();
            Doubt { place: places[0].clone(), why, places, names, sign, label }
        };
        let mut layout = found.layout.clone();
        // Where files differ, each is best left to its own guess. A guess that is written down raises no more doubt.
        if layout.cases.is_empty() && found.doubts.is_empty() && (found.starts.len() == 1 || found.files.len() == 1) {
            layout.cases.clone_from(&found.starts);
        }
        Self {
            left_out: found.skipped.iter().map(|it| Remark { place: it.place.clone(), why: it.why.clone() }).collect(),
            doubts: found.doubts.iter().map(doubt).collect(),
            has_guesses: !found.guesses.is_empty(),
            layout,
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
