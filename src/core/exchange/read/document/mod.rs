//! A Markdown or Word document, or a sheet laid out as forms, comes in as lines; its tests go out.
//!
//! `markdown`, `word`, `forms` and `items` make the lines. `labels` tells headings and labels from content, `outline`
//! finds where each case begins and ends, `walk` gives each its suite, and `parts` fills a test from its lines.

mod forms;
mod html_table;
mod items;
mod labels;
pub mod markdown;
mod outline;
mod parts;
mod walk;
pub mod word;

use std::sync::Arc;

pub use forms::lines_of_forms;
use labels::Role;
pub use labels::id_and_title;

use super::case::Case;
use super::columns::{Column, Corrections};
use super::grid::Grid;
use super::headings::meaning_of_label;
use super::table::Head;
use super::{Evidence, Found};
use crate::core::model::limits;
use crate::core::model::step_list::opening_number;
use crate::error::Result;

#[derive(Debug)]
pub struct Line {
    /// The line of a text file, the paragraph of a Word file, or the row of a sheet.
    pub number: usize,
    pub kind: Kind,
    /// How many list items it stands within.
    pub depth: usize,
    pub text: String,
    /// How many bytes at the start of `text` are bold.
    pub bold: usize,
    /// It comes from a table that holds a whole case.
    pub is_of_a_form: bool,
}

#[derive(Debug)]
pub enum Kind {
    Heading(u8),
    Text,
    Bullet,
    Numbered(usize),
    Code,
    /// As a parser found it. `forms::sort_tables` turns it into one of the next three, or into lines.
    Table(Grid),
    /// A row a test.
    Tests(Grid, Head),
    /// Only ids and titles: tests, or a list of those that are written out elsewhere.
    Index(Grid, Head),
    /// A row a step.
    Steps(Grid, Head),
}

impl Line {
    fn new(number: usize, kind: Kind, text: impl Into<String>) -> Self {
        Self { number, kind, depth: 0, text: text.into(), bold: 0, is_of_a_form: false }
    }

    /// By its format, or as it was typed.
    fn is_numbered(&self) -> bool {
        match self.kind {
            Kind::Numbered(_) => true,
            Kind::Text => opening_number(&self.text).is_some(),
            _ => false,
        }
    }

    /// A line that was drawn with dashes or the like.
    fn is_rule(&self) -> bool {
        const SHORTEST: usize = 3;
        let is_drawn = self.text.chars().all(|c| "-–—_=─*".contains(c)) && self.text.chars().count() >= SHORTEST;
        is_drawn && matches!(self.kind, Kind::Text)
    }

    fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Bullet | Kind::Numbered(_))
    }
}

#[derive(Default)]
pub struct Document {
    /// For messages: the file, and what its lines are counted in.
    pub place: String,
    pub unit: &'static str,
    /// The name of the file without its ending.
    pub name: String,
    /// The folders that it stands in, within the source.
    pub suite: String,
    /// Keys and values.
    pub front_matter: Vec<(String, String)>,
    pub lines: Vec<Line>,
}

impl Document {
    fn place_of(&self, line: usize) -> String {
        format!("{}, {} {}", self.place, self.unit, self.lines.get(line).map_or(1, |line| line.number))
    }

    /// As its front matter gives it.
    fn title(&self) -> &str {
        let pair = self.front_matter.iter().find(|(key, _)| meaning_of_label(key) == Some(Column::TITLE));
        pair.map_or("", |(_, title)| title)
    }

    pub fn read(mut self, corrections: &Corrections, found: &mut Found) -> Result<Evidence> {
        self.lines.retain(|line| !line.is_rule());
        let lines = forms::sort_tables(std::mem::take(&mut self.lines), corrections, found)?;
        self.lines = items::raise_to_headings(lines);
        let evidence = walk::read(&self, corrections, found)?;
        if found.tests.is_empty() {
            found.skipped.clear();
        }
        if found.is_empty() {
            found.skip(&self.place, "it has no table of tests, and no heading with steps under it");
        }
        Ok(evidence)
    }
}

/// The meanings of the labels that open lines of a cell.
fn labels_in(cell: &str) -> impl Iterator<Item = Column> {
    cell.lines().filter_map(|line| {
        let line = line.trim_start_matches(['*', '#', '_', ' ']);
        // A numbered line is a step, whatever it says.
        if line.starts_with(|c: char| !c.is_alphabetic()) {
            return None;
        }
        let label = line.split([':', '：']).next()?.trim_end_matches(['*', '_', ' ']);
        if label.contains(|c: char| c.is_ascii_digit()) { None } else { meaning_of_label(label) }
    })
}

/// Whether a cell holds a whole case, with a label for its steps and for some other part.
pub fn has_steps_label(cell: &str) -> bool {
    if !cell.contains('\n') || cell.contains("Step Description:") {
        return false;
    }
    let labels: Vec<Column> = labels_in(cell).collect();
    labels.contains(&Column::STEPS) && (labels.contains(&Column::PRECONDITIONS) || labels.contains(&Column::EXPECTED))
}

pub fn is_only_preconditions(cell: &str) -> bool {
    cell.contains([':', '：']) && labels_in(cell).eq([Column::PRECONDITIONS])
}

/// Fills `case` from a cell for which [`has_steps_label`] holds.
pub fn add_labelled_parts(cell: &str, case: &mut Case) {
    let lines = lines_of_text(&super::text::plain(cell), 0);
    let roles: Vec<Role> = labels::roles(&lines);
    parts::fill(case, &lines, &roles);
}

/// Plain text, in which lists are typed by hand.
fn lines_of_text(text: &str, number: usize) -> Vec<Line> {
    text.lines().map(|line| Line::new(number, Kind::Text, line.trim_start_matches("# ").trim_end())).collect()
}

/// A field that no test of the document has any more is gone from those that had it.
pub fn share_field_headings(found: &mut Found) {
    let mut headings: Vec<String> = Vec::new();
    for (heading, _) in found.tests.iter().flat_map(|found| &found.test.fields) {
        if headings.len() < limits::COLUMNS && !headings.contains(heading) {
            headings.push(heading.clone());
        }
    }
    let headings: Arc<[String]> = headings.into();
    for test in found.tests.iter_mut().filter(|test| test.field_headings.is_empty()) {
        test.field_headings = Arc::clone(&headings);
    }
}
