//! Reads any source of tests. The format is known from the content, and nothing is left out in silence.

mod case_table;
mod columns;
mod filler;
#[cfg(test)]
mod fuzz;
mod gherkin;
mod grid;
mod merge;
mod own_tables;
mod step_cells;
#[cfg(test)]
mod tests;
mod text;
mod unpacked;
mod xml;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use columns::{Column, Corrections, Header, header_key};
pub use grid::{Grid, Row};
pub use merge::{Clash, Report, SameIds, clash, merge};
pub use own_tables::{CLUSTER_COLUMNS, SURVEY_COLUMNS};

use crate::core::input;
use crate::core::model::form::Field;
use crate::core::model::{
    Answer, Cluster, DataField, Key, Millis, Project, TestCase, TestField, limits, read_priority,
};
use crate::error::{At, Error, Result, refuse};

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    /// Rows copied from a spreadsheet.
    Pasted(String),
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Skipped {
    #[serde(rename = "where")]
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
    /// The headings of the table's other columns, which become the test's `fields`.
    field_headings: std::sync::Arc<[String]>,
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

const PASTED: &str = "pasted rows";

/// A table that holds tests, or may once the user says what its columns mean.
#[derive(Debug, Clone)]
pub struct FoundTable {
    pub place: String,
    pub header: Header,
    pub first_row: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Found {
    pub tests: Vec<FoundTest>,
    pub tables: Vec<FoundTable>,
    pub skipped: Vec<Skipped>,
    data: Vec<own_tables::FoundData>,
    clusters: Vec<Cluster>,
    answers: Vec<Answer>,
    notices: Vec<String>,
    same_ids: SameIds,
    /// The data that the tests name, listed or not.
    named_data: FxHashSet<Key>,
}

impl Found {
    pub fn read(sources: &[Source], corrections: &Corrections) -> Result<Self> {
        let mut found = Self { same_ids: corrections.same_ids, ..Self::default() };
        for source in sources {
            match source {
                Source::Pasted(text) => {
                    found.read_grid(&Grid::from_csv("the pasted rows", text, separator(text))?, PASTED, corrections)?
                }
                Source::Path(path) if path.is_dir() => found.read_folder(path, corrections)?,
                Source::Path(path) => found.read_file(path, &name_of(path), corrections)?,
            }
        }
        Ok(found)
    }

    /// Refuses to go on with nothing.
    pub fn check_any(&self) -> Result<()> {
        if self.tests.is_empty() && self.data.is_empty() && self.answers.is_empty() {
            let why = self.skipped.iter().take(3).map(|skipped| format!("\n  {}: {}", skipped.place, skipped.why));
            refuse!("no tests and no data were found{}", why.collect::<String>());
        }
        Ok(())
    }

    fn skip(&mut self, place: String, why: impl Into<String>) {
        self.skipped.push(Skipped { place, why: why.into() });
    }

    fn read_folder(&mut self, folder: &Path, corrections: &Corrections) -> Result<()> {
        // Hidden files, and those that Office keeps beside an open one.
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '~'])
        };
        for entry in
            walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
        {
            let entry = entry.map_err(Error::new)?;
            let extension = entry
                .path()
                .extension()
                .map(|extension| extension.to_string_lossy().to_lowercase())
                .unwrap_or_default();
            if ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "xml", "feature"].contains(&extension.as_str())
                && entry.file_type().is_file()
            {
                if grids_of(entry.path()).is_ok_and(|grids| grids.iter().any(is_own_output)) {
                    self.skip(entry.path().display().to_string(), "it is a guide or a plan that Runorder wrote");
                    continue;
                }
                self.read_file(entry.path(), &name_of(folder), corrections)?;
            } else if !entry.file_type().is_dir() {
                self.skip(
                    entry.path().display().to_string(),
                    "in a folder only sheets, XML and Gherkin files are read",
                );
            }
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path, source: &str, corrections: &Corrections) -> Result<()> {
        let place = path.display().to_string();
        let bytes = input::bytes_of(path).at(&place)?;
        if crate::core::store::is_project(&bytes) {
            let (project, notice) = crate::core::store::read(&bytes).at(&place)?;
            self.notices.extend(notice.map(|notice| format!("{place}: {notice}")));
            self.add_project(&project, &place);
            return Ok(());
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Grid::from_workbook(&place, &bytes)
                .at(&place)?
                .iter()
                .try_for_each(|grid| self.read_grid(grid, source, corrections));
        }
        let text = input::decode(&bytes);
        if text.contains('\0') {
            refuse!("{place}: it is no workbook, no text and no Runorder project, or it is damaged");
        } else if text.trim_start().starts_with('<') {
            xml::read(&text, &place, source, self).at(&place)
        } else if path.extension().is_some_and(|extension| extension == "feature") || gherkin::is_gherkin(&text) {
            gherkin::read(&text, &place, source, self).at(&place)
        } else {
            self.read_grid(&Grid::from_csv(&place, &text, separator(&text)).at(&place)?, source, corrections)
        }
    }

    fn read_grid(&mut self, grid: &Grid, source: &str, corrections: &Corrections) -> Result<()> {
        let of_tests = case_table::find_header(grid, corrections);
        if let Some(header) = own_tables::find_header(grid).filter(|(at, _)| {
            of_tests.as_ref().is_none_or(|(row, tests)| {
                !tests.is_corrected && (tests.meanings() <= 3 || (row == at && !tests.has(TestField::Id)))
            })
        }) {
            return own_tables::read(grid, header, self);
        }
        let widest = || (0..grid.rows.len().min(20)).rev().max_by_key(|&at| grid.rows[at].filled().count());
        let unknown = |at: usize| (at, Header::guessed(&grid.rows[at], corrections, |_| true));
        if let Some((at, header)) =
            of_tests.clone().or_else(|| widest().map(unknown).filter(|(_, header)| header.columns.len() > 1))
        {
            let first_row = grid.rows.get(at + 1).map(|row| row.cells.clone()).unwrap_or_default();
            self.tables.push(FoundTable { place: grid.place.clone(), header, first_row });
        }
        match of_tests {
            Some(header) => case_table::read(grid, header, corrections, source, self)?,
            None if grid.rows.is_empty() => self.skip(grid.place.clone(), "it is empty"),
            None => self.skip(grid.place.clone(), "no row is a header of tests (with an id or a title) or of data (with a name); say what its columns mean"),
        }
        Ok(())
    }

    fn add_own(&mut self, test: TestCase, place: String, stated: Vec<TestField>) -> Result<()> {
        let names = test.needs.iter().chain(&test.leaves).map(|entry| &entry.name).filter(|name| !name.is_empty());
        self.named_data.extend(names.map(|name| Key::of(name)));
        limits::at_most(self.named_data.len(), limits::DATA, "data").at(&place)?;
        self.tests.push(FoundTest { test, place, stated, field_headings: Default::default(), notation: Notation::Own });
        Ok(())
    }

    /// A test of another tool. An estimate or a priority that cannot be read does not stop it.
    fn add_foreign(
        &mut self,
        mut test: TestCase,
        place: String,
        (estimate, unit): (&str, Millis),
        priority: &str,
    ) -> Result<()> {
        use TestField as F;
        let is_given =
            |text: &&str| !["", "-", "undefined", "none", "n/a"].iter().any(|word| text.eq_ignore_ascii_case(word));
        if test.preconditions.eq_ignore_ascii_case("n/a") || !test.preconditions.contains(char::is_alphanumeric) {
            test.preconditions.clear();
        }
        let mut note = |why: Error| self.skip(place.clone(), why.to_string());
        test.duration =
            Some(estimate).filter(is_given).and_then(|text| Millis::parse(text, unit).map_err(&mut note).ok());
        test.priority = Some(priority).filter(is_given).and_then(|text| read_priority(text).map_err(&mut note).ok());
        let if_given = [
            (F::Duration, test.duration.is_some()),
            (F::Priority, test.priority.is_some()),
            (F::Covers, !test.covers.is_empty()),
            (F::Feature, !test.feature.is_empty()),
        ];
        let mut stated = vec![F::Suite, F::Description, F::Summary, F::Preconditions, F::Steps, F::Expected];
        stated.extend(if_given.into_iter().filter(|&(_, is_given)| is_given).map(|(field, _)| field));
        self.tests.push(FoundTest {
            test,
            place,
            stated,
            field_headings: Default::default(),
            notation: Notation::Foreign,
        });
        limits::at_most(self.tests.len(), limits::TESTS, "tests")
    }

    fn add_project(&mut self, project: &Project, place: &str) {
        fn all<F: Field>() -> Vec<F> {
            F::COLUMNS.iter().map(|&(field, _)| field).collect()
        }
        let found = |test: &std::sync::Arc<TestCase>| FoundTest {
            test: TestCase::clone(test),
            place: place.to_owned(),
            stated: all(),
            field_headings: Default::default(),
            notation: Notation::Own,
        };
        self.tests.extend(project.tests.values().map(found));
        self.data.extend(project.data.values().map(|data| own_tables::FoundData {
            form: data.to_form(),
            stated: all::<DataField>(),
            place: place.to_owned(),
        }));
        self.clusters.extend(project.clusters.values().map(|cluster| Cluster::clone(cluster)));
        self.answers.extend(project.answers.values().map(|answer| Answer::clone(answer)));
    }
}

/// The tables of a CSV file or a workbook, as the text that their cells show.
pub fn grids_of(path: &Path) -> Result<Vec<Grid>> {
    let place = path.display().to_string();
    let bytes = input::bytes_of(path).at(&place)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Grid::from_workbook(&place, &bytes).at(&place);
    }
    let text = input::decode(&bytes);
    Ok(vec![Grid::from_csv(&place, &text, separator(&text)).at(&place)?])
}

fn is_own_output(grid: &Grid) -> bool {
    let is_header =
        |row: &Row| ["position", "preparation (s)"].iter().all(|name| row.filled().any(|cell| cell == *name));
    grid.rows.first().is_some_and(is_header)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn separator(text: &str) -> u8 {
    let sample = &text.as_bytes()[..text.floor_char_boundary(1_000_000)];
    csv_nose::Sniffer::new().sniff_bytes(sample).map_or(b',', |found| found.dialect.delimiter)
}
