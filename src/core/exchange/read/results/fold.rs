//! Makes attempts of a file's rows. Those for one test and environment are one attempt, with the worst verdict.

use rustc_hash::FxHashMap;

use super::rows::Entry;
use crate::core::exchange::read::text::add_line;
use crate::core::model::attempt::FileAttempt;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project, StepResult, Verdict, same};

/// In the order of the rows, but that the attempts at one test and environment go by their dates.
pub fn attempts_of(entries: Vec<(Id, Entry)>, project: &Project) -> Vec<FileAttempt> {
    let mut indices: FxHashMap<(Id, Key), usize> = FxHashMap::default();
    let mut groups: Vec<(Id, Vec<Entry>)> = Vec::new();
    for (test, entry) in entries {
        let index = *indices.entry((test, Key::of(&entry.environment))).or_insert(groups.len());
        if index == groups.len() {
            groups.push((test, Vec::new()));
        }
        groups[index].1.push(entry);
    }
    let mut attempts = Vec::new();
    for (test, mut entries) in groups {
        let steps = project.tests.get(test).map_or(0, |test| test.steps.len());
        if are_retests(&entries) {
            entries.retain(|entry| entry.status.is_some());
            entries.sort_by_key(|entry| entry.date.map(|date| date.day_first));
            let days = entries.chunk_by(|one, next| one.date == next.date);
            attempts.extend(days.map(|entries| attempt_of(test, entries, steps)));
        } else {
            attempts.push(attempt_of(test, &entries, steps));
        }
    }
    attempts
}

/// Whether the rows differ only in when they were run, and there is no doubt about their order.
fn are_retests(entries: &[Entry]) -> bool {
    let verdicts: Vec<&Entry> = entries.iter().filter(|entry| entry.status.is_some()).collect();
    let Some(mut dates) = verdicts.iter().map(|entry| entry.date).collect::<Option<Vec<_>>>() else { return false };
    dates.sort_by_key(|date| date.day_first);
    let is_one_step = verdicts.iter().all(|entry| entry.step == verdicts[0].step);
    let has_unsaid_evidence = entries.iter().any(|entry| entry.status.is_none() && entry.has_evidence());
    verdicts.len() > 1 && is_one_step && !has_unsaid_evidence && dates.is_sorted_by_key(|date| date.month_first)
}

/// `entries` is not empty. `steps` is how many the test has.
fn attempt_of(test: Id, entries: &[Entry], steps: usize) -> FileAttempt {
    let with_verdicts = || entries.iter().filter(|entry| entry.status.is_some());
    let worst = with_verdicts().min_by_key(|entry| entry.status).unwrap_or(&entries[0]);
    let mut outcome = StepResult { step_verdicts: step_verdicts(entries, steps), ..StepResult::default() };
    for evidence in entries.iter().map(|entry| &entry.evidence) {
        add_once(&mut outcome.note, &evidence.note);
        add_once(&mut outcome.actual, &evidence.actual);
        for defect in &evidence.defects {
            if !outcome.defects.iter().any(|known| same(known, defect)) {
                outcome.defects.push(defect.clone());
            }
        }
    }
    let tester = [worst].into_iter().chain(entries).map(|entry| &entry.tester).find(|tester| !tester.is_empty());
    FileAttempt {
        test,
        environment: entries[0].environment.clone(),
        tester: tester.cloned().unwrap_or_default(),
        date: with_verdicts().filter_map(|entry| Some(entry.date?.day_first)).max(),
        status: worst.status,
        outcome,
    }
}

/// A merged cell says the same in each of its rows.
fn add_once(text: &mut String, more: &str) {
    if !format!("\n{text}\n").contains(&format!("\n{more}\n")) {
        add_line(text, more);
    }
}

/// One verdict alone is that of the whole test, whichever row it stands in.
fn step_verdicts(entries: &[Entry], steps: usize) -> Vec<Option<Verdict>> {
    let mut statuses: Vec<Option<Status>> = Vec::new();
    for entry in entries {
        if let (Some(status), Some(number)) = (entry.status, entry.step_number)
            && (1..=steps).contains(&number)
        {
            statuses.resize(statuses.len().max(number), None);
            statuses[number - 1] = Some(statuses[number - 1].map_or(status, |known| known.min(status)));
        }
    }
    if statuses.iter().flatten().count() < 2 {
        return Vec::new();
    }
    statuses.into_iter().map(|status| status?.verdict()).collect()
}
