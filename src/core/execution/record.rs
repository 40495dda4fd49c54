//! Puts verdicts that were given outside a run into a cycle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choose::wanted_tests;
use super::summary::{case_of, tracker_of};
use super::{list, results};
use crate::core::model::cycle::{Attempt, Cycle};
use crate::core::model::example::{names_in, split_example, with_example};
use crate::core::model::{Id, Key, Project, StepResult, Transaction, now, same, some_of};
use crate::error::{Result, refuse};

/// One row of a table of verdicts.
#[derive(Debug, Clone, Default)]
pub struct RecordedVerdict {
    /// The test's id, as the team calls it.
    pub test: String,
    pub environment: String,
    pub tester: String,
    /// With no verdict, the row only says that the test is wanted in the environment.
    pub outcome: StepResult,
}

/// Records all the rows or none. A cycle that is new wants every test. Gives how many verdicts were news.
///
/// A later row counts in the place of an earlier one. A row for the first part of a split test also counts for the
/// other parts, unless they have rows of their own.
pub fn record(transaction: &mut Transaction, title: &str, rows: &[RecordedVerdict]) -> Result<usize> {
    if title.trim().is_empty() {
        refuse!("the cycle has no name");
    }
    let project = Project::clone(transaction);
    let rows = by_test_and_environment(&project, rows)?;
    let cycle = match list::find(&project, title) {
        Ok(known) => known.name,
        Err(_) => add_cycle_of_all_tests(transaction, title),
    };

    let mut known = FxHashMap::default();
    for result in results::matching(&project, |result| same(&result.cycle, &cycle)) {
        let slot = known.entry((result.test.id(), Key::of(&result.environment))).or_insert_with(|| result.clone());
        if result.rank() > slot.rank() {
            *slot = result;
        }
    }
    let mut news = 0;
    let mut moment = now();
    for (test, environment, row) in with_environments_meant(&project, &cycle, &rows) {
        let mut outcome = row.outcome.clone();
        if let Some(known) = known.get(&(Some(test), Key::of(&environment))) {
            if outcome.verdict.is_none() || says_nothing_new(&outcome, &known.outcome) {
                continue;
            }
            // Another computer's clock may be ahead of this one's.
            moment = moment.max(known.ended().saturating_add(1));
        }
        outcome.ended = Some(moment);
        news += usize::from(outcome.verdict.is_some());
        let test = project.tests.link_to(test).unwrap_or_default();
        transaction.put(None, Attempt { cycle: cycle.clone(), test, environment, tester: row.tester.clone(), outcome });
    }
    Ok(news)
}

/// The row that counts for each test in each environment, in the order of the rows.
fn by_test_and_environment<'a>(
    project: &Project,
    rows: &'a [RecordedVerdict],
) -> Result<Vec<(Id, &'a RecordedVerdict)>> {
    let tests = project.tests.by_name();
    let mut unknown = results::Names::default();
    let mut counting: Vec<(Id, &RecordedVerdict)> = Vec::new();
    let mut indices: FxHashMap<(Id, Key), usize> = FxHashMap::default();
    for row in rows {
        let Some(&(test, _)) = tests.get(&Key::of(&row.test)) else {
            unknown.index_of(&row.test);
            continue;
        };
        let index = *indices.entry((test, Key::of(&row.environment))).or_insert(counting.len());
        if index == counting.len() {
            counting.push((test, row));
        } else if row.outcome.verdict.is_some() {
            counting[index] = (test, row);
        }
    }
    if !unknown.list.is_empty() {
        refuse!("nothing was recorded, because the project has no test {}", some_of(&unknown.list));
    }

    let named: FxHashSet<Id> = counting.iter().map(|(test, _)| *test).collect();
    for (part, _) in project.tests.iter().filter(|(id, test)| !test.continues.is_empty() && !named.contains(id)) {
        let case = case_of(project, part);
        let rows_of_case: Vec<_> = counting.iter().filter(|(test, _)| *test == case).map(|(_, row)| *row).collect();
        counting.extend(rows_of_case.into_iter().map(|row| (part, row)));
    }
    Ok(counting)
}

/// A row for an outline that names no example counts for each that the cycle wants, unless that has a row of its own.
fn with_environments_meant<'a>(
    project: &Project,
    cycle: &str,
    rows: &[(Id, &'a RecordedVerdict)],
) -> Vec<(Id, String, &'a RecordedVerdict)> {
    let mut examples_by_test = FxHashMap::default();
    for wanted in project.chosen_cycle(cycle).iter().flat_map(|cycle| &cycle.tests) {
        examples_by_test.insert(wanted.test.id(), wanted.examples);
    }
    let named: FxHashSet<(Id, Key)> = rows.iter().map(|(test, row)| (*test, Key::of(&row.environment))).collect();
    let mut meant = Vec::new();
    for &(test, row) in rows {
        let (environment, example) = split_example(row.environment.trim());
        let environment = environment_meant(project, cycle, environment);
        let examples = examples_by_test.get(&Some(test)).copied().unwrap_or(0);
        if example.is_some() || examples == 0 {
            meant.push((test, with_example(&environment, example), row));
            continue;
        }
        for name in names_in(&environment, examples) {
            if !named.contains(&(test, Key::of(&name))) {
                meant.push((test, name, row));
            }
        }
    }
    meant
}

/// A row that names no environment means the cycle's, if that has just one.
fn environment_meant(project: &Project, cycle: &str, named: &str) -> String {
    if named.trim().is_empty()
        && let Some(cycle) = project.cycles.get(Cycle::id_of(cycle))
        && let [only] = cycle.choices.environments.as_slice()
    {
        return only.clone();
    }
    named.trim().to_owned()
}

/// So a table can be recorded twice, or come back from a report, and the evidence of a run stays.
fn says_nothing_new(new: &StepResult, known: &StepResult) -> bool {
    new.verdict == known.verdict
        && (new.note.is_empty() || new.note == known.note)
        && (new.actual.is_empty() || new.actual == known.actual)
        && (new.defects.is_empty() || new.defects == known.defects)
        && (new.step_verdicts.is_empty() || new.step_verdicts == known.step_verdicts)
        && new.attachments.is_empty()
}

/// Gives its name.
fn add_cycle_of_all_tests(transaction: &mut Transaction, title: &str) -> String {
    let mut cycle = list::new_record(transaction, title);
    cycle.choices.tracker = tracker_of(transaction, &cycle.name);
    cycle.tests = wanted_tests(transaction, &cycle.choices);
    let name = cycle.name.clone();
    list::put(transaction, cycle);
    name
}
