//! The permanent ids of the tests that an import adds.
//!
//! They follow from what the source says, so that a test that is imported on two computers, or again after a backup
//! was restored, is one test and has its verdicts. Stored attempts hold them, so what goes into one must not change.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::model::{Id, Project, TestCase};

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
