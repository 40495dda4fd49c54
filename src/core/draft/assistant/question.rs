//! The questions that are still open, each complete by itself.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::{parts, usual};
use crate::core::draft::vocabulary::{is_bare_value, setting_of};
use crate::core::draft::{Vocabulary, readings_by_test, text};
use crate::core::model::draft::{Claim, Reader, Reading, Statement};
use crate::core::model::form::Field;
use crate::core::model::{Amount, Data, DataField, Id, Key, Kind, Project, TestCase, cell, same};

const RULES: &str = include_str!("../../../../assets/questions/rules.md");
const VOCABULARY_TASK: &str = include_str!("../../../../assets/questions/vocabulary.md");
const TESTS_TASK: &str = include_str!("../../../../assets/questions/tests.md");

/// A question holds one test at most for this many of its characters, which keeps the answer short enough too.
const CHARACTERS_A_TEST: usize = 500;

/// The fields of a data item that questions and answers speak of, beside its name and kind.
pub const DATA_FIELDS: [DataField; 11] = [
    DataField::Add,
    DataField::Remove,
    DataField::Clear,
    DataField::Initial,
    DataField::Within,
    DataField::Needs,
    DataField::Leaves,
    DataField::CountsAs,
    DataField::Shared,
    DataField::Units,
    DataField::Description,
];

/// How questions are put.
#[derive(Debug, Clone, PartialEq)]
pub struct Asking {
    /// The most characters of the suite's text in one question.
    pub size: usize,
    /// What the user says of the bench at the start, in their own words.
    pub bench: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Topic {
    Vocabulary {
        /// Where the suite comes in parts: the id of the test that the next begins at, and empty after the last.
        next_part: Option<String>,
    },
    Tests(Vec<Id>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub topic: Topic,
    pub text: String,
}

impl Asking {
    /// What a hosted model takes with ease.
    pub const USUAL_SIZE: usize = 60_000;
    /// Below this a question holds too little of a test to be of use.
    pub const SMALLEST_SIZE: usize = 500;

    pub fn is_question(text: &str) -> bool {
        // The rest differs from release to release.
        text.starts_with(RULES.lines().next().unwrap_or(RULES))
    }

    /// One for the vocabulary until that is whole, and then those for the unread tests.
    pub fn questions(&self, project: &Project) -> Vec<Question> {
        let unread = unread_ids(project);
        match self.open_vocabulary_question(project) {
            Some(question) if !unread.is_empty() => vec![question],
            _ => self.test_questions(project, &unread),
        }
    }

    /// Every question that a whole reading takes, as far as they can be known before the vocabulary is.
    pub fn foreseen_questions(&self, project: &Project) -> Vec<Question> {
        let unread = unread_ids(project);
        let mut questions = Vec::new();
        let mut start = vocabulary_start(project).filter(|_| !unread.is_empty());
        while let Some(first) = start {
            let (question, end) = self.vocabulary_question(project, first);
            questions.push(question);
            start = Some(end).filter(|&end| end < project.tests.len());
        }
        questions.extend(self.test_questions(project, &unread));
        questions
    }

    pub fn open_vocabulary_question(&self, project: &Project) -> Option<Question> {
        Some(self.vocabulary_question(project, vocabulary_start(project)?).0)
    }

    /// From the test at `start`, it shows as many as fit by their titles, and as many of those in full as then fit.
    /// Also gives the place of the first test that is left.
    fn vocabulary_question(&self, project: &Project, start: usize) -> (Question, usize) {
        let mut shown = Vec::new();
        let mut room = self.size;
        let mut next_part = if start > 0 { Some(String::new()) } else { None };
        for test in project.tests.values().skip(start) {
            let length = length_of(&title_text(test));
            if length > room && !shown.is_empty() {
                next_part = Some(test.id.clone());
                break;
            }
            room = room.saturating_sub(length);
            shown.push(test.as_ref());
        }
        let end = start + shown.len();
        let mut sections = vec![RULES.to_owned(), VOCABULARY_TASK.to_owned(), self.bench_section()];
        let known = vocabulary_lines(project);
        if !known.is_empty() {
            sections.push(format!(
                "# Data that is there already\n\nKeep these names, and list only what is missing.\n\n{known}"
            ));
        }
        sections.push("# The suite".into());
        sections.extend(texts_within(room, shown));
        sections.push(match &next_part {
            None => "That is the end of the suite. Now give its vocabulary as JSON.".into(),
            Some(next_test) => format!(
                "That is one part of the suite. Now give what it adds to the vocabulary as JSON, even if that is \
                 nothing, and begin with exactly this: {{{}, \"data\": [",
                parts::mark(next_test)
            ),
        });
        (Question { topic: Topic::Vocabulary { next_part }, text: joined(&sections) }, end)
    }

    pub fn test_questions(&self, project: &Project, tests: &[Id]) -> Vec<Question> {
        let readings = readings_by_test(project);
        // Batches of equal length are better than full ones and a stub.
        let batch_count = tests.len().div_ceil((self.size / CHARACTERS_A_TEST).max(1));
        let most_tests = tests.len().div_ceil(batch_count.max(1));
        let mut batches: Vec<(Vec<Id>, Vec<String>)> = Vec::new();
        let mut length = 0;
        for &id in tests {
            let Some(test) = project.tests.get(id) else { continue };
            let reading = readings.get(&id).map(|&(_, reading)| reading);
            let text = test_text(test) + &remarks(test, reading);
            length += text.chars().count();
            match batches.last_mut() {
                Some((ids, texts)) if ids.len() < most_tests && length <= self.size => {
                    ids.push(id);
                    texts.push(text);
                }
                _ => {
                    length = text.chars().count();
                    batches.push((vec![id], vec![text]));
                }
            }
        }
        let vocabulary = format!("# The vocabulary\n\n{}", vocabulary_lines(project));
        let opening =
            joined(&[RULES.into(), TESTS_TASK.into(), self.bench_section(), vocabulary, usual_needs(project)]);
        let mut item_faults = item_faults(project);
        let mut questions = Vec::new();
        for (ids, texts) in batches {
            let closing = format!("That is the end of the tests. Now answer for all {} as JSON.", ids.len());
            let faults = std::mem::take(&mut item_faults);
            let text = joined(&[opening.clone(), faults, "# The tests".into(), texts.join("\n\n"), closing]);
            questions.push(Question { topic: Topic::Tests(ids), text });
        }
        questions
    }

    fn bench_section(&self) -> String {
        let usual = "The product is deployed and can be reached, and the accounts and sample data that the tests take \
                     as given are there. Whatever tests make themselves is not there yet, and nobody is signed in.";
        let bench = if self.bench.trim().is_empty() { usual } else { self.bench.trim() };
        format!("# The bench at the start\n\n{bench} Each item's `initial` says the same in detail.")
    }
}

fn length_of(text: &str) -> usize {
    text.chars().count()
}

fn title_text(test: &TestCase) -> String {
    const LONGEST_TITLE: usize = 200;
    let title = test.description.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("Test {}: {}", test.id, text::shortened(&title, LONGEST_TITLE))
}

/// Never shortened, since the answer is taken for the whole test.
fn test_text(test: &TestCase) -> String {
    let mut lines = vec![format!("## Test {}", test.id)];
    if !test.suite.is_empty() {
        lines.push(format!("Suite: {}", test.suite));
    }
    for line in text::lines(test) {
        let parts: Vec<&str> = line.text.lines().map(str::trim).filter(|part| !part.is_empty()).collect();
        lines.push(format!("{}: {}", line.label, parts.join("\n   ")));
    }
    lines.join("\n")
}

/// Each test by its title, and evenly spread ones in full, which adds `room` characters at most.
fn texts_within(room: usize, tests: Vec<&TestCase>) -> Vec<String> {
    let mut texts: Vec<String> = tests.iter().map(|test| title_text(test)).collect();
    let full_texts: Vec<String> = tests.iter().map(|test| test_text(test)).collect();
    let extra = |index: usize| length_of(&full_texts[index]).saturating_sub(length_of(&texts[index]));
    let extras: Vec<usize> = (0..tests.len()).map(extra).collect();
    let share = room as f64 / extras.iter().sum::<usize>().max(1) as f64;
    let mut saved_up = 0.0;
    for (index, full_text) in full_texts.into_iter().enumerate() {
        saved_up += share * extras[index] as f64;
        if saved_up >= extras[index] as f64 {
            saved_up -= extras[index] as f64;
            texts[index] = full_text;
        }
    }
    texts
}

fn usual_needs(project: &Project) -> String {
    let needs = usual::needs(project);
    if needs.is_empty() {
        return String::new();
    }
    let mut text = "The row for `*` has this so far. It holds unless you give that row again.".to_owned();
    for field in usual::FIELDS {
        let entries = cell::write(needs.iter().filter(|need| need.field() == field));
        if !entries.is_empty() {
            text += &format!("\n{}: {entries}", field.column());
        }
    }
    text
}

fn joined(parts: &[String]) -> String {
    let filled: Vec<&str> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    filled.join("\n\n") + "\n"
}

fn unread_ids(project: &Project) -> Vec<Id> {
    text::unread(project, Reader::Assistant).into_iter().map(|(id, _)| id).collect()
}

/// The place of the first test that the vocabulary has yet to see.
fn vocabulary_start(project: &Project) -> Option<usize> {
    match parts::next(project) {
        Some(next) => project.tests.iter().position(|(id, _)| id == next),
        None if has_vocabulary(project) => None,
        None => Some(0),
    }
}

pub fn has_vocabulary(project: &Project) -> bool {
    project.draft_items.values().any(|item| item.reader == Reader::Assistant)
        || project.readings.values().any(|reading| reading.reader == Reader::Assistant)
}

/// What a person has entered for the test, and what was wrong with the last answer for it.
fn remarks(test: &TestCase, reading: Option<&Reading>) -> String {
    let mut remarks = String::new();
    for statement in Statement::all_in(test) {
        let is_proposed = |claim: &Claim| claim.statement == statement && claim.is_open();
        if reading
            .is_none_or(|reading| !reading.written.contains(&statement) || !reading.claims.iter().any(is_proposed))
        {
            remarks += &format!("\nSettled already, under {}: {statement}", statement.field().column());
        }
    }
    if let Some(reading) = reading
        && reading.is_current(test)
    {
        for fault in &reading.faults {
            remarks += &format!("\nYour last answer for this test had a fault, so answer it whole again: {fault}");
        }
    }
    remarks
}

fn item_faults(project: &Project) -> String {
    let mut lines = Vec::new();
    for item in project.draft_items.values() {
        lines.extend(item.faults.iter().map(|fault| format!("- {}: {fault}", item.data.name)));
    }
    if lines.is_empty() {
        return String::new();
    }
    format!(
        "These fields of the vocabulary were left out. Give their items again, mended, under `data`.\n\n{}",
        lines.join("\n")
    )
}

/// One JSON object a line. The built-in reader's guesses are left out, so that the assistant does not adopt them.
fn vocabulary_lines(project: &Project) -> String {
    let vocabulary = Vocabulary::of(project);
    let guessed = built_in_guesses(project);
    let values = values_by_setting(project, &vocabulary);
    let mut lines = Vec::new();
    for data in vocabulary.items() {
        let name = Key::of(&setting_of(data));
        if is_bare_value(data) || (data.assumed && guessed.contains(&name)) {
            continue;
        }
        let mut object = fields_of(data);
        if data.kind != Kind::Value
            && let Some(values) = values.get(&name)
        {
            object.insert("values".into(), values.clone().into());
        }
        lines.push(Value::Object(object).to_string());
    }
    lines.join("\n")
}

fn fields_of(data: &Data) -> Map<String, Value> {
    let mut object = Map::new();
    for field in [DataField::Name, DataField::Kind].into_iter().chain(DATA_FIELDS) {
        let cell = data.cell(field);
        if !cell.is_empty() {
            object.insert(field.column().into(), cell.into());
        }
    }
    object
}

/// The names that nobody but the built-in reader has used.
fn built_in_guesses(project: &Project) -> FxHashSet<Key> {
    let mut guessed = FxHashSet::default();
    let mut backed = FxHashSet::default();
    for claim in project.readings.values().flat_map(|reading| &reading.claims) {
        let Some((name, _)) = claim.statement.data() else { continue };
        if claim.reader == Reader::BuiltIn && claim.is_open() {
            guessed.insert(Key::of(name));
        } else if !claim.is_rejected() {
            backed.insert(Key::of(name));
        }
    }
    for item in project.draft_items.values().filter(|item| item.reader > Reader::BuiltIn) {
        backed.insert(Key::of(&item.data.name));
    }
    &guessed - &backed
}

fn values_by_setting(project: &Project, vocabulary: &Vocabulary) -> FxHashMap<Key, Vec<String>> {
    const MOST_VALUES: usize = 60;
    let mut named: Vec<(String, String)> = vocabulary.items().iter().filter_map(Data::setting_and_value).collect();
    let claims = project.readings.values().flat_map(|reading| &reading.claims);
    let claimed = claims.filter(|claim| claim.reader > Reader::BuiltIn && !claim.is_rejected());
    let mut statements: Vec<Statement> = claimed.map(|claim| claim.statement.clone()).collect();
    for test in project.tests.values().filter(|test| !test.drafted) {
        statements.extend(Statement::all_in(test));
    }
    for statement in statements {
        if let Statement::Needs(entry) | Statement::Leaves(entry) = statement
            && let Amount::Value(value) = entry.amount
        {
            named.push((entry.name.to_string(), value));
        }
    }
    let mut values: FxHashMap<Key, Vec<String>> = FxHashMap::default();
    for (setting, value) in named {
        let known = values.entry(Key::of(&setting)).or_default();
        if known.len() < MOST_VALUES && !known.iter().any(|other| same(other, &value)) {
            known.push(value);
        }
    }
    values
}
