//! Any source of tests comes in; what it holds goes out as [`Found`], with a list of all that was left out.
//!
//! `files` picks a reader for each file: `table`, `document`, `gherkin`, `xml` or `own_tables`. `merge` then puts what
//! was found into a project.

mod case;
mod columns;
mod document;
mod files;
mod filler;
#[cfg(test)]
mod fuzz;
mod gherkin;
mod grid;
mod headings;
mod merge;
mod own_tables;
pub mod results;
mod step_cells;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod times;
mod unpacked;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use case::Case;
pub use columns::{Basis, Column, Corrections, Header, header_key};
#[cfg(test)]
pub use files::grids_of;
pub use grid::{Grid, Row};
pub use headings::{field_heading, field_name, field_under};
pub use merge::{Report, SameIds, clash, merge};
pub use own_tables::{CLUSTER_COLUMNS, SURVEY_COLUMNS};

use crate::core::input;
use crate::core::model::form::Field;
use crate::core::model::{Answer, Cluster, DataField, Key, Project, TestCase, TestField, limits, some_of};
use crate::error::{At, Result, refuse};

const PASTED: &str = "pasted rows";

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    /// Rows copied from a spreadsheet.
    Pasted(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    pub place: String,
    pub why: String,
}

#[derive(Debug, Clone)]
pub struct FoundTest {
    /// Its id is empty if the source gave none.
    pub test: TestCase,
    place: String,
    /// The fields that the source speaks of. A test that is there already keeps its others.
    stated: Vec<TestField>,
    /// The headings under which the source has, or could have, `fields` for the test.
    field_headings: Arc<[String]>,
    notation: Notation,
}

impl FoundTest {
    fn states(&self, field: TestField) -> bool {
        self.stated.contains(&field)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Notation {
    Own,
    Foreign,
}

/// How sure it is that a file or a sheet holds tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Only lists under headings, or only ids and titles.
    Faint,
    /// A title in front matter, or labelled steps.
    Fair,
    /// Expected results, or ids with steps.
    Clear,
}

/// A table that holds tests, or may once the user says what its columns mean.
#[derive(Debug, Clone)]
pub struct FoundTable {
    pub place: String,
    pub header: Header,
    pub first_row: Vec<String>,
}

/// What has been read so far, to be held against the limits.
#[derive(Debug, Clone, Default)]
struct Size {
    tests: usize,
    /// Needs, leaves, setups, resources, steps and fields.
    entries: usize,
    text_bytes: usize,
}

impl Size {
    fn of(test: &TestCase) -> Self {
        let texts = [&test.id, &test.suite, &test.description, &test.summary, &test.preconditions];
        let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
        let fields = test.fields.iter().flat_map(|(heading, text)| [heading, text]);
        let lists = [test.needs.len(), test.leaves.len(), test.setups.len(), test.resources.len(), test.after.len()];
        Self {
            tests: 1,
            entries: lists.iter().sum::<usize>() + test.covers.len() + test.steps.len() + test.fields.len(),
            text_bytes: texts.into_iter().chain(steps).chain(fields).map(String::len).sum(),
        }
    }

    fn add(&mut self, more: &Self) -> Result<()> {
        self.tests += more.tests;
        self.entries += more.entries;
        self.text_bytes += more.text_bytes;
        self.check()
    }

    fn add_text(&mut self, bytes: usize) -> Result<()> {
        self.add(&Self { text_bytes: bytes, ..Self::default() })
    }

    fn check(&self) -> Result<()> {
        limits::at_most(self.tests, limits::TESTS, "tests")?;
        limits::at_most(self.entries, limits::IMPORTED_ENTRIES, "entries, steps and fields in one import")?;
        input::check_text(self.text_bytes)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Found {
    pub tests: Vec<FoundTest>,
    pub tables: Vec<FoundTable>,
    pub skipped: Vec<Skipped>,
    /// Those that gave tests or data.
    pub files: Vec<PathBuf>,
    data: Vec<own_tables::FoundData>,
    clusters: Vec<Cluster>,
    answers: Vec<Answer>,
    notices: Vec<String>,
    same_ids: SameIds,
    /// The data that the tests name, listed or not.
    named_data: FxHashSet<Key>,
    size: Size,
}

impl Found {
    pub fn read(sources: &[Source], corrections: &Corrections) -> Result<Self> {
        let mut found = Self { same_ids: corrections.same_ids, ..Self::default() };
        for source in sources {
            let mut reader;
            match source {
                Source::Pasted(text) => {
                    reader = files::Reader::new(PASTED.to_owned(), corrections);
                    reader.read_pasted(text)?;
                }
                Source::Path(path) => {
                    reader = files::Reader::new(name_of(path), corrections);
                    reader.read_path(path)?;
                }
            }
            for part in reader.finish() {
                found.absorb(part.found).at(&part.place)?;
            }
        }
        found.sum_up();
        Ok(found)
    }

    fn absorb(&mut self, other: Self) -> Result<()> {
        self.tests.extend(other.tests);
        self.tables.extend(other.tables);
        self.skipped.extend(other.skipped);
        self.files.extend(other.files);
        self.data.extend(other.data);
        self.clusters.extend(other.clusters);
        self.answers.extend(other.answers);
        self.named_data.extend(other.named_data);
        for notice in other.notices {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
        limits::at_most(self.named_data.len().max(self.data.len()), limits::DATA, "data")?;
        self.size.add(&other.size)
    }

    /// One line for all guesses, and one for all that became fields.
    fn sum_up(&mut self) {
        let mut seen = FxHashSet::default();
        let mut guesses = Vec::new();
        for FoundTable { header, .. } in self.tables.iter().filter(|table| table.header.is_of_tests()) {
            for at in (0..header.columns.len()).filter(|&at| header.bases[at] == Basis::Content) {
                guesses.push(format!("\"{}\" as {}", header.field_name(at), header.columns[at].word()));
            }
        }
        guesses.retain(|guess| seen.insert(guess.clone()));
        if !guesses.is_empty() {
            self.notices.push(format!("Guessed from what the cells hold: {}.", some_of(guesses)));
        }
        let foreign = self.tests.iter().filter(|found| found.notation == Notation::Foreign);
        let mut seen = FxHashSet::default();
        let headings = foreign.flat_map(|found| &found.test.fields).map(|(heading, _)| heading);
        let headings: Vec<&String> = headings.filter(|heading| seen.insert(*heading)).collect();
        if !headings.is_empty() {
            self.notices.push(format!("Kept as fields of the tests: {}.", some_of(headings)));
        }
    }

    fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.data.is_empty() && self.answers.is_empty()
    }

    /// Refuses to go on with nothing.
    fn check_any(&self) -> Result<()> {
        const REASONS_SHOWN: usize = 3;
        if self.is_empty() {
            let reasons = self.skipped.iter().take(REASONS_SHOWN).map(|it| format!("\n  {}: {}", it.place, it.why));
            refuse!("no tests and no data were found{}", reasons.collect::<String>());
        }
        Ok(())
    }

    fn skip(&mut self, place: impl Into<String>, why: impl Into<String>) {
        self.skipped.push(Skipped { place: place.into(), why: why.into() });
    }

    /// A test in Runorder's own notation.
    fn add_own(&mut self, case: Case, stated: Vec<TestField>) -> Result<()> {
        let names = case.test.needs.iter().chain(&case.test.leaves).map(|entry| &entry.name);
        self.named_data.extend(names.filter(|name| !name.is_empty()).map(|name| Key::of(name)));
        limits::at_most(self.named_data.len(), limits::DATA, "data").at(&case.place)?;
        self.push(case, stated, Notation::Own)
    }

    fn add_case(&mut self, mut case: Case) -> Result<()> {
        use TestField as F;
        let test = &mut case.test;
        if test.preconditions.eq_ignore_ascii_case("n/a") || test.preconditions.chars().all(|c| "-–—_*./ ".contains(c))
        {
            test.preconditions.clear();
        }
        let mut stated = vec![F::Suite, F::Description, F::Summary, F::Preconditions, F::Steps, F::Expected];
        let if_given = [
            (F::Duration, test.duration.is_some()),
            (F::Priority, test.priority.is_some()),
            (F::Covers, !test.covers.is_empty()),
            (F::Feature, !test.feature.is_empty()),
            (F::After, !test.after.is_empty()),
        ];
        for (field, is_given) in if_given {
            if is_given {
                stated.push(field);
            }
        }
        self.push(case, stated, Notation::Foreign)
    }

    fn push(&mut self, case: Case, stated: Vec<TestField>, notation: Notation) -> Result<()> {
        let Case { test, place, unread, field_headings } = case;
        for why in unread {
            self.skip(&place, format!("{why}; the text is kept as a field"));
        }
        self.size.add(&Size::of(&test)).at(&place)?;
        self.tests.push(FoundTest { test, place, stated, field_headings, notation });
        Ok(())
    }

    fn of_project(project: &Project, place: &str) -> Self {
        let mut found = Self::default();
        for test in project.tests.values() {
            found.tests.push(FoundTest {
                test: TestCase::clone(test),
                place: place.to_owned(),
                stated: TestField::all(),
                field_headings: Arc::default(),
                notation: Notation::Own,
            });
        }
        for data in project.data.values() {
            let form = data.to_form();
            found.data.push(own_tables::FoundData { form, stated: DataField::all(), place: place.to_owned() });
        }
        found.clusters.extend(project.clusters.values().map(|cluster| Cluster::clone(cluster)));
        found.answers.extend(project.answers.values().map(|answer| Answer::clone(answer)));
        found
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
