//! Writes the draft into the tests and the data. It may be done again and again, and what a person entered stays.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Vocabulary;
use super::vocabulary::{is_bare_value, setting_of};
use crate::core::model::draft::{Claim, Reader, Reading, Review, Statement};
use crate::core::model::form::{Field, Form};
use crate::core::model::{
    Data, DataField, Id, Key, Kind, Links, Project, Target, TestCase, TestField, Transaction, same,
};

pub fn accept(transaction: &mut Transaction) {
    transaction.update_links();
    let before = Project::clone(transaction);
    let vocabulary = Vocabulary::of(&before);
    for (id, old_reading) in before.readings.iter() {
        let Some((test_id, old_test)) = before.tests.linked(&old_reading.test) else { continue };
        let mut reading = Reading::clone(old_reading);
        let mut test = TestCase::clone(old_test);
        take_back(&mut reading, &mut test);
        write(&mut reading, &mut test, &vocabulary);
        if test != **old_test {
            transaction.put(Some(test_id), test);
        }
        if reading != **old_reading {
            transaction.put(Some(id), reading);
        }
    }
    let listed = list_used_items(transaction, &vocabulary);
    clear_broken_fields(transaction, &listed);
    drop_circular_afters(transaction);
    remove_abandoned_data(transaction, &before);
}

/// The project as it would be with the draft accepted.
pub fn preview(project: &Project) -> Project {
    let mut transaction = project.begin();
    accept(&mut transaction);
    transaction.update_links();
    Project::clone(&transaction)
}

/// Takes out of the test what was written before. What is gone from it was removed by a person, who thus rejected it.
fn take_back(reading: &mut Reading, test: &mut TestCase) {
    let present = Statement::all_in(test);
    let written = std::mem::take(&mut reading.written);
    for claim in reading.claims.iter_mut().filter(|claim| written.contains(&claim.statement)) {
        if !present.contains(&claim.statement) {
            claim.review = Review::Rejected;
        } else if !test.drafted && claim.keeps_test_drafted() {
            claim.review = Review::Confirmed;
        }
    }
    for statement in &written {
        statement.remove_from(test);
    }
    if !written.is_empty() {
        test.drafted = false;
    }
}

fn write(reading: &mut Reading, test: &mut TestCase, vocabulary: &Vocabulary) {
    let entered = Statement::all_in(test);
    if reading.reader == Reader::Assistant && reading.faults.is_empty() && reading.is_current(test) {
        test.surveyed = true;
    }
    // What is said of the steps depends on the needs, so it comes last.
    let mut indices: Vec<usize> = (0..reading.claims.len()).collect();
    indices.sort_by_key(|&index| reading.claims[index].statement.is_about_steps());
    for index in indices {
        let claim = &reading.claims[index];
        let statement = &claim.statement;
        let is_entered = entered.iter().any(|other| other.competes_with(statement));
        if is_entered || !applies(claim, reading, test) || !vocabulary.knows(statement) || !reading.prevails(index) {
            continue;
        }
        statement.add_to(test);
        test.drafted |= claim.keeps_test_drafted();
        reading.written.push(statement.clone());
    }
}

/// Whether what the claim speaks of is still there.
fn applies(claim: &Claim, reading: &Reading, test: &TestCase) -> bool {
    let has_its_opening_steps = || {
        let is_its_count = |other: &Claim| {
            other.reader <= claim.reader && other.statement == Statement::OpeningSteps(test.opening_steps)
        };
        claim.reader == Reader::Person || reading.claims.iter().any(is_its_count)
    };
    match &claim.statement {
        Statement::After(earlier) => earlier.id().is_some(),
        Statement::GoOnFrom(_) => has_its_opening_steps(),
        Statement::OpeningNeed(data) => has_its_opening_steps() && test.needs.iter().any(|need| same(&need.name, data)),
        _ => true,
    }
}

impl Claim {
    /// What is said of the steps changes no preparation.
    pub fn keeps_test_drafted(&self) -> bool {
        self.is_open() && !self.statement.is_about_steps()
    }
}

fn add_data_names(holder: &impl Links, names: &mut Vec<Key>) {
    holder.each_link(&mut |target, _, name| {
        if target == Target::Data {
            names.push(Key::of(name));
        }
    });
}

/// The names of the data that tests and answers use, directly or through other data.
fn used_names<'a>(project: &Project, items: impl Iterator<Item = &'a Data>) -> FxHashSet<Key> {
    let mut rows_by_name: FxHashMap<Key, Vec<&Data>> = FxHashMap::default();
    for data in items {
        rows_by_name.entry(Key::of(&setting_of(data))).or_default().push(data);
    }
    let mut to_visit = Vec::new();
    for test in project.tests.values() {
        add_data_names(test, &mut to_visit);
    }
    for answer in project.answers.values() {
        add_data_names(answer, &mut to_visit);
    }
    let mut used = FxHashSet::default();
    while let Some(name) = to_visit.pop() {
        for &data in rows_by_name.remove(&name).iter().flatten() {
            add_data_names(data, &mut to_visit);
        }
        used.insert(name);
    }
    used
}

/// Moves the proposed items that are in use to the project's data, and gives their ids there.
fn list_used_items(transaction: &mut Transaction, vocabulary: &Vocabulary) -> Vec<Id> {
    let used = used_names(transaction, vocabulary.items().iter());
    let data_before = transaction.data.clone();
    let known = data_before.by_name();
    let mut listed = Vec::new();
    for (id, item) in transaction.draft_items.clone().iter() {
        let Some(data) = vocabulary.get(&item.data.name) else { continue };
        if used.contains(&Key::of(&setting_of(data))) && !is_bare_value(data) {
            let known_id = known.get(&Key::of(&data.name)).map(|&(id, _)| id);
            listed.push(transaction.put(known_id, data.clone()));
            transaction.delete(id);
        }
    }
    listed
}

/// Empties each field of `items` that breaks a rule, as a recipe that closes a circle does. Gives what was wrong.
pub fn clear_broken_fields(transaction: &mut Transaction, items: &[Id]) -> Vec<(String, String)> {
    const CLEARABLE: [DataField; 4] = [DataField::Within, DataField::Needs, DataField::Leaves, DataField::CountsAs];
    let mut faults = Vec::new();
    loop {
        let mended = transaction.violations().into_iter().find_map(|violation| {
            let data = transaction.data.get(violation.record)?;
            let blamed = DataField::named(violation.column).into_iter().chain(CLEARABLE);
            let field = blamed.filter(|field| CLEARABLE.contains(field)).find(|&field| !data.cell(field).is_empty())?;
            let cleared = data.with_fields(&Form::default(), &[field]).ok()?;
            if items.contains(&violation.record) { Some((violation, field, cleared)) } else { None }
        });
        let Some((violation, field, cleared)) = mended else { return faults };
        faults.push((cleared.name.clone(), format!("{}: {}", field.column(), violation.error)));
        transaction.put(Some(violation.record), cleared);
    }
}

/// Tests that were drafted to run after each other in a circle lose that claim.
fn drop_circular_afters(transaction: &mut Transaction) {
    let on_circles: FxHashSet<Id> = transaction
        .violations()
        .into_iter()
        .filter(|violation| violation.column == TestField::After.column())
        .map(|violation| violation.record)
        .collect();
    for (id, old) in transaction.readings.clone().iter() {
        let Some((test_id, test)) = transaction.tests.linked(&old.test) else { continue };
        if !on_circles.contains(&test_id) {
            continue;
        }
        let mut test = TestCase::clone(test);
        let mut reading = Reading::clone(old);
        for statement in reading.written.extract_if(.., |statement| matches!(statement, Statement::After(_))) {
            statement.remove_from(&mut test);
        }
        transaction.put(Some(test_id), test);
        transaction.put(Some(id), reading);
    }
}

/// Data that only the draft used, and that nobody has timed, goes when the draft no longer uses it.
fn remove_abandoned_data(transaction: &mut Transaction, before: &Project) {
    let used_before = used_names(before, before.data.values().map(Arc::as_ref));
    let data = transaction.data.clone();
    let used_now = used_names(transaction, data.values().map(Arc::as_ref));
    let known = data.by_name();
    let mut abandoned = FxHashSet::default();
    for name in used_before.difference(&used_now) {
        if known.get(name).is_some_and(|(_, data)| data.assumed && data.kind != Kind::Value) {
            abandoned.insert(name.clone());
        }
    }
    let is_abandoned = |item: &Data| abandoned.contains(&Key::of(&setting_of(item)));
    let mut still_named = Vec::new();
    for item in data.values().filter(|item| !is_abandoned(item)) {
        add_data_names(item, &mut still_named);
    }
    for (id, item) in data.iter() {
        if is_abandoned(item) && !still_named.contains(&Key::of(&setting_of(item))) {
            transaction.delete(id);
        }
    }
}
