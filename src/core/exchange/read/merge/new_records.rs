//! The permanent ids of the tests that an import adds.
//!
//! They follow from what the source says, so that a test that is imported on two computers, or again after a backup
//! was restored, is one test and has its verdicts. Stored attempts hold them, so what goes into one must not change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::by_text::is_reworded;
use crate::core::model::{Id, Key, Project, TestCase};

/// `records` has an entry for each of `tests`. Gives it with a permanent id in the place of each `None`.
pub fn fill_in(project: &Project, tests: &[&TestCase], records: &[Option<Id>]) -> Vec<Id> {
    let marks: Vec<Id> = tests.iter().map(|test| mark_of(test)).collect();
    // Of twins the one with the lowest number is the first, however the rows are sorted.
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|&index| (tests[index].id.len(), &tests[index].id));
    let mut twins_seen: FxHashMap<Id, usize> = FxHashMap::default();
    let mut taken = FxHashSet::default();
    let mut filled = marks.clone();
    for index in order {
        let (test, mark) = (tests[index], marks[index]);
        let count = twins_seen.entry(mark).or_default();
        *count += 1;
        let mut record = mark;
        if *count > 1 {
            // A made-up id depends on what else the project has.
            record = further(mark, &if test.origin.made_up_id { count.to_string() } else { test.id.clone() });
        }
        while records[index].is_none() && (project.record(record).is_some() || !taken.insert(record)) {
            record = further(record, &test.id);
        }
        filled[index] = records[index].unwrap_or(record);
    }
    filled
}

/// After a backup was restored, the team folder has attempts at tests that the project lacks. A new test that has the
/// id of one, and is only reworded, is that one. `filled` is what [`fill_in`] gave.
pub fn take_up_lost(project: &Project, tests: &[&TestCase], filled: &mut [Id]) {
    let mut lost: FxHashMap<Key, (Id, Id)> = FxHashMap::default();
    let mut with_attempts = FxHashSet::default();
    for attempt in project.attempts.values().filter(|attempt| project.tests.linked(&attempt.test).is_none()) {
        if let (Some(record), Some(text)) = (attempt.test.id(), attempt.text) {
            lost.insert(Key::of(&attempt.test), (record, text));
            with_attempts.insert(record);
        }
    }
    let mut taken: FxHashSet<Id> = filled.iter().copied().collect();
    for (test, record) in tests.iter().zip(filled) {
        let is_new = project.tests.get(*record).is_none() && !with_attempts.contains(record);
        if let Some(&(lost_record, text)) = lost.get(&Key::of(&test.id)).filter(|_| is_new)
            && project.texts.get(text).is_some_and(|text| is_reworded(&text.in_place_of(test), test))
            && taken.insert(lost_record)
        {
            *record = lost_record;
        }
    }
}

/// A code stays with its test while the steps are reworded. A row's number does not, so there the whole text counts.
fn mark_of(test: &TestCase) -> Id {
    let is_code = !test.origin.made_up_id && (test.id.contains(char::is_alphabetic) || !test.origin.tool.is_empty());
    let has_text = !test.description.is_empty() || !test.steps.is_empty();
    let mut parts = vec!["test", if is_code || !has_text { &test.id } else { "" }, &test.suite, &test.description];
    if !is_code || test.description.is_empty() {
        parts.push(&test.preconditions);
        parts.extend(test.steps.iter().flat_map(|step| [step.action.as_str(), &step.expected]));
    }
    Id::from_texts(&parts)
}

fn further(record: Id, text: &str) -> Id {
    Id::from_texts(&[&record.0.to_string(), text])
}
