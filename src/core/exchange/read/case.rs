//! A test of another tool or of a document, while its reader puts it together.

use std::sync::Arc;

use super::columns::Column;
use super::text::add_line;
use crate::core::model::{Millis, TestCase, TestField, phrase, read_priority, same};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub test: TestCase,
    pub place: String,
    /// Why a time or a priority was not understood. That does not stop the test.
    pub unread: Vec<Error>,
    /// The headings of the table's other columns, filled or not.
    pub field_headings: Arc<[String]>,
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

    /// Takes the plain text under a heading, for any meaning but those of steps.
    pub fn put(&mut self, column: Column, heading: &str, text: &str) {
        let test = &mut self.test;
        match column {
            _ if text.is_empty() => {}
            Column::Ignore | Column::StepNumber | Column::RowType => {}
            Column::Field(TestField::Id) if test.id.is_empty() => test.id = text.into(),
            Column::Field(TestField::Description) if test.description.is_empty() => test.description = text.into(),
            Column::Field(TestField::Suite) if test.suite.is_empty() => test.suite = text.into(),
            Column::Field(TestField::Feature) if test.feature.is_empty() => test.feature = text.into(),
            Column::Field(TestField::Summary) => add_line(&mut test.summary, text),
            Column::Field(TestField::Preconditions) => add_line(&mut test.preconditions, text),
            Column::Field(TestField::Covers) => test.covers.extend(names_in(text).map(String::from)),
            Column::Field(TestField::Duration) => self.set_estimate(text, Millis::parse(text, Millis::SECOND)),
            Column::Field(TestField::Priority) => self.set_priority(text),
            Column::Postconditions => add_line(&mut test.summary, &format!("Afterwards: {text}")),
            _ => self.add_field(heading, text),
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
