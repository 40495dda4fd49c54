//! A test as its source has it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::columns::{Column, OF_THE_MODEL};
use super::text::{add_line, without_numbers};
use crate::core::model::form::{Form, first_error};
use crate::core::model::{Key, Millis, TestCase, TestField, phrase, priority_of_rank, read_priority, same};
use crate::error::{Error, Result};

/// The field that keeps a case's heading where a label gives its title.
pub const HEADING_FIELD: &str = "Heading";
/// Opens the postconditions in a summary.
pub const AFTERWARDS: &str = "Afterwards: ";
/// The field for what stands above a group of cases, and is said of them all.
pub const SECTION_NOTE: &str = "Section note";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Notation {
    Own,
    #[default]
    Foreign,
}

#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Its id is empty if the source gave none.
    pub test: TestCase,
    pub place: String,
    pub notation: Notation,
    /// The fields that the source speaks of. A test that is there already keeps its others.
    pub stated: Vec<TestField>,
    /// The headings under which the source has, or could have, `fields` for the test.
    pub field_headings: Arc<FxHashSet<Key>>,
    /// Why a time or a priority was not understood. That does not stop the test.
    pub unread: Vec<Error>,
    /// Only its look says that it is a case, and its items could as well be the cases.
    pub is_unsure: bool,
    /// Its steps begin again after a title or preconditions, or it has several lists under titles of their own.
    pub may_hold_others: bool,
    /// A row of it in a CSV file is longer than the header.
    pub has_extra_cells: bool,
}

/// Whether a cell holds more than a dash or a word for "none".
pub fn says_something(text: &str) -> bool {
    const LONGEST_NONE: usize = 40;
    text.len() > LONGEST_NONE || !(phrase::is_none(&phrase::key(text)) || same(text, "undefined"))
}

impl Case {
    pub fn at(place: String) -> Self {
        Self { place, ..Self::default() }
    }

    pub fn states(&self, field: TestField) -> bool {
        self.stated.contains(&field)
    }

    /// A team's source speaks of a test's text, and of anything else only where it gives it.
    pub fn finish(&mut self) {
        use TestField as F;
        let test = &mut self.test;
        if same(&test.preconditions, "n/a") || test.preconditions.chars().all(|c| "-–—_*./ ".contains(c)) {
            test.preconditions.clear();
        }
        self.stated = vec![F::Suite, F::Description, F::Summary, F::Preconditions, F::Steps, F::Expected];
        let others = [F::Duration, F::Priority, F::Covers, F::Feature].into_iter().chain(OF_THE_MODEL);
        self.stated.extend(others.filter(|&field| !test.cell(field).is_empty()));
    }

    /// Takes the plain text under a heading, for any meaning but those of steps.
    pub fn put(&mut self, column: Column, heading: &str, text: &str) {
        let test = &mut self.test;
        match column {
            _ if text.is_empty() => {}
            Column::Ignore | Column::StepNumber | Column::RowType => {}
            Column::ID if test.id.is_empty() && !text.contains('\n') && !text.contains("://") => test.id = text.into(),
            Column::Field(TestField::Description) if test.description.is_empty() => test.description = text.into(),
            Column::Field(TestField::Suite) if test.suite.is_empty() => test.suite = text.into(),
            Column::Field(TestField::Feature) if test.feature.is_empty() => test.feature = text.into(),
            Column::Field(TestField::Summary) => add_line(&mut test.summary, text),
            Column::Field(TestField::Preconditions) => add_line(&mut test.preconditions, text),
            Column::Field(TestField::Covers) => test.covers.extend(names_in(text).map(String::from)),
            Column::Field(TestField::Duration) => self.set_estimate(text, Millis::parse(text, Millis::SECOND)),
            Column::Field(TestField::Priority) => self.set_priority(text),
            Column::Postconditions => add_line(&mut test.summary, &format!("{AFTERWARDS}{text}")),
            Column::Rank if let Ok(rank) = text.parse() => test.priority = Some(priority_of_rank(rank)),
            Column::Rank => self.set_priority(text),
            Column::Field(field) if column.is_of_the_model() => self.put_own_notation(field, heading, text),
            _ => self.add_field(heading, text),
        }
    }

    /// Those that hold for its whole suite stand above its own.
    pub fn put_first(&mut self, preconditions: &str) {
        let own = std::mem::replace(&mut self.test.preconditions, preconditions.to_owned());
        add_line(&mut self.test.preconditions, &own);
    }

    /// Needs, leaves and the like, an entry a line or an item.
    fn put_own_notation(&mut self, field: TestField, heading: &str, text: &str) {
        let mut form = Form::default();
        form[field] = self.test.cell(field);
        for line in without_numbers(text).lines().filter(|line| says_something(line)) {
            add_line(&mut form[field], line);
        }
        match self.test.with_fields(&form, &[field]) {
            Ok(test) => self.test = test,
            Err(faults) => self.keep_unread(heading, text, first_error(faults)),
        }
    }

    pub fn add_field(&mut self, heading: &str, text: &str) {
        match self.test.fields.iter_mut().find(|(known, _)| same(known, heading)) {
            _ if text.is_empty() => {}
            Some((_, earlier)) => add_line(earlier, text),
            None => self.test.fields.push((heading.to_owned(), text.to_owned())),
        }
    }

    /// `time` is what `text` was read as.
    pub fn set_estimate(&mut self, text: &str, time: Result<Millis>) {
        match time {
            Ok(time) => self.test.duration = Some(time),
            Err(why) => self.keep_unread("Estimate", text, why),
        }
    }

    pub fn set_priority(&mut self, text: &str) {
        match read_priority(text) {
            Ok(priority) => self.test.priority = Some(priority),
            Err(why) => self.keep_unread("Priority", text, why),
        }
    }

    fn keep_unread(&mut self, heading: &str, text: &str, why: Error) {
        if says_something(text) {
            self.add_field(heading, text);
            self.unread.push(why);
        }
    }
}

/// The ids or names that a cell lists.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\n']).map(|name| name.trim().trim_start_matches("- ")).filter(|name| !name.is_empty())
}
