//! What a source holds, with a list of all that was left out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::case::{Case, Notation};
use super::columns::Column;
use super::layout::{Layout, Start, Subject};
use crate::core::input;
use crate::core::model::form::{Field, Form};
use crate::core::model::{Answer, Cluster, DataField, Key, Project, TestCase, TestField, limits};
use crate::error::{At, Result, refuse};

pub const PASTED: &str = "pasted rows";

/// What to do where a source has the ids of the project's tests, but other tests under them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SameIds {
    #[default]
    Refuse,
    /// The source's tests take the ids. Only those with the text of a test of the project are that test.
    Replace,
    /// The source's tests get its name in front of their ids.
    KeepBoth,
}

/// Why something was left out.
#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    pub place: String,
    pub why: String,
}

/// A sign that a source was misread.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    /// Never empty.
    pub places: Vec<String>,
    /// For each place, what stands there. That stays when the source is edited around it.
    pub names: Vec<String>,
    pub why: String,
    /// `why` without its counts.
    pub sign: String,
    /// The label or the column, within the cases at those places, that it is about.
    pub label: Option<String>,
}

/// A line or a cell of the source, and what became of it.
#[derive(Debug, Clone, Default)]
pub struct Piece {
    /// The name of its file or sheet, where the source has several.
    pub file: Arc<str>,
    pub place: String,
    pub text: String,
    /// `None` for what only shapes the table, as a header does.
    pub meaning: Option<Column>,
    pub is_guess: bool,
    /// Its index among the tests that were found.
    pub test: Option<usize>,
    /// What a layout would name to give it, and all its like, another meaning.
    pub subject: Option<Subject>,
    /// What a layout could say to begin a case here, and at all its like. The likeliest comes first.
    pub starts: Vec<Start>,
    /// What a layout would name to skip it.
    pub line: Option<String>,
}

impl Piece {
    pub fn new(meaning: Column, test: Option<usize>) -> Self {
        Self { meaning: Some(meaning), test, ..Self::default() }
    }
}

/// Text that became no part of any test, though no layout said so.
#[derive(Debug, Clone)]
pub struct Stray {
    pub place: String,
    pub text: String,
    pub kind: StrayKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrayKind {
    Line,
    /// A line that seems to speak about the tests.
    Aside,
    Code,
    Checkbox,
    /// The heading of a section that stands between two cases.
    Section,
    /// The same, with a numbered list.
    SectionWithSteps,
    /// That of a row in a table of tests.
    Id,
    Document,
}

/// A row of the data table. What has no `kind` takes the one that the tests use it as.
#[derive(Debug, Clone)]
pub struct FoundData {
    pub form: Form<DataField>,
    pub stated: Vec<DataField>,
    pub place: String,
}

#[derive(Debug, Clone, Default)]
pub struct Found {
    pub tests: Vec<Case>,
    pub skipped: Vec<Remark>,
    pub doubts: Vec<Doubt>,
    /// Of the source that is being read.
    pub strays: Vec<Stray>,
    /// All of the source, where it is to be shown.
    pub pieces: Option<Vec<Piece>>,
    /// Ways to read it, the likeliest first, each with the number of cases that it begins.
    pub proposals: Vec<(Layout, usize)>,
    /// What began its cases.
    pub starts: Vec<Start>,
    /// The columns that got their meaning from their cells.
    pub guesses: Vec<String>,
    /// What was given and remembered for it.
    pub layout: Layout,
    pub layouts_to_keep: BTreeMap<String, Layout>,
    /// Those that gave tests or data.
    pub files: Vec<PathBuf>,
    pub data: Vec<FoundData>,
    pub clusters: Vec<Cluster>,
    pub answers: Vec<Answer>,
    pub notices: Vec<String>,
    pub same_ids: SameIds,
    /// The data that the tests name, listed or not.
    named_data: FxHashSet<Key>,
    /// Needs, leaves, setups, resources, steps and fields.
    entries: usize,
    text_bytes: usize,
}

impl Found {
    pub fn records(&self) -> usize {
        self.tests.len() + self.data.len() + self.answers.len()
    }

    /// Refuses to go on with nothing.
    pub fn check_any(&self) -> Result<()> {
        const REASONS_SHOWN: usize = 3;
        if self.records() == 0 {
            let reasons = self.skipped.iter().take(REASONS_SHOWN).map(|it| format!("\n  {}: {}", it.place, it.why));
            let reasons = reasons.chain(self.notices.iter().map(|notice| format!("\n  {notice}")));
            refuse!("no tests and no data were found{}", reasons.collect::<String>());
        }
        Ok(())
    }

    pub fn skip(&mut self, place: impl Into<String>, why: impl Into<String>) {
        self.skipped.push(Remark { place: place.into(), why: why.into() });
    }

    pub fn add_stray(&mut self, kind: StrayKind, place: String, text: String) {
        self.strays.push(Stray { place, text, kind });
    }

    pub fn show(&mut self, piece: Piece) {
        if let Some(pieces) = &mut self.pieces {
            pieces.push(piece);
        }
    }

    pub fn propose(&mut self, layout: Layout, cases: usize) {
        const MOST: usize = 100;
        match self.proposals.iter().position(|(known, _)| *known == layout) {
            Some(at) => self.proposals[at].1 += cases,
            None if self.proposals.len() < MOST => self.proposals.push((layout, cases)),
            None => {}
        }
    }

    pub fn add_case(&mut self, mut case: Case) -> Result<()> {
        for why in std::mem::take(&mut case.unread) {
            self.skip(&case.place, format!("{why}; the text is kept as a field"));
        }
        if case.notation == Notation::Foreign {
            case.finish();
        }
        self.count(&case.test).at(&case.place)?;
        self.tests.push(case);
        Ok(())
    }

    /// Holds all that has been read so far against the limits.
    fn count(&mut self, test: &TestCase) -> Result<()> {
        let texts = [&test.id, &test.suite, &test.description, &test.summary, &test.preconditions];
        let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
        let fields = test.fields.iter().flat_map(|(heading, text)| [heading, text]);
        self.text_bytes += texts.into_iter().chain(steps).chain(fields).map(String::len).sum::<usize>();
        self.entries += test.needs.len() + test.leaves.len() + test.setups.len() + test.resources.len();
        self.entries += test.after.len() + test.covers.len() + test.steps.len() + test.fields.len();
        let names = test.needs.iter().chain(&test.leaves).map(|entry| &entry.name);
        self.named_data.extend(names.filter(|name| !name.is_empty()).map(|name| Key::of(name)));
        limits::at_most(self.named_data.len(), limits::DATA, "data")?;
        limits::at_most(self.tests.len() + 1, limits::TESTS, "tests")?;
        limits::at_most(self.entries, limits::IMPORTED_ENTRIES, "entries, steps and fields in one import")?;
        input::check_text(self.text_bytes)
    }

    pub fn add_project(&mut self, project: &Project, place: &str) {
        for test in project.tests.values() {
            let (test, stated) = (TestCase::clone(test), TestField::all());
            self.tests.push(Case { test, stated, notation: Notation::Own, ..Case::at(place.to_owned()) });
        }
        for data in project.data.values() {
            self.data.push(FoundData { form: data.to_form(), stated: DataField::all(), place: place.to_owned() });
        }
        self.clusters.extend(project.clusters.values().map(|cluster| Cluster::clone(cluster)));
        self.answers.extend(project.answers.values().map(|answer| Answer::clone(answer)));
    }
}
