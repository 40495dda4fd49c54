//! Gives the project's tests the ids that the source now has for them, and clears the way for those that are new.

use rustc_hash::FxHashSet;

use crate::core::exchange::read::found::{Found, SameIds};
use crate::core::execution::list::cycle_names;
use crate::core::model::{Id, Key, Project, Renumbering, TestCase, Transaction, same, some_of};
use crate::error::Result;

/// `records` has the project's record for each of `found.tests`, where it has one.
pub fn apply(
    transaction: &mut Transaction,
    found: &Found,
    records: &[Option<Id>],
    notices: &mut Vec<String>,
) -> Result<()> {
    let project = Project::clone(transaction);
    let kept: FxHashSet<Id> = records.iter().flatten().copied().collect();
    let given: FxHashSet<Key> = found.tests.iter().map(|found| Key::of(&found.test.id)).collect();
    let in_the_way = project.tests.iter().filter(|(it, test)| !kept.contains(it) && given.contains(&Key::of(&test.id)));
    let in_the_way: Vec<Id> = in_the_way.map(|(record, _)| record).collect();
    if found.same_ids == SameIds::Replace {
        remove(transaction, &in_the_way, &kept, notices)?;
    } else {
        set_aside(transaction, &in_the_way, &given, notices);
    }

    let mut renumbered = Vec::new();
    for (new, record) in found.tests.iter().zip(records) {
        if let Some(old) = record.and_then(|record| transaction.tests.get(record)).cloned()
            && !same(&old.id, &new.test.id)
        {
            renumbered.push(format!("{} is now {}", old.id, new.test.id));
            transaction.put(*record, TestCase { id: new.test.id.clone(), ..TestCase::clone(&old) });
        }
    }
    if !renumbered.is_empty() {
        notices.push(format!("Known by their text under new ids, and keep their verdicts: {}.", some_of(&renumbered)));
    }
    if !renumbered.is_empty() || !in_the_way.is_empty() {
        // What runs after a test goes on doing so under its new id.
        transaction.update_links();
        remember(transaction, &project, found);
    }
    Ok(())
}

fn remember(transaction: &mut Transaction, before: &Project, found: &Found) {
    let mut old_ids = Vec::new();
    for (record, old) in before.tests.iter() {
        if transaction.tests.get(record).is_none_or(|test| !same(&test.id, &old.id)) {
            old_ids.push((old.id.clone(), record));
        }
    }
    let known = before.tests.by_name();
    let given = found.tests.iter().map(|new| &new.test.id);
    let added_ids = given.filter(|id| !known.contains_key(&Key::of(id))).cloned().collect();
    // Two computers that import one file make one record.
    let record = Id::from_texts(&["renumbering", &before.renumberings.len().to_string(), &format!("{old_ids:?}")]);
    transaction.put(Some(record), Renumbering { cycles: cycle_names(before).len(), old_ids, added_ids });
}

/// A test that the source no longer has is kept, and so needs an id of its own.
fn set_aside(transaction: &mut Transaction, records: &[Id], given: &FxHashSet<Key>, notices: &mut Vec<String>) {
    if records.is_empty() {
        return;
    }
    let mut taken: FxHashSet<Key> = transaction.tests.names().map(Key::of).chain(given.iter().cloned()).collect();
    let mut renamed = Vec::new();
    for &record in records {
        let Some(mut test) = transaction.tests.get(record).map(|test| TestCase::clone(test)) else { continue };
        let mut id = format!("{} (old)", test.id);
        let mut number = 1;
        while !taken.insert(Key::of(&id)) {
            number += 1;
            id = format!("{} (old {number})", test.id);
        }
        renamed.push(format!("{} is now {id}", test.id));
        test.id = id;
        test.origin.external_id.clear();
        transaction.put(Some(record), test);
    }
    notices.push(format!("Gone from the source, where other tests have their ids: {}.", some_of(renamed)));
}

/// Their verdicts stay in the cycles, under the text that was run.
fn remove(
    transaction: &mut Transaction,
    records: &[Id],
    kept: &FxHashSet<Id>,
    notices: &mut Vec<String>,
) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let tests = transaction.tests.clone();
    let mut removed: FxHashSet<Id> = records.iter().copied().collect();
    let is_later_part = |test: &TestCase| test.continues.id().is_some_and(|first| removed.contains(&first));
    let later_parts: Vec<Id> =
        tests.iter().filter(|(record, test)| is_later_part(test) && !kept.contains(record)).map(|(it, _)| it).collect();
    removed.extend(&later_parts);
    for (record, test) in tests.iter() {
        let mut after = test.after.clone();
        after.retain(|earlier| earlier.id().is_none_or(|earlier| !removed.contains(&earlier)));
        if after.len() < test.after.len() {
            transaction.put(Some(record), TestCase { after, ..TestCase::clone(test) });
        }
    }
    let ids = some_of(records.iter().filter_map(|&record| Some(&tests.get(record)?.id)));
    notices.push(format!("Replaced by other tests, which do not take over their verdicts: {ids}."));
    transaction.remove(&[records, &later_parts].concat())
}
