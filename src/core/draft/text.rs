//! The text of a test as readers see it, and which tests a reader has yet to read.

use std::sync::Arc;

use super::readings_by_test;
use crate::core::model::draft::{Reader, Reading, Statement};
use crate::core::model::{Id, Project, TestCase, phrase};

/// An assistant's faulty answer for a test is sent back once.
const MOST_ANSWERS: u8 = 2;

/// One part of a test's text, with the label by which an assistant points to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// `T` the title, `S` the summary, `P1` a precondition, `2` a step and `E2` its expected result.
    pub label: String,
    pub text: String,
}

impl Line {
    /// The number of the step that it is, or is the result of.
    pub fn step(&self) -> Option<usize> {
        self.label.trim_start_matches('E').parse().ok()
    }

    /// The label as a person reads it.
    pub fn heading(&self) -> String {
        match self.label.chars().next() {
            Some('T') => "Title:".into(),
            Some('S') => "Summary:".into(),
            Some('P') => "Precondition:".into(),
            Some('E') => "Expected:".into(),
            _ => format!("{}.", self.label),
        }
    }
}

/// All that the test says.
pub fn lines(test: &TestCase) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |label: String, text: &str| {
        if !text.trim().is_empty() {
            lines.push(Line { label, text: text.trim().to_owned() });
        }
    };
    add("T".into(), &test.description);
    add("S".into(), &test.summary);
    for (index, phrase) in phrase::split(&test.preconditions).iter().enumerate() {
        add(format!("P{}", index + 1), phrase);
    }
    for (index, step) in test.steps.iter().enumerate() {
        add((index + 1).to_string(), &step.action);
        add(format!("E{}", index + 1), &step.expected);
    }
    lines
}

pub fn checksum(test: &TestCase) -> u32 {
    let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
    let mut hasher = crc32fast::Hasher::new();
    for part in [&test.description, &test.summary, &test.preconditions].into_iter().chain(steps) {
        hasher.update(part.trim().as_bytes());
        hasher.update(&[0]);
    }
    hasher.finalize()
}

/// The first `most` characters, with an ellipsis where more follow.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl Reading {
    /// Whether it was made from the text that the test has now.
    pub fn is_current(&self, test: &TestCase) -> bool {
        self.text_checksum == Some(checksum(test))
    }
}

/// A person has said what the test needs, so no reader of text is asked.
pub fn is_registered(test: &TestCase, reading: Option<&Reading>) -> bool {
    if reading.is_some_and(|reading| reading.text_checksum.is_some() || reading.is_to_read_again) {
        return false;
    }
    let is_entered = |statement: &Statement| {
        matches!(statement, Statement::Needs(_) | Statement::Leaves(_))
            && reading.is_none_or(|reading| !reading.written.contains(statement))
    };
    let has_entries = Statement::all_in(test).iter().any(is_entered);
    test.surveyed || (has_entries && test.preconditions.is_empty())
}

/// The tests that are new, changed, asked for again, or read only by a lesser reader, in listed order.
pub fn unread(project: &Project, reader: Reader) -> Vec<(Id, &Arc<TestCase>)> {
    let readings = readings_by_test(project);
    let mut unread = Vec::new();
    for (id, test) in project.tests.iter() {
        let reading = readings.get(&id).map(|&(_, reading)| reading);
        let is_read = match reading {
            Some(reading) if reading.is_to_read_again => reader != Reader::Assistant,
            Some(reading) if reading.is_current(test) => reading.reader >= reader && !is_sent_back(reading, reader),
            // The built-in reader would only spoil what an assistant made of the earlier text.
            Some(reading) if reading.reader > reader => true,
            _ => is_registered(test, reading),
        };
        if !is_read {
            unread.push((id, test));
        }
    }
    unread
}

fn is_sent_back(reading: &Reading, reader: Reader) -> bool {
    reader == Reader::Assistant && !reading.faults.is_empty() && reading.answers < MOST_ANSWERS
}
